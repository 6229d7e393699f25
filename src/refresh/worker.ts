import { parentPort, workerData } from 'node:worker_threads';
import { pause } from '../model/deadline.js';
import { everyFew } from '../model/every-few.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { restAfter } from './pace.js';
import { Refresher } from './refresher.js';
import type { Report } from './report.js';

// The thread that refreshes one database, so that no load keeps a request waiting.

export interface WorkerData {
  database: DatabaseSettings;
  service: Pick<Settings, 'stateDir' | 'pathMaps'>;
}

export type WorkerCommand = 'stop' | 'refresh' | 'accept' | 'verify';

/** How many records a refresh has read, from 0 at its start; or how it ended, and whether a command began it. */
export type WorkerMessage = { read: number } | { report: Report; wasAsked: boolean };

const BUSY_MS = 1000;
const PROGRESS_MS = 1000;

const { database, service }: WorkerData = workerData;
const refresher = new Refresher(database, service);
const intervalMs = database.refreshSeconds * 1000;
const send = (message: WorkerMessage): void => parentPort?.postMessage(message);
const stop = new AbortController();
const { signal } = stop;
let wake = new AbortController();
const asked = new Set<WorkerCommand>();

parentPort?.on('message', (command: WorkerCommand) => {
  asked.add(command);
  wake.abort();
  if (command !== 'stop') return;
  stop.abort();
  refresher.close();
});

let failures = 0;
while (!signal.aborted) {
  const startedAt = performance.now();
  const commands = [...asked];
  asked.clear();
  wake = new AbortController();
  send({ read: 0 });
  const report = await refresher.run({
    signal,
    accept: commands.includes('accept'),
    verify: commands.includes('verify'),
    sweepMilliseconds: intervalMs / 2,
    onProgress: everyFew(PROGRESS_MS, (read) => send({ read })),
  });
  // Another process has the lock, so the commands wait their turn.
  if (!report) for (const command of commands) asked.add(command);
  else if (!signal.aborted) send({ report, wasAsked: commands.length > 0 });
  failures = report?.hasFailed ? failures + 1 : 0;
  const waitMs = report ? restAfter({ intervalMs, tookMs: performance.now() - startedAt, failures }) : BUSY_MS;
  await pause(waitMs, wake.signal);
}
await refresher.close();
parentPort?.close();
