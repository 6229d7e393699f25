import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { DatabaseSettings } from '../settings/settings.js';
import { Refresher } from './refresher.js';

// The thread that refreshes one database, so that no load keeps a request waiting. Any message stops it.

export interface WorkerData {
  database: DatabaseSettings;
  stateDir: string;
}

const RETRY_SECONDS = 30;
const BUSY_SECONDS = 1;

const { database, stateDir }: WorkerData = workerData;
const refresher = new Refresher(database, stateDir);
const stop = new AbortController();
const { signal } = stop;
parentPort?.once('message', () => stop.abort());

while (!signal.aborted) {
  const report = await refresher.run({ signal });
  if (report && !signal.aborted) parentPort?.postMessage(report);
  const atMost = !report ? BUSY_SECONDS : report.problems.length > 0 ? RETRY_SECONDS : Infinity;
  await sleep(Math.min(database.refreshSeconds, atMost) * 1000, undefined, { signal }).catch(() => {});
}
