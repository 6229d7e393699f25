import type { Database } from 'better-sqlite3';
import { lastmodAt } from '../domain/dates.js';
import { SECONDS_A_DAY, WRONG_CLOCK_MS } from '../platform/clock.js';

interface Clock {
  seenAt: number;
  /** Where the clock stood before it was set far back, and the first revision that got a new time for it. */
  setBackFrom: number | null;
  firstRedated: number | null;
}

/** Numbers the commits, and gives each a time that no earlier visit can have had, whatever the clock does. */
export class Revisions {
  /** No commit is dated before this. */
  private earliest = 0;

  constructor(
    private readonly db: Database,
    private readonly now: () => number,
  ) {}

  get next(): number {
    return (this.db.prepare<[], number>('SELECT max(id) FROM revisions').pluck().get() ?? 0) + 1;
  }

  add(): number {
    const revision = this.next;
    this.db.prepare('INSERT INTO revisions (id) VALUES (?)').run(revision);
    return revision;
  }

  /** Call it after the commit: a time taken before it could be older than a visit that still saw the old data. */
  date(): void {
    const now = this.now();
    this.db
      .prepare(`UPDATE revisions SET committed_at = max(?, coalesce((SELECT max(committed_at) FROM revisions), 0))
        WHERE committed_at IS NULL`)
      .run(Math.max(now, this.earliest));
    this.db.prepare('UPDATE clock SET seen_at = ? WHERE seen_at < ?').run(now, now);
  }

  /**
   * Compares the clock with where it stood at the last refresh, after which visits may have gone on for `unseenMs`.
   * It "was ahead" if it has been set far back, and is "restored" if that turns out to have been the mistake.
   */
  readClock(unseenMs: number): 'right' | 'was ahead' | 'restored' {
    const now = this.now();
    const { seenAt, setBackFrom, firstRedated } = this.clock;
    if (seenAt - now > WRONG_CLOCK_MS) return 'was ahead';
    if (seenAt > now) this.earliest = seenAt + unseenMs;
    if (setBackFrom === null || now < setBackFrom) return 'right';
    this.db.prepare('UPDATE revisions SET committed_at = ? WHERE id >= ?').run(now, firstRedated);
    this.db.exec('UPDATE clock SET set_back_from = NULL');
    return 'restored';
  }

  /** Takes every date out of the future. The caller holds the transaction of that revision. */
  dropFutureDates(revision: number): void {
    const now = this.now();
    const seconds = lastmodAt(now);
    const tomorrow = -2 - Math.floor(seconds / SECONDS_A_DAY);
    for (const sql of [
      `UPDATE clock SET (seen_at, set_back_from, first_redated) =
        (@now, seen_at, (SELECT min(id) FROM revisions WHERE committed_at > @now OR id = @revision))`,
      'UPDATE revisions SET committed_at = @now WHERE committed_at > @now',
      'UPDATE records SET lastmod = NULL WHERE lastmod > @seconds OR lastmod < @tomorrow',
      'UPDATE url_sets SET lastmod = @seconds, revision = @revision WHERE lastmod > @seconds',
      'UPDATE notices SET not_before = @now WHERE not_before > @now',
      'UPDATE exclusions SET lapsed_at = @now WHERE lapsed_at > @now',
    ])
      this.db.prepare(sql).run({ now, seconds, tomorrow, revision });
  }

  private get clock(): Clock {
    const query = 'SELECT seen_at AS seenAt, set_back_from AS setBackFrom, first_redated AS firstRedated FROM clock';
    return this.db.prepare<[], Clock>(query).get() as Clock;
  }
}
