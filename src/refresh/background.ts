import { Worker } from 'node:worker_threads';
import { messageOf } from '../platform/errors.js';
import { waitAtMost } from '../platform/timers.js';
import { failure } from './report.js';
import type { Command, WorkerData, WorkerMessage } from './worker.js';

export interface BackgroundRefresh {
  ask(command: Command): void;
  stop(): Promise<void>;
}

const FIRST_RESTART_MS = 1000;
const LONGEST_RESTART_MS = 10 * 60_000;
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
  let deaths = 0;
  /** What was asked while there was no worker. */
  const unheard = new Set<Command>();

  function start(): void {
    worker = new Worker(new URL('./worker.js', import.meta.url), {
      workerData,
      // What was preloaded for the main thread would only slow this one's start.
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    restart = undefined;
    for (const command of unheard) worker.postMessage(command);
    unheard.clear();
    exited = new Promise((resolve) => worker.once('exit', resolve));
    let cause = 'its thread ended';
    worker.on('message', (message: WorkerMessage) => {
      if ('report' in message) deaths = 0;
      onMessage(message);
    });
    worker.on('error', (error) => {
      cause = messageOf(error);
    });
    worker.once('exit', () => {
      if (isStopping) return;
      onMessage({ report: failure(`Refresh broke off and will start again: ${cause}`), wasAsked: true });
      restart = setTimeout(start, Math.min(LONGEST_RESTART_MS, FIRST_RESTART_MS * 2 ** deaths++));
    });
  }

  start();
  return {
    ask(command) {
      if (!restart) worker.postMessage(command);
      // A doubt comes up again when its page is next asked for.
      else if (typeof command === 'string' || 'accept' in command) unheard.add(command);
    },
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
