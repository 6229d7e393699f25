import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { restAfter } from './pace.js';
import { everyFew } from './progress.js';
import { Refresher } from './refresher.js';
import type { Report } from './report.js';

// The thread that refreshes one database, so that no load keeps a request waiting. Any message stops it.

export interface WorkerData {
  database: DatabaseSettings;
  service: Pick<Settings, 'stateDir' | 'pathMaps'>;
}

/** A report, or how many records a long refresh has read. */
export type WorkerMessage = Report | number;

const BUSY_MS = 1000;
const PROGRESS_MS = 15_000;

const { database, service }: WorkerData = workerData;
const refresher = new Refresher(database, service);
const intervalMs = database.refreshSeconds * 1000;
const send = (message: WorkerMessage): void => parentPort?.postMessage(message);
const stop = new AbortController();
const { signal } = stop;
parentPort?.once('message', () => {
  stop.abort();
  refresher.close();
});

let failures = 0;
while (!signal.aborted) {
  const startedAt = performance.now();
  const report = await refresher.run({
    signal,
    sweepMilliseconds: intervalMs / 2,
    onProgress: everyFew(PROGRESS_MS, send),
  });
  if (report && !signal.aborted) send(report);
  failures = report?.hasFailed ? failures + 1 : 0;
  const waitMs = report ? restAfter({ intervalMs, tookMs: performance.now() - startedAt, failures }) : BUSY_MS;
  await sleep(waitMs, undefined, { signal }).catch(() => {});
}
await refresher.close();
