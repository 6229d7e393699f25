import type { Outcome, Runner, Turn } from './runner.js';

/** A runner that is given one turn at a time. */
export interface PoolThread extends Runner {
  /** One that is `stuck` works, but cannot end, because a share has yet to answer it. */
  state: 'starting' | 'sound' | 'stuck' | 'dead';
  end(): void;
}

interface Member {
  thread: PoolThread;
  /** The jobs whose latest turn was here, and whose connections are. */
  jobs: Set<string>;
  isBusy: boolean;
  /** When it last became busy or idle. */
  since: number;
}

interface Waiter {
  id: string;
  since: number;
  runOn(thread: PoolThread): Promise<void>;
  reject(error: unknown): void;
}

export const TICK_MS = 500;
// A refresh that finds no change takes less, and starting a thread takes about half of it.
const PATIENCE_MS = 1000;
// Longer than a new thread's first refresh, or each new thread would count as held up and cause another.
const HELD_UP_MS = 3000;
// One thread outlasts the usual Refresh of a minute, since starting it costs more than many refreshes do.
const [SPARE_IDLE_MS, LAST_IDLE_MS] = [10_000, 120_000];

/**
 * Shares threads among the databases. A refresh has its thread to itself, because at any moment it may block that
 * thread for long, or kill it. The others wait in line, briefly: then threads are added, and those go when idle.
 * There is no limit but the number of databases, since any limit could be filled by sources that hang.
 */
export class RefreshPool implements Runner {
  /** Oldest first. */
  private members: Member[] = [];
  private line: Waiter[] = [];
  /** Counted in ticks, so that time in which the main thread was blocked does not count as waiting. */
  private now = 0;
  private grewAt = 0;
  private stopTicking?: () => void;

  constructor(
    private readonly startThread: () => PoolThread,
    private readonly startTicking = tickInBackground,
  ) {}

  run(turn: Turn, onProgress: (read: number) => void): Promise<Outcome> {
    this.stopTicking ??= this.startTicking(() => this.tick());
    return new Promise((resolve, reject) => {
      this.line.push({
        id: turn.id,
        since: this.now,
        runOn: (thread) => thread.run(turn, onProgress).then(resolve, reject),
        reject,
      });
      this.serveLine();
    });
  }

  drop(id: string): void {
    this.line.find((waiter) => waiter.id === id)?.reject(new Error('it was stopped'));
    this.line = this.line.filter((waiter) => waiter.id !== id);
    for (const { thread, jobs } of this.members) if (jobs.delete(id)) thread.drop(id);
  }

  private serveLine(): void {
    this.members = this.members.filter(({ thread }) => thread.state !== 'dead');
    if (this.members.length === 0 && this.line.length > 0) this.addThread();
    for (const member of this.idleMembers()) {
      const waiter = this.line.shift();
      if (waiter) this.occupy(member, waiter);
    }
  }

  /** The oldest are used first, so that the rest can go. Before those come any that cannot go anyway. */
  private idleMembers(): Member[] {
    const isStuck = ({ thread }: Member): number => Number(thread.state === 'stuck');
    return this.members.filter(({ isBusy }) => !isBusy).sort((a, b) => isStuck(b) - isStuck(a));
  }

  private async occupy(member: Member, { id, runOn }: Waiter): Promise<void> {
    if (!member.jobs.has(id)) this.drop(id);
    member.jobs.add(id);
    [member.isBusy, member.since] = [true, this.now];
    await runOn(member.thread);
    [member.isBusy, member.since] = [false, this.now];
    this.serveLine();
  }

  private addThread(): void {
    this.grewAt = this.now;
    try {
      this.members.push({ thread: this.startThread(), jobs: new Set(), isBusy: false, since: this.now });
    } catch (error) {
      // The system has no thread to give. That fails one refresh, and not the process.
      this.line.shift()?.reject(error);
    }
  }

  private tick(): void {
    this.now += TICK_MS;
    this.growIfKeptWaiting();
    this.endIdleThreads();
    this.serveLine();
    if (this.members.length + this.line.length > 0) return;
    this.stopTicking?.();
    this.stopTicking = undefined;
  }

  private growIfKeptWaiting(): void {
    // New threads get their chance to shorten the line before more are added.
    for (const member of this.members) if (member.thread.state === 'starting') member.since = this.grewAt = this.now;
    const [first] = this.line;
    if (!first || this.now - Math.max(first.since, this.grewAt) < PATIENCE_MS) return;
    // One for each that is held up, so that fifty databases on a server that hangs are soon passed.
    const heldUp = this.members.filter(({ since }) => this.now - since >= HELD_UP_MS).length;
    for (const _ of this.line.slice(0, Math.max(1, heldUp))) this.addThread();
  }

  private endIdleThreads(): void {
    const expired = this.idleMembers().filter(
      ({ thread, since }, at) =>
        thread.state !== 'stuck' && this.now - since >= (at === 0 ? LAST_IDLE_MS : SPARE_IDLE_MS),
    );
    for (const { thread } of expired) thread.end();
    this.members = this.members.filter((member) => !expired.includes(member));
  }
}

/** Returns what stops it. */
function tickInBackground(tick: () => void): () => void {
  const timer = setInterval(tick, TICK_MS).unref();
  return () => clearInterval(timer);
}
