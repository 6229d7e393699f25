import { backOff, everyFew, pause } from '../platform/timers.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { Refresher } from './refresher.js';
import type { Report } from './report.js';

export interface RefreshJob {
  database: DatabaseSettings;
  service: Pick<Settings, 'stateDir' | 'pathMaps'>;
}

/** `accept` names a hold, and `doubt` a record that its page found gone or withheld. */
export type Command = 'refresh' | 'verify' | { accept: string } | { doubt: number };

export type RefreshNews =
  /** How many records a refresh has read, from 0 at its start, and whether it waits for another process's. */
  | { read: number; isWaiting?: boolean }
  /** How it ended, and whether a command began it. */
  | { report: Report; wasAsked: boolean };

export interface RefreshLoop {
  ask(command: Command): void;
  stop(): Promise<void>;
}

const LOCK_RETRY_MS = 1000;
const PROGRESS_MS = 1000;
// A crawler can meet hundreds of doubtful pages a minute. The rest come up again when they are next asked for.
const DOUBT_PAUSE_MS = 500;
const MAX_DOUBTS = 500;
const FIRST_RETRY_MS = 30_000;
const LONGEST_REST_MS = 3_600_000;

/** Refreshes one database at its interval, and sooner when asked, until it is stopped. */
export function keepRefreshing({ database, service }: RefreshJob, tell: (news: RefreshNews) => void): RefreshLoop {
  const refresher = new Refresher(database, service);
  const intervalMs = database.refreshSeconds * 1000;
  const stopping = new AbortController();
  const asked: Exclude<Command, { doubt: number }>[] = [];
  const doubts = new Set<number>();
  let wake = new AbortController();
  let failures = 0;

  async function run(signal: AbortSignal): Promise<void> {
    let isWaiting = false;
    while (!signal.aborted) {
      const startedAt = performance.now();
      const commands = asked.splice(0);
      const doubted = [...doubts];
      wake = new AbortController();
      tell({ read: 0, isWaiting });
      const report = await refresher.run({
        signal,
        accept: commands.findLast((command) => typeof command === 'object')?.accept,
        doubts: doubted,
        verify: commands.includes('verify'),
        sweepMilliseconds: intervalMs / 2,
        onProgress: everyFew(PROGRESS_MS, (read) => tell({ read })),
      });
      // Another process has the lock, so the commands wait their turn.
      isWaiting = !report;
      if (!report) asked.unshift(...commands);
      else if (!signal.aborted) tell({ report, wasAsked: commands.length > 0 });
      if (report && !report.hasFailed) for (const priref of doubted) doubts.delete(priref);
      failures = report?.hasFailed ? failures + 1 : 0;
      const tookMs = performance.now() - startedAt;
      await pause(report ? restAfter({ intervalMs, tookMs, failures }) : LOCK_RETRY_MS, wake.signal);
    }
    await refresher.close();
  }

  const running = run(stopping.signal);
  return {
    ask(command) {
      if (typeof command === 'object' && 'doubt' in command) {
        if (doubts.size < MAX_DOUBTS) doubts.add(command.doubt);
        // A source that is failing is not asked any sooner for it.
        if (failures === 0) setTimeout((sleeper) => sleeper.abort(), DOUBT_PAUSE_MS, wake).unref();
      } else {
        asked.push(command);
        wake.abort();
      }
    },
    async stop() {
      stopping.abort();
      wake.abort();
      // Closing breaks off what is being asked of the source.
      await Promise.all([refresher.close(), running]);
    },
  };
}

/** How long to wait after a refresh. `failures` counts those in a row, this one included. */
export function restAfter({
  intervalMs,
  tookMs,
  failures,
}: Record<'intervalMs' | 'tookMs' | 'failures', number>): number {
  // The interval runs from start to start, but a slow source always gets some rest.
  if (failures === 0) return Math.max(intervalMs / 4, intervalMs - tookMs);
  // A failure that is quickly met is tried again soon. One that comes late in a long load is not worth repeating often.
  return Math.max(
    backOff(failures, FIRST_RETRY_MS, intervalMs),
    backOff(failures, tookMs, Math.min(8 * tookMs, LONGEST_REST_MS)),
  );
}
