import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const NAME = 'sitemapper.shared-memory';
const BYTES = 1024 * 1024;
// It is held for a moment only, so after this long its holder has died.
const LOCK_PATIENCE_MS = 1000;
const [LOCK, LENGTH] = [0, 1];

// A worker gets the memory of the thread that starts it, if that has loaded this file by then.
const memory = (getEnvironmentData(NAME) as SharedArrayBuffer | undefined) ?? new SharedArrayBuffer(BYTES);
setEnvironmentData(NAME, memory);
const head = new Int32Array(memory, 0, 2);
const body = Buffer.from(memory, head.byteLength);

/** Reads and changes a small table of JSON values that all threads of the process share, with no other in between. */
export function withSharedTable<Value, Result>(name: string, use: (table: Map<string, Value>) => Result): Result {
  while (Atomics.compareExchange(head, LOCK, 0, 1) !== 0)
    if (Atomics.wait(head, LOCK, 1, LOCK_PATIENCE_MS) === 'timed-out') break;
  try {
    const tables: Record<string, [string, Value][]> = JSON.parse(body.toString('utf8', 0, head[LENGTH]) || '{}');
    const table = new Map(tables[name]);
    const result = use(table);
    const bytes = Buffer.from(JSON.stringify({ ...tables, [name]: [...table] }));
    body.set(bytes);
    head[LENGTH] = bytes.length;
    return result;
  } finally {
    Atomics.store(head, LOCK, 0);
    Atomics.notify(head, LOCK);
  }
}

/** Milliseconds on a clock that is never set. Unlike `performance.now()`, it is the same in every thread. */
export function sharedTime(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}
