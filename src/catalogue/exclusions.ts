import type { Database } from 'better-sqlite3';
import { Finding } from './entry.js';
import type { Guard } from './history.js';
import { digestSql, OUT_OF_RANGE, PUBLIC, WITHHELD } from './schema.js';

/** How a guard will stand once the staged rows are merged, in records or in pictures. */
export interface GuardCounts {
  /** Those in the source that it withholds. */
  standing: number;
  /** Those that it withheld until its field went empty or missing, and a digest of their numbers. */
  lapsed: number;
  lapsedDigest: number;
}

/**
 * Remembers which records each guard withheld, by number alone. A row outlives its record's absence from the source,
 * so that an export which leaves those records out cannot make the next one's missing field look harmless.
 */
export class Exclusions {
  constructor(private readonly db: Database) {}

  /** `at` is the guard's place in the staged findings. */
  countsAfter(guard: Guard, at: number, { coversEverything }: { coversEverything: boolean }): GuardCounts {
    const finding = findingSql(at);
    const [status, reason] = ['status', 'reason'].map((column) =>
      coversEverything ? `staged.${column}` : `iif(staged.priref IS NULL, records.${column}, staged.${column})`,
    );
    const isJudgeable =
      guard.of === 'pictures' ? `${status} = ${PUBLIC}` : `${status} <> ${OUT_OF_RANGE} AND ${reason} IS NOT 'deleted'`;
    const isUnjudged = `${finding} = '${Finding.NotJudged}'`;
    const isLapsed = `${finding} = '${Finding.Empty}' OR (${isUnjudged} AND lapsed_at IS NOT NULL)`;
    return this.db
      .prepare<[string], GuardCounts>(`SELECT
          total(weight) FILTER (WHERE ${isUnjudged} AND lapsed_at IS NULL AND ${isJudgeable})
            + (SELECT total(${weightSql(guard)}) FROM staged WHERE ${finding} = '${Finding.Withholds}') AS standing,
          total(weight) FILTER (WHERE ${isLapsed}) AS lapsed,
          total(${digestSql('priref')}) FILTER (WHERE ${isLapsed}) AS lapsedDigest
        FROM exclusions LEFT JOIN staged USING (priref) LEFT JOIN records USING (priref) WHERE guard = ?`)
      .get(guard.key) as GuardCounts;
  }

  /** Takes in the staged findings. The caller holds the transaction. */
  update(guards: Guard[], now: number): void {
    for (const [at, guard] of guards.entries()) {
      const having = (finding: Finding): string => `FROM staged WHERE ${findingSql(at)} = '${finding}'`;
      const run = (sql: string): unknown => this.db.prepare(sql).run({ key: guard.key, now });
      run(`DELETE FROM exclusions WHERE guard = @key AND priref IN (SELECT priref ${having(Finding.OtherValue)})`);
      run(`UPDATE exclusions SET lapsed_at = @now WHERE guard = @key AND lapsed_at IS NULL
        AND EXISTS (SELECT 1 ${having(Finding.Empty)} AND priref = exclusions.priref)`);
      run(
        `INSERT OR REPLACE INTO exclusions SELECT @key, priref, ${weightSql(guard)}, stamp, NULL ${having(Finding.Withholds)}`,
      );
    }
  }

  /** Whether it withheld anything when that was last judged. */
  hasAny({ key }: Guard): boolean {
    return this.db.prepare('SELECT 1 FROM exclusions WHERE guard = ? AND lapsed_at IS NULL').get(key) !== undefined;
  }

  /** The same, or did until its field went. */
  remembersAny({ key }: Guard): boolean {
    return this.db.prepare('SELECT 1 FROM exclusions WHERE guard = ?').get(key) !== undefined;
  }

  /** The stamp that a record had when the guard last withheld it. */
  stampOf({ key }: Guard, priref: number): number | null | undefined {
    const query = 'SELECT stamp FROM exclusions WHERE guard = ? AND priref = ?';
    return this.db.prepare<[string, number], number | null>(query).pluck().get(key, priref);
  }

  forgetLapses({ key }: Guard, before = Infinity): void {
    this.db.prepare('DELETE FROM exclusions WHERE guard = ? AND lapsed_at < ?').run(key, before);
  }

  keepOnly(guards: Guard[]): void {
    const keys = JSON.stringify(guards.map(({ key }) => key));
    this.db.prepare('DELETE FROM exclusions WHERE guard NOT IN (SELECT value FROM json_each(?))').run(keys);
  }

  /** For a catalogue of format 2, which knew only which fields a record had. `marks` are the bits that it must have. */
  assume(guard: Guard, table: 'records' | 'summaries', marks: number, lapsedAt: number | null): void {
    const status = guard.of === 'pictures' ? PUBLIC : WITHHELD;
    this.db
      .prepare(`INSERT OR IGNORE INTO exclusions SELECT @key, priref, 1, stamp, @lapsedAt
        FROM records LEFT JOIN summaries USING (priref) WHERE status = ${status} AND ${table}.marks & @marks = @marks`)
      .run({ key: guard.key, marks, lapsedAt });
  }
}

/** A staged row's finding for the guard at that place. */
export function findingSql(at: number): string {
  return `coalesce(nullif(substr(findings, ${at + 1}, 1), ''), '${Finding.NotJudged}')`;
}

function weightSql({ of }: Guard): string {
  return of === 'pictures' ? 'excluded_images' : '1';
}
