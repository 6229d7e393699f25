import { randomUUID } from 'node:crypto';
import { catalogueFile } from '../catalogue/files.js';
import { messageOf } from '../platform/errors.js';
import type { Memory } from '../platform/recall.js';
import { backOff, pause, waitAtMost } from '../platform/timers.js';
import { Objection } from './objection.js';
import { failure, type Report } from './report.js';
import type { RefreshJob, Runner } from './runner.js';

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
// A crawler can meet hundreds of doubtful pages a minute. The rest come up again when they are next asked for.
const DOUBT_PAUSE_MS = 500;
const MAX_DOUBTS = 500;
const FIRST_RETRY_MS = 30_000;
const LONGEST_REST_MS = 3_600_000;
const [FIRST_RESTART_MS, LONGEST_RESTART_MS] = [1000, 10 * 60_000];
const STOP_MS = 5000;
// Time enough for a refresh that finds no change.
const SPACING_MS = 2000;

/** Refreshes one database at its interval, and sooner when asked, until it is stopped. The work is the runner's. */
export function keepRefreshing(job: RefreshJob, tell: (news: RefreshNews) => void, runner: Runner): RefreshLoop {
  const { database, service } = job;
  const id = randomUUID();
  const objection = new Objection(catalogueFile(service.stateDir, database.name));
  const intervalMs = database.refreshSeconds * 1000;
  const slot = performance.now() + firstSlotMs(intervalMs, job.place);
  const stopping = new AbortController();
  const asked: Exclude<Command, { doubt: number }>[] = [];
  const doubts = new Set<number>();
  let memory: Memory = new Map();
  let wake = new AbortController();
  let isFirst = true;
  let isWaiting = false;
  let failures = 0;
  let deaths = 0;

  /** Returns how long to rest, and throws if its thread dies. */
  async function refresh(): Promise<number> {
    const commands = asked.splice(0);
    const options = {
      accept: commands.findLast((command) => typeof command === 'object')?.accept,
      doubts: [...doubts],
      verify: commands.includes('verify'),
      sweepMilliseconds: intervalMs / 2,
    };
    const outcome = await runner.run({ id, job, memory, options }, (read) => tell({ read }));
    if (stopping.signal.aborted) return 0;
    const { report, tookMs } = outcome;
    [memory, isWaiting, deaths] = [outcome.memory, !report, 0];
    objection.keepIf(outcome.isOusted);
    failures = report?.hasFailed ? failures + 1 : 0;
    if (!report) {
      // Another process has the lock, so the commands wait their turn.
      asked.unshift(...commands);
      return LOCK_RETRY_MS;
    }
    if (!report.hasFailed) for (const priref of options.doubts) doubts.delete(priref);
    tell({ report, wasAsked: commands.length > 0 });
    const restMs = restAfter({ intervalMs, tookMs, failures });
    const untilSlotMs = isFirst && failures === 0 ? slot - performance.now() : 0;
    isFirst = false;
    return untilSlotMs > 0 ? Math.min(restMs, untilSlotMs) : restMs;
  }

  async function run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      wake = new AbortController();
      tell({ read: 0, isWaiting });
      try {
        await pause(await refresh(), wake.signal);
      } catch (error) {
        if (signal.aborted) return;
        isWaiting = false;
        // A doubted record may have killed the thread. Each comes up again when its page is next asked for.
        doubts.clear();
        tell({ report: failure(`Refresh broke off and will start again: ${messageOf(error)}`), wasAsked: true });
        await pause(backOff(++deaths, FIRST_RESTART_MS, LONGEST_RESTART_MS), signal);
      }
    }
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
      objection.keepIf(false);
      // A refresh that hangs on a dead share is left behind; what it has not committed does not count.
      await waitAtMost(STOP_MS, Promise.all([runner.drop(id), running]));
    },
  };
}

/**
 * How long after the start a database has its second refresh. All have their first together, so the second ones are
 * brought forward by different amounts. Otherwise every round would need many threads, and ask the server all at once.
 */
export function firstSlotMs(intervalMs: number, { at, of }: RefreshJob['place']): number {
  return intervalMs - (of - 1 - at) * Math.min(SPACING_MS, intervalMs / of);
}

/** How long to wait after a refresh. `failures` counts those in a row, this one included. */
export function restAfter({
  intervalMs,
  tookMs,
  failures,
}: Record<'intervalMs' | 'tookMs' | 'failures', number>): number {
  // The interval runs from start to start, but a slow source always gets some rest.
  if (failures === 0) return Math.max(intervalMs / 4, intervalMs - tookMs);
  // A refresh that fails early is tried again soon. One that fails late in a long load waits longer.
  return Math.max(
    backOff(failures, FIRST_RETRY_MS, intervalMs),
    backOff(failures, tookMs, Math.min(8 * tookMs, LONGEST_REST_MS)),
  );
}
