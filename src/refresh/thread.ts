import { Worker } from 'node:worker_threads';
// Imported before any worker starts, so that the workers inherit its memory.
import '../platform/shared-memory.js';
import type { PoolThread } from './pool.js';
import type { Outcome, Turn } from './runner.js';
import type { Order, Reply } from './worker.js';

// A load needs a fraction of this. Without a limit, the garbage collector lets the heap grow far larger.
const HEAP_MB = 512;
// A record is garbage by the next batch, so more room for new objects mostly takes memory. Half of this slows a load.
const YOUNG_MB = 24;

/** Makes one refresh at a time in a worker thread, so that no load keeps a request waiting. */
export class RefreshThread implements PoolThread {
  state: PoolThread['state'] = 'starting';
  private running?: { onProgress(read: number): void; resolve(outcome: Outcome): void; reject(error: unknown): void };
  private readonly worker = new Worker(new URL('./worker.js', import.meta.url), {
    // What was preloaded for the main thread would only slow this one's start.
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: YOUNG_MB },
  });

  constructor() {
    let cause: unknown = 'its thread ended';
    this.worker.on('message', (reply: Reply) => this.hear(reply));
    this.worker.on('error', (error) => {
      [this.state, cause] = ['dead', error];
    });
    // The turn fails on exit and not on the error, since only then are the worker's locks free.
    this.worker.once('exit', () => {
      this.state = 'dead';
      this.running?.reject(cause);
    });
    // Whoever waits for a refresh keeps the process alive, and one that was left behind must not.
    this.worker.unref();
  }

  run(turn: Turn, onProgress: (read: number) => void): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.running = { onProgress, resolve, reject };
      this.send({ run: turn });
    });
  }

  drop(id: string): void {
    this.send({ drop: id });
  }

  end(): void {
    this.worker.terminate();
  }

  private send(order: Order): void {
    this.worker.postMessage(order);
  }

  private hear(reply: Reply): void {
    if ('state' in reply && this.state !== 'dead') this.state = reply.state;
    if ('read' in reply) this.running?.onProgress(reply.read);
    if ('outcome' in reply) {
      this.running?.resolve(reply.outcome);
      this.running = undefined;
    }
  }
}
