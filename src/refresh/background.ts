import { Worker } from 'node:worker_threads';
import { waitAtMost } from '../model/deadline.js';
import { messageOf } from '../model/errors.js';
import type { WorkerCommand, WorkerData, WorkerMessage } from './worker.js';

export interface BackgroundRefresh {
  ask(command: Exclude<WorkerCommand, 'stop'>): void;
  stop(): Promise<void>;
}

const RESTART_MS = 10_000;
const STOP_MS = 5000;
// A load needs a fraction of this; the limit makes the collector keep it that way.
const HEAP_MB = 512;

/** Refreshes a database in a worker thread until stopped, and replaces the worker if it dies. */
export function refreshInBackground(
  workerData: WorkerData,
  onMessage: (message: WorkerMessage) => void,
): BackgroundRefresh {
  let worker: Worker;
  let exited: Promise<unknown>;
  let restart: NodeJS.Timeout | undefined;
  let isStopping = false;

  function start(): void {
    worker = new Worker(new URL('./worker.js', import.meta.url), {
      workerData,
      // What was preloaded for the main thread would only slow this one's start.
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    exited = new Promise((resolve) => worker.once('exit', resolve));
    worker.on('message', onMessage);
    worker.on('error', (error) => {
      const problems = [`Refresh broke off and will start again: ${messageOf(error)}`];
      onMessage({ report: { notes: [], warnings: [], problems, hasFailed: true }, wasAsked: true });
      if (!isStopping) restart = setTimeout(start, RESTART_MS);
    });
  }

  start();
  return {
    ask: (command) => worker.postMessage(command),
    async stop() {
      isStopping = true;
      clearTimeout(restart);
      worker.postMessage('stop');
      // One that hangs on a dead share is left behind; what it has not committed does not count.
      await waitAtMost(STOP_MS, exited);
      worker.unref();
    },
  };
}
