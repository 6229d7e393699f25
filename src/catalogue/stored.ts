import type { Database, Statement } from 'better-sqlite3';
import type { Lastmod } from '../model/dates.js';
import type { Range } from '../model/ranges.js';
import type { Entry, Kept } from './entry.js';
import { HELD, PUBLIC, type Status } from './schema.js';

export interface StoredRow {
  status: Status;
  stamp: number | null;
  marks: number;
  lastmod: Lastmod | null;
  digest: number | null;
  document: number | null;
  revision: number;
}

// A held record may be one that the source no longer has.
const IN_SOURCE = 'FROM records WHERE priref BETWEEN ? AND ? AND stamp IS NOT NULL';

/** What refresh compares a source with. */
export class StoredRecords {
  private readonly rowOf: Statement<[number], StoredRow>;

  constructor(private readonly db: Database) {
    this.rowOf = db.prepare('SELECT * FROM records WHERE priref = ?');
  }

  row(priref: number): StoredRow | undefined {
    return this.rowOf.get(priref);
  }

  /** Whether merging the entry would change nothing. */
  agreesWith(entry: Entry | Kept): boolean {
    const row = this.row(entry.priref);
    if (!row || row.stamp === null) return false;
    if (entry.status === 'kept') return true;
    const { stamp, content } = entry;
    const isSameContent =
      !content || (row.digest === content.digest && row.lastmod === (content.lastmod ?? row.lastmod));
    return row.stamp === stamp && isSameContent && isSameVerdict(row, entry);
  }

  hasVerdictOf(entry: Entry): boolean {
    const row = this.row(entry.priref);
    return row !== undefined && isSameVerdict(row, entry);
  }

  numbers(): number[] {
    return this.db.prepare<[], number>('SELECT priref FROM records WHERE stamp IS NOT NULL').pluck().all();
  }

  /** Of the records that the source had when last asked, withheld ones too. */
  countIn({ lower, upper }: Range): number {
    return this.db.prepare<[number, number], number>(`SELECT count(*) ${IN_SOURCE}`).pluck().get(lower, upper) ?? 0;
  }

  /** The number of the nth of those, counting from 1. */
  nthIn({ lower, upper }: Range, nth: number): number {
    const query = `SELECT priref ${IN_SOURCE} ORDER BY priref LIMIT 1 OFFSET ?`;
    return (
      this.db
        .prepare<number[], number>(query)
        .pluck()
        .get(lower, upper, nth - 1) ?? upper
    );
  }
}

function isSameVerdict(row: StoredRow, { status, marks }: Entry): boolean {
  return row.marks === marks && (row.status === status || (row.status === HELD && status !== PUBLIC));
}
