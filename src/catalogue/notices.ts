import type { Database } from 'better-sqlite3';
import { isCurrent, LIMITED } from './schema.js';
import { Sqlite } from './sqlite.js';

/** A record whose URLs are to be sent, and the revision that last changed it. */
export interface Notice {
  priref: number;
  revision: number;
  /** Where the deep links have a field: its address, and another that it had when search engines last heard of it. */
  address: string | null;
  formerAddress: string | null;
}

// Waiting for the lock blocks the main thread, and the sender tries again in a second anyway.
const BUSY_MS = 20;

/**
 * The sender's side of the IndexNow queue, which merges fill. It has a connection of its own and does without the
 * refresh lock, so that a sweep of hours holds nothing up.
 */
export class NoticeQueue {
  /** Undefined while there is no catalogue to read it from. */
  static tryOpen(file: string): NoticeQueue | undefined {
    let db: Database | undefined;
    try {
      db = new Sqlite(file, { fileMustExist: true, timeout: BUSY_MS });
      if (isCurrent(db)) return new NoticeQueue(db);
    } catch {
      // Refresh meets the same fault, and reports it with the cure.
    }
    db?.close();
    return undefined;
  }

  private constructor(private readonly db: Database) {}

  /** Takes the notices that are due, and keeps every sender off them until `until`, also after a crash. */
  claim(limit: number, now: number, until: number): Notice[] {
    const due = `SELECT priref FROM notices WHERE revision IS NOT NULL AND not_before <= ? ${LIMITED}`;
    if (this.db.prepare(due).get(now, 1) === undefined) return [];
    return this.db
      .prepare<number[], Notice>(
        `UPDATE notices SET not_before = ? WHERE priref IN (${due}) RETURNING priref, revision,
          (SELECT address FROM records WHERE priref = notices.priref) AS address, former_address AS formerAddress`,
      )
      .all(until, now, limit);
  }

  /**
   * A record that changed again meanwhile stays queued. A sent row is kept until `until`, so it is not sent again
   * sooner.
   */
  settle(notices: Notice[], { isSent, now, until }: { isSent: boolean; now: number; until: number }): void {
    const update = this.db.prepare(
      `UPDATE notices SET not_before = @until, revision = nullif(revision, @sent),
        former_address = iif(@sent = 0, former_address, nullif(@address, (SELECT address FROM records WHERE priref = @priref)))
      WHERE priref = @priref`,
    );
    this.db
      .transaction(() => {
        for (const { priref, revision, address } of notices)
          update.run({ priref, address, until, sent: isSent ? revision : 0 });
        this.db.prepare('DELETE FROM notices WHERE revision IS NULL AND not_before <= ?').run(now);
      })
      .immediate();
  }

  close(): void {
    this.db.close();
  }
}
