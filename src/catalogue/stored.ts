import type { Database, Statement } from 'better-sqlite3';
import type { Day } from '../domain/calendar.js';
import type { Lastmod } from '../domain/dates.js';
import type { Range } from '../domain/ranges.js';
import type { Reason } from '../domain/rules.js';
import { AT_ONCE, type Entry, type Kept, NO_ADDRESS } from './entry.js';
import type { Guard } from './history.js';
import { HELD, LIMITED, PUBLIC, type Status } from './schema.js';
import type { SomeRecords } from './state.js';

export interface StoredRow {
  status: Status;
  reason: Reason | null;
  stamp: number | null;
  filled_fields: number;
  modified: number | null;
  public_stamp?: number | null;
  valid_until: Day | null;
  name_key: number | null;
  parents: string | null;
  address: string | null;
  rival: number | null;
  number_key: number | null;
  label: string | null;
  lastmod: Lastmod | null;
  digest: number | null;
  document: number | null;
  revision: number;
}

// A held record may be one that the source no longer has.
const IN_SOURCE = 'FROM records WHERE priref BETWEEN ? AND ? AND stamp IS NOT NULL';

/** What to choose a few from: the public or the held records; or what a guard withholds, or has ceased to. */
export type Population = { status: Status } | { guard: Guard; areLapsed: boolean };

/** A record or one of its pictures, with the stamp that the record had when it was last known to have the thing in question. */
export interface Witness {
  priref: number;
  picture: number;
  stamp: number | null;
  modified: number | null;
}

/** The reasons that the judge does not give: they come of the gate, or of other records. */
const IMPOSED: (Reason | null)[] = ['held back', 'closed parent', 'shared address'];

export const NAMED_RECORDS = 10;
// Steps of the golden ratio spread any number of picks evenly, whatever pattern the records have.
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
    const { stamp, content, numberKey } = entry;
    // A listing may leave out the object number and the title, so only what it has is compared.
    if (numberKey !== undefined && numberKey !== row.number_key) return false;
    if (content?.label !== undefined && row.status === PUBLIC && content.label !== row.label) return false;
    const isSameContent =
      !content ||
      row.status !== PUBLIC ||
      (row.digest === content.digest && row.lastmod === (content.lastmod ?? row.lastmod));
    return (
      row.stamp === stamp && isSameContent && isSameVerdict(row, entry) && this.wantsSameAddress(row, content?.address)
    );
  }

  /** Whether it wants the same address as before. One that it was refused is not stored, so its rival's is compared. */
  private wantsSameAddress({ status, address, rival }: StoredRow, wanted: string | undefined): boolean {
    if (rival === null) return status !== PUBLIC || address === (wanted ?? null);
    if (rival === NO_ADDRESS || wanted === undefined) return rival === NO_ADDRESS && wanted === undefined;
    const taken = this.row(rival)?.address?.toLowerCase().split(' ') ?? [];
    return wanted
      .toLowerCase()
      .split(' ')
      .some((path) => taken.includes(path));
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
  *sample(population: Population, count: number, turn = 0): Generator<Witness> {
    const { columns, rows, parameters } = rowsOf(population);
    const size = this.db.prepare<unknown[], number>(`SELECT count(*) ${rows}`).pluck().get(parameters) ?? 0;
    const nth = this.db.prepare<unknown[], Witness>(
      `SELECT priref, modified, ${columns} ${rows} ORDER BY priref LIMIT 1 OFFSET ?`,
    );
    const taken = new Set<number>();
    for (let step = turn * count + 1; taken.size < Math.min(count, size); step++) {
      const at = Math.floor(((step * GOLDEN_STEP) % 1) * size);
      if (!taken.has(at)) yield nth.get(parameters, at) as Witness;
      taken.add(at);
    }
  }

  /** Up to `limit` of the records whose verdict has run out. */
  expired(today: Day, limit: number): Pick<Witness, 'priref' | 'modified'>[] {
    return this.db
      .prepare<number[], Witness>(`SELECT priref, modified FROM records WHERE valid_until < ? ${LIMITED}`)
      .all(today, limit);
  }

  /** The records whose fields give them no address, or else those whose address another has. */
  unaddressed(kind: 'missing' | 'shared'): SomeRecords {
    return someOf(
      this.db,
      `SELECT priref FROM records INDEXED BY unaddressed_records WHERE rival ${kind === 'missing' ? '=' : '>'} ${NO_ADDRESS}`,
    );
  }

  /** Has the record read again in this refresh. */
  expire(priref: number): void {
    this.db.prepare(`UPDATE records SET valid_until = ${AT_ONCE} WHERE priref = ?`).run(priref);
  }

  withReason(reason: Reason): SomeRecords {
    return someOf(this.db, `SELECT priref FROM records WHERE reason = '${reason}'`);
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

/** Counts the records that the SQL query `numbers` selects, and names the first few. */
export function someOf(db: Database, numbers: string): SomeRecords {
  const count = db.prepare<[], number>(`SELECT count(*) FROM (${numbers})`).pluck().get() ?? 0;
  return { count, first: count > 0 ? db.prepare<[], number>(`${numbers} LIMIT ${NAMED_RECORDS}`).pluck().all() : [] };
}

export function hasExpired({ valid_until }: StoredRow, today: Day): boolean {
  return valid_until !== null && valid_until < today;
}

/** Compares what the rules said of the record alone, and ignores what the gate or other records then made of it. */
function isSameVerdict(row: StoredRow, entry: Entry): boolean {
  const { status, filledFields, reason, validUntil = null, nameKey = null, parents = null } = entry;
  if (row.filled_fields !== filledFields || row.valid_until !== validUntil) return false;
  if (row.name_key !== nameKey || row.parents !== parents) return false;
  if (status === PUBLIC) return row.status === PUBLIC || IMPOSED.includes(row.reason);
  return (row.status === status || row.status === HELD) && row.reason === (reason ?? null);
}

function rowsOf(population: Population): { columns: string; rows: string; parameters: unknown[] } {
  if ('status' in population) {
    const columns = '0 AS picture, coalesce(public_stamp, stamp) AS stamp';
    // A record that is held because of another is sound itself, and so tells nothing of the source.
    const rows = `FROM records WHERE status = ? AND reason IS NOT 'closed parent' AND reason IS NOT 'shared address'`;
    return { columns, rows, parameters: [population.status] };
  }
  return {
    columns: 'picture, exclusions.stamp',
    rows: `FROM exclusions JOIN records USING (priref) WHERE guard = ? AND (lapsed_at IS NOT NULL) = ?
      AND records.stamp IS NOT NULL AND exclusions.stamp IS NOT NULL AND reason IS NOT 'deleted'`,
    parameters: [population.guard.key, Number(population.areLapsed)],
  };
}
