import { EventEmitter, once } from 'node:events';
import { type Log, onlyNews } from '../platform/log.js';
import { everyFew } from '../platform/timers.js';
import { counted } from '../platform/wording.js';
import type { Command, RefreshLoop } from '../refresh/loop.js';
import type { Report } from '../refresh/report.js';
import type { RefreshJob } from '../refresh/runner.js';
import type { Background } from './background.js';
import { type Concern, concerns } from './health.js';

const LOG_PROGRESS_MS = 15_000;
// A refresh counts as hung if it shows no progress for three of its intervals, within these limits.
const [LEAST_PATIENCE_MS, MOST_PATIENCE_MS] = [30_000, 300_000];
// The wait for another process's lock is longer, since that may be in a first load whose progress we cannot see.
const LOCK_PATIENCE_MS = 3_600_000;

/** A database's refresh in the background: how it is doing, for the log and the console. */
export class Refreshing {
  running?: { since: number; read: number; log(read: number): void };
  last?: { at: number; report: Report };
  succeededAt?: number;
  private lastProgress = { at: 0, isWaiting: false };
  private readonly patienceMs: number;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly loop: RefreshLoop;

  constructor(
    job: RefreshJob,
    { log, background }: { log: Log; background: Background },
    onEnd: (report: Report) => void,
  ) {
    this.patienceMs = Math.min(MOST_PATIENCE_MS, Math.max(LEAST_PATIENCE_MS, 3000 * job.database.refreshSeconds));
    const say = (line: string): void => log.info(`${job.database.name}: ${line}`);
    const note = onlyNews(say);
    this.loop = background.keepRefreshing(job, (news) => {
      if ('read' in news) {
        const { read, isWaiting = false } = news;
        const logRead = (count: number): void => say(`${counted(count, 'record')} read so far.`);
        if (!(isWaiting && this.lastProgress.isWaiting)) this.lastProgress = { at: performance.now(), isWaiting };
        this.running ??= { since: Date.now(), read, log: everyFew(LOG_PROGRESS_MS, logRead) };
        if (read > this.running.read) this.running.log(read);
        this.running.read = read;
        return;
      }
      const { report, wasAsked } = news;
      this.running = undefined;
      this.last = { at: Date.now(), report };
      if (!report.hasFailed) this.succeededAt = this.last.at;
      for (const event of report.events) say(event);
      note(report.notes);
      onEnd(report);
      this.events.emit('end');
      if (wasAsked) this.events.emit('answer');
    });
  }

  get concerns(): Concern[] {
    const { at, isWaiting } = this.lastProgress;
    if (!this.running || performance.now() - at < (isWaiting ? LOCK_PATIENCE_MS : this.patienceMs)) return [];
    return concerns('problem', 'source', [
      isWaiting
        ? 'Refresh has waited over an hour for that of another process. If that one hangs, end it.'
        : `Refresh has shown no progress for over ${this.patienceMs / 1000} seconds, so changes and withdrawals are not seen. Check the source, and its timeout.`,
    ]);
  }

  /** Resolves when the next refresh has ended, well or not. */
  nextEnd(): Promise<unknown> {
    return once(this.events, 'end');
  }

  /** Resolves when the refresh that was asked for has ended. One that is running ends first. */
  ask(command: Command): Promise<unknown> {
    this.loop.ask(command);
    return once(this.events, 'answer');
  }

  /** Asks refresh to read this record again soon, because its page found it gone or withheld. */
  doubt(priref: number): void {
    this.loop.ask({ doubt: priref });
  }

  stop(): Promise<void> {
    return this.loop.stop();
  }
}
