import type { Database } from 'better-sqlite3';
import type { Range } from '../domain/ranges.js';
import { BLOCK_SIZE, COMMITTED_AT } from './schema.js';

export interface Titled {
  priref: number;
  title: string | null;
}

export interface BrowsableRecords {
  /** The first public records in the range. */
  firstIn(range: Range, limit: number): Titled[];
  lastIn(range: Range): number | undefined;
  /** When a record in the range's blocks last came, went or changed its title. */
  changedAt(range: Range): number;
}

/** The queries behind the browse lists. None of them reads more rows than a page shows, but for the blocks' dates. */
export function browsableRecords(db: Database): BrowsableRecords {
  const between = 'FROM summaries WHERE priref BETWEEN ? AND ? ORDER BY priref';
  const first = db.prepare<number[], Titled>(`SELECT priref, title ${between} LIMIT ?`);
  const last = db.prepare<number[], number>(`SELECT priref ${between} DESC LIMIT 1`).pluck();
  const changedAt = db
    .prepare<number[], number>(
      `SELECT ${COMMITTED_AT} FROM revisions WHERE id = (SELECT max(revision) FROM blocks WHERE block BETWEEN ? AND ?)`,
    )
    .pluck();
  const blockOf = (priref: number): number => Math.floor((priref - 1) / BLOCK_SIZE);
  return {
    firstIn: ({ lower, upper }, limit) => first.all(lower, upper, limit),
    lastIn: ({ lower, upper }) => last.get(lower, upper),
    changedAt: ({ lower, upper }) => changedAt.get(blockOf(lower), blockOf(upper)) ?? 0,
  };
}
