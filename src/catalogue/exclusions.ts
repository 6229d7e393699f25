import type { Database } from 'better-sqlite3';
import { GuardResult } from './entry.js';
import type { Guard } from './history.js';
import { digestSql, OUT_OF_RANGE, PUBLIC, WITHHELD } from './schema.js';

/** How a guard will stand once the staged rows are merged, in records or in pictures. */
export interface GuardCounts {
  /** Those in the source that it withholds. */
  standing: number;
  /** Those that it withheld until its field went empty or missing, and a digest of their numbers. */
  lapsed: number;
  lapsedDigest: number;
  /** How many of the lapsed have had no new date since, and the first of those that lapses in this proposal. */
  undated: number;
  firstUndated: number | null;
  /** Of those that lapse in this proposal: how many have an unchanged modification time, and how many have none. */
  unedited: number;
  timeless: number;
}

/**
 * Remembers what each guard withheld: records by their number, pictures by a digest of their name. A row outlives
 * its absence from the source, so that an export which leaves it out cannot make the next one's missing field look harmless.
 */
export class Exclusions {
  constructor(private readonly db: Database) {}

  countsAfter(guard: Guard, { coversEverything }: { coversEverything: boolean }): GuardCounts {
    const result = resultSql(guard);
    const [status, reason, stamp] = ['status', 'reason', 'stamp'].map((column) =>
      coversEverything ? `staged.${column}` : `iif(staged.priref IS NULL, records.${column}, staged.${column})`,
    );
    const isInSource =
      guard.of === 'pictures'
        ? `${status} = ${PUBLIC} AND staged.pictures IS NULL AND exclusions.stamp IS NOT NULL`
        : `${status} <> ${OUT_OF_RANGE} AND ${reason} IS NOT 'deleted'`;
    const isLapsed = `(${result} = '${GuardResult.Empty}' OR (${result} IS NULL AND lapsed_at IS NOT NULL))`;
    const isLapsing = `${isLapsed} AND lapsed_at IS NULL`;
    const isUndated = `${isLapsed} AND ${stamp} = exclusions.stamp`;
    return this.db
      .prepare<[string], GuardCounts>(`SELECT
          count(*) FILTER (WHERE ${result} IS NULL AND lapsed_at IS NULL AND ${isInSource})
            + (SELECT count(*) FROM (${withheldSql(guard)})) AS standing,
          count(*) FILTER (WHERE ${isLapsed}) AS lapsed,
          total(${digestSql('priref')}) FILTER (WHERE ${isLapsed}) AS lapsedDigest,
          count(*) FILTER (WHERE ${isUndated}) AS undated,
          min(priref) FILTER (WHERE ${isUndated} AND lapsed_at IS NULL) AS firstUndated,
          count(*) FILTER (WHERE ${isLapsing} AND staged.modified = records.modified) AS unedited,
          count(*) FILTER (WHERE ${isLapsing} AND staged.modified IS NULL) AS timeless
        FROM exclusions LEFT JOIN staged USING (priref) LEFT JOIN records USING (priref) WHERE guard = ?`)
      .get(guard.key) as GuardCounts;
  }

  /** Takes in the staged guard results. The caller holds the transaction. */
  update(guard: Guard, now: number): void {
    const where = (condition: string): string =>
      `WHERE guard = @key AND EXISTS (SELECT 1 FROM staged WHERE priref = exclusions.priref AND ${condition})`;
    const result = resultSql(guard);
    for (const sql of [
      `DELETE FROM exclusions ${where(`${result} = '${GuardResult.OtherValue}'`)}`,
      `UPDATE exclusions SET lapsed_at = @now ${where(`${result} = '${GuardResult.Empty}'`)} AND lapsed_at IS NULL`,
      guard.of === 'pictures' &&
        `UPDATE exclusions SET stamp = NULL ${where(`pictures IS NOT NULL AND ${result} IS NULL`)}`,
      `INSERT OR REPLACE INTO exclusions SELECT @key, *, NULL FROM (${withheldSql(guard)})`,
    ])
      if (sql) this.db.prepare(sql).run({ key: guard.key, now });
  }

  /** Whether the guard withholds anything now. */
  hasAny({ key }: Guard): boolean {
    const query = 'SELECT 1 FROM exclusions WHERE guard = ? AND lapsed_at IS NULL AND stamp IS NOT NULL';
    return this.db.prepare(query).get(key) !== undefined;
  }

  /** Whether it withholds anything, or did until its field went missing. */
  remembersAny({ key }: Guard): boolean {
    return this.db.prepare('SELECT 1 FROM exclusions WHERE guard = ?').get(key) !== undefined;
  }

  /** For an edited rule on the same field: the records that lost the field have lost it for the new rule too. */
  copyLapses(from: Guard, to: Guard): void {
    this.db
      .prepare(`INSERT OR IGNORE INTO exclusions SELECT ?, priref, picture, stamp, lapsed_at FROM exclusions
        WHERE guard = ? AND lapsed_at IS NOT NULL`)
      .run(to.key, from.key);
  }

  forgetLapses({ key }: Guard, before = Infinity): void {
    this.db.prepare('DELETE FROM exclusions WHERE guard = ? AND lapsed_at < ?').run(key, before);
  }

  keepOnly(guards: Guard[]): void {
    const keys = JSON.stringify(guards.map(({ key }) => key));
    this.db.prepare('DELETE FROM exclusions WHERE guard NOT IN (SELECT value FROM json_each(?))').run(keys);
  }

  /** For a catalogue of an earlier format, which knew only which fields a record had. `bit` is that of the guard's field. */
  assume(guard: Guard, table: 'records' | 'summaries', bit: number): void {
    this.db
      .prepare(`INSERT OR IGNORE INTO exclusions SELECT ?, priref, 0, stamp, NULL
        FROM records LEFT JOIN summaries USING (priref) WHERE status = ? AND ${table}.filled_fields & ?`)
      .run(guard.key, guard.of === 'pictures' ? PUBLIC : WITHHELD, bit);
  }
}

/** What the guard made of a row of `exclusions` in the staged record; NULL if that was not judged. */
export function resultSql({ of, place }: Guard): string {
  const results =
    of === 'pictures' ? `staged.pictures ->> ('$."' || exclusions.picture || '"')` : 'staged.guard_results';
  return `nullif(substr(${results}, ${place + 1}, 1), '${GuardResult.NotJudged}')`;
}

/** The number, picture and stamp of all that it withholds among the staged records. */
function withheldSql({ of, place }: Guard): string {
  const withholds = (results: string): string => `substr(${results}, ${place + 1}, 1) = '${GuardResult.Withholds}'`;
  return of === 'pictures'
    ? `SELECT priref, CAST(key AS INTEGER), stamp FROM staged, json_each(staged.pictures) WHERE ${withholds('value')}`
    : `SELECT priref, 0, stamp FROM staged WHERE ${withholds('guard_results')}`;
}
