import { parentPort, workerData } from 'node:worker_threads';
import { everyFew, pause } from '../platform/timers.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { restAfter } from './pace.js';
import { Refresher } from './refresher.js';
import type { Report } from './report.js';

// The thread that refreshes one database, so that no load keeps a request waiting.

export interface WorkerData {
  database: DatabaseSettings;
  service: Pick<Settings, 'stateDir' | 'pathMaps'>;
}

/** `accept` names a hold, and `doubt` a record that its page found gone or withheld. */
export type Command = 'refresh' | 'verify' | { accept: string } | { doubt: number };

/**
 * How many records a refresh has read, from 0 at its start, and whether it waits for another process's;
 * or how it ended, and whether a command began it.
 */
export type WorkerMessage = { read: number; isWaiting?: boolean } | { report: Report; wasAsked: boolean };

const BUSY_MS = 1000;
const PROGRESS_MS = 1000;
// A crawler can meet hundreds of doubtful pages a minute. The rest come up again when they are next asked for.
const DOUBT_PAUSE_MS = 500;
const MAX_DOUBTS = 500;

const { database, service }: WorkerData = workerData;
const refresher = new Refresher(database, service);
const intervalMs = database.refreshSeconds * 1000;
const send = (message: WorkerMessage): void => parentPort?.postMessage(message);
const stop = new AbortController();
const { signal } = stop;
let wake = new AbortController();
let failures = 0;
let isWaiting = false;
const asked: Exclude<Command, { doubt: number }>[] = [];
const doubts = new Set<number>();

parentPort?.on('message', (command: Command | 'stop') => {
  if (command === 'stop') {
    stop.abort();
    refresher.close();
  } else if (typeof command === 'object' && 'doubt' in command) {
    if (doubts.size < MAX_DOUBTS) doubts.add(command.doubt);
    // A source that is failing is not asked any sooner for it.
    if (failures === 0) setTimeout((sleeper) => sleeper.abort(), DOUBT_PAUSE_MS, wake).unref();
    return;
  } else asked.push(command);
  wake.abort();
});

while (!signal.aborted) {
  const startedAt = performance.now();
  const commands = asked.splice(0);
  const doubted = [...doubts];
  wake = new AbortController();
  send({ read: 0, isWaiting });
  const report = await refresher.run({
    signal,
    accept: commands.findLast((command) => typeof command === 'object')?.accept,
    doubts: doubted,
    verify: commands.includes('verify'),
    sweepMilliseconds: intervalMs / 2,
    onProgress: everyFew(PROGRESS_MS, (read) => send({ read })),
  });
  // Another process has the lock, so the commands wait their turn.
  isWaiting = !report;
  if (!report) asked.unshift(...commands);
  else if (!signal.aborted) send({ report, wasAsked: commands.length > 0 });
  if (report && !report.hasFailed) for (const priref of doubted) doubts.delete(priref);
  failures = report?.hasFailed ? failures + 1 : 0;
  const waitMs = report ? restAfter({ intervalMs, tookMs: performance.now() - startedAt, failures }) : BUSY_MS;
  await pause(waitMs, wake.signal);
}
await refresher.close();
parentPort?.close();
