import { EventEmitter, once } from 'node:events';
import { everyFew } from '../model/every-few.js';
import { type Log, onlyNews } from '../model/log.js';
import { counted } from '../model/wording.js';
import type { BackgroundRefresh } from '../refresh/background.js';
import type { Report } from '../refresh/report.js';
import type { Command, WorkerData, WorkerMessage } from '../refresh/worker.js';
import type { Threads } from './threads.js';

const LOG_PROGRESS_MS = 15_000;

/** A database's refresh in the background: how it is doing, for the log and the console. */
export class Refreshing {
  running?: { since: number; read: number; log(read: number): void };
  last?: { at: number; report: Report };
  succeededAt?: number;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly worker: BackgroundRefresh;

  constructor(data: WorkerData, { log, threads }: { log: Log; threads: Threads }, onEnd: () => void) {
    const say = (level: keyof Log) => (line: string) => log[level](`${data.database.name}: ${line}`);
    const [note, warn, complain] = [onlyNews(say('info')), onlyNews(say('warn')), onlyNews(say('error'))];
    this.worker = threads.refreshInBackground(data, (message: WorkerMessage) => {
      if ('read' in message) {
        this.running ??= {
          since: Date.now(),
          read: 0,
          log: everyFew(LOG_PROGRESS_MS, (read) => say('info')(`${counted(read, 'record')} read so far.`)),
        };
        this.running.read = message.read;
        if (message.read > 0) this.running.log(message.read);
        return;
      }
      const { report, wasAsked } = message;
      this.running = undefined;
      this.last = { at: Date.now(), report };
      if (!report.hasFailed) this.succeededAt = this.last.at;
      onEnd();
      report.events.forEach(say('info'));
      note(report.notes);
      warn(report.warnings);
      complain(report.problems);
      this.events.emit('end');
      if (wasAsked) this.events.emit('answer');
    });
  }

  /** Resolves when the next refresh has ended, well or not. */
  nextEnd(): Promise<unknown> {
    return once(this.events, 'end');
  }

  /** Resolves when the refresh that was asked for has ended. One that is running ends first. */
  ask(command: Command): Promise<unknown> {
    this.worker.ask(command);
    return once(this.events, 'answer');
  }

  /** Has a record looked at again at once. */
  doubt(priref: number): void {
    this.worker.ask({ doubt: priref });
  }

  stop(): Promise<void> {
    return this.worker.stop();
  }
}
