import type { Database, Statement } from 'better-sqlite3';
import type { Lastmod } from '../model/dates.js';
import type { Reason } from '../model/publish.js';
import type { Range } from '../model/ranges.js';
import type { Entry, Kept } from './entry.js';
import type { Guard } from './history.js';
import { HELD, PUBLIC, type Status } from './schema.js';

export interface StoredRow {
  status: Status;
  reason: Reason | null;
  stamp: number | null;
  marks: number;
  modified: number | null;
  lastmod: Lastmod | null;
  digest: number | null;
  document: number | null;
  revision: number;
}

// A held record may be one that the source no longer has.
const IN_SOURCE = 'FROM records WHERE priref BETWEEN ? AND ? AND stamp IS NOT NULL';

/**
 * Records to choose a few from: the public ones, the held ones or both; or those that a guard withholds, and those
 * that it has ceased to since a time.
 */
export type Population = { statuses: Status[] } | { guard: Guard; standing: boolean; lapsedSince?: number };

// Stepping by this fraction spreads any number of picks evenly, and falls in with no pattern in the records.
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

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
      !content ||
      row.reason === 'held back' ||
      (row.digest === content.digest && row.lastmod === (content.lastmod ?? row.lastmod));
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

  /** Up to `count` of them, spread over all. The same `turn` gives the same ones first, and another turn others. */
  *sample(population: Population, count: number, turn = 0): Generator<number> {
    const { rows, parameters } = rowsOf(population);
    const size = this.db.prepare<unknown[], number>(`SELECT count(*) ${rows}`).pluck().get(parameters) ?? 0;
    const nth = this.db.prepare<unknown[], number>(`SELECT priref ${rows} ORDER BY priref LIMIT 1 OFFSET ?`).pluck();
    const taken = new Set<number>();
    for (let step = turn * count + 1; taken.size < Math.min(count, size); step++) {
      const at = Math.floor(((step * GOLDEN_STEP) % 1) * size);
      if (!taken.has(at)) yield nth.get(parameters, at) as number;
      taken.add(at);
    }
  }

  /** The first public record after this number. */
  publicAfter(priref: number): number | undefined {
    const query = `SELECT priref FROM records WHERE priref > ? AND status = ${PUBLIC} ORDER BY priref`;
    return this.db.prepare<[number], number>(query).pluck().get(priref);
  }

  /** The number of the nth of the records that the source had, counting from 1. */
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

/** What the gate has done with a verdict does not make it another. */
function isSameVerdict(row: StoredRow, { status, marks, reason }: Entry): boolean {
  if (row.marks !== marks) return false;
  if (status === PUBLIC) return row.status === PUBLIC || row.reason === 'held back';
  return (row.status === status || row.status === HELD) && row.reason === (reason ?? null);
}

function rowsOf(population: Population): { rows: string; parameters: unknown[] } {
  if ('statuses' in population)
    return { rows: `FROM records WHERE status IN (${population.statuses})`, parameters: [] };
  const { guard, standing, lapsedSince = Infinity } = population;
  return {
    rows: `FROM exclusions JOIN records USING (priref)
      WHERE guard = ? AND records.stamp IS NOT NULL AND reason IS NOT 'deleted' AND coalesce(lapsed_at >= ?, ${standing})`,
    parameters: [guard.key, lapsedSince],
  };
}
