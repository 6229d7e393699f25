import type { Database } from 'better-sqlite3';
import { createAncestryTest, type Obstacle, type RecordKey, type Relative } from '../domain/ancestry.js';
import { PASSED_REASONS } from '../domain/rules.js';
import { AT_ONCE, GuardResult } from './entry.js';
import type { Guard } from './history.js';
import { HELD, PUBLIC, WITHHELD } from './schema.js';
import { IN_SCOPE, IS_OUT_OF_SCOPE, NO_CONTENT, NO_PICTURES, RECORD_COLUMNS, STAGED_TWIN } from './staging.js';
import type { SomeRecords } from './state.js';
import { someOf } from './stored.js';

const isOpenIn = (table: string): string =>
  `coalesce(${table}.status = ${PUBLIC} OR ${table}.reason IN (${PASSED_REASONS.map((reason) => `'${reason}'`)}), 0)`;
const HAS_CLOSED_PARENT = 'parents IN (SELECT parents FROM closed_parents)';
const IS_CLOSING = `status = ${PUBLIC} AND ${HAS_CLOSED_PARENT}`;
const SHOWS_NOTHING = `${NO_CONTENT}, ${NO_PICTURES}, rival = NULL`;

/** Looks records up as children name them, in each of these tables where its condition holds. */
export function relativesIn(db: Database, tables: Record<string, string>): (key: RecordKey) => Relative[] {
  const [byNumber, byName] = ['priref', 'name_key'].map((column) =>
    db.prepare<{ key: RecordKey }, Relative>(
      Object.entries(tables)
        .map(
          ([table, condition]) =>
            `SELECT priref, ${isOpenIn(table)} AS isOpen, parents FROM ${table} WHERE ${column} = @key AND ${condition}`,
        )
        .join(' UNION ALL '),
    ),
  );
  return (key) => (key > 0 ? byNumber : byName)?.all({ key }) ?? [];
}

/**
 * Carries a proposal on to the descendants of its records, before the gate measures it. Those that an ancestor closes
 * are staged as withheld. Of those that it opens nothing was kept, so they are marked to be read again at once.
 * Returns the records under a broken link, unless those are as they were.
 */
export function followParents(db: Database, { place }: Guard, coversEverything: boolean): SomeRecords | undefined {
  const tables = stageDescendants(db, coversEverything);
  // Renaming a parent changes its children's links but not their dates, so a child whose parent seems missing is read
  // again.
  db.exec(`UPDATE staged SET valid_until = ${AT_ONCE} WHERE status = ${PUBLIC} AND guard_results IS NULL
    AND parents IN (SELECT parents FROM closed_parents WHERE obstacle = 'missing')`);
  // A row copied from `records` has no guard results. It gets one place more, for the record rights, which come last.
  const results = `coalesce(guard_results, '${GuardResult.NotJudged.repeat(place + 2)}')`;
  db.exec(`
    UPDATE staged SET guard_results = substr(${results}, 1, ${place}) || '${GuardResult.Withholds}' || substr(${results}, ${place + 2})
      WHERE ${HAS_CLOSED_PARENT};
    UPDATE staged SET status = ${WITHHELD}, reason = 'closed parent', ${SHOWS_NOTHING} WHERE ${IS_CLOSING}`);
  for (const table of tables)
    db.exec(`UPDATE ${table} SET valid_until = ${AT_ONCE} WHERE reason = 'closed parent' AND NOT ${HAS_CLOSED_PARENT}`);
  if (!coversEverything && tables.length === 1) return undefined;
  const isOrphan = `reason = 'closed parent' AND parents IN (SELECT parents FROM closed_parents WHERE obstacle <> 'closed')`;
  return someOf(
    db,
    `SELECT priref FROM staged WHERE ${isOrphan} UNION ALL SELECT priref FROM records WHERE ${isOrphan} AND ${IS_OUT_OF_SCOPE}`,
  );
}

/** How many records that a parent withheld would be public, now or once they have been read again. */
export function countReopened(db: Database): number {
  const query = `SELECT (SELECT count(*) FROM records WHERE valid_until = ${AT_ONCE} AND reason = 'closed parent' AND ${IS_OUT_OF_SCOPE})
    + (SELECT count(*) FROM staged JOIN records USING (priref)
      WHERE records.reason = 'closed parent' AND (staged.status = ${PUBLIC} OR staged.valid_until = ${AT_ONCE}))`;
  return db.prepare<[], number>(query).pluck().get() ?? 0;
}

/** Held-back records may be private, so a listed record that was moved under one is held too. */
export function holdDescendants(db: Database, coversEverything: boolean): void {
  stageDescendants(db, coversEverything);
  db.exec(`UPDATE staged SET status = ${HELD}, reason = 'held back', ${SHOWS_NOTHING} WHERE ${IS_CLOSING}`);
}

/** Fills `closed_parents`, and stages the public records that have one. Returns the tables whose records it looked at. */
function stageDescendants(db: Database, coversEverything: boolean): string[] {
  db.exec('CREATE INDEX IF NOT EXISTS scratch.staged_names ON staged (name_key) WHERE name_key IS NOT NULL');
  const tables = coversEverything || !changesAncestry(db) ? ['staged'] : ['staged', 'records'];
  const obstacleOf = createAncestryTest(relativesIn(db, { staged: 'true', records: IS_OUT_OF_SCOPE }));
  const closed: Record<string, Obstacle['kind']> = {};
  for (const table of tables) {
    const all = db.prepare<[], string>(`SELECT DISTINCT parents FROM ${table} WHERE parents IS NOT NULL`).pluck();
    for (const parents of all.iterate()) {
      const obstacle = obstacleOf(parents);
      if (obstacle) closed[parents] = obstacle.kind;
    }
  }
  db.exec('DELETE FROM closed_parents');
  db.prepare('INSERT INTO closed_parents SELECT key, value FROM json_each(?)').run(JSON.stringify(closed));
  if (tables.includes('records')) {
    db.exec(`INSERT INTO staged (priref, revision, ${RECORD_COLUMNS})
        SELECT priref, revision, ${RECORD_COLUMNS} FROM records WHERE ${IS_CLOSING} AND ${IS_OUT_OF_SCOPE};
      INSERT INTO scope SELECT priref, priref FROM staged AS records WHERE ${IS_OUT_OF_SCOPE}`);
  }
  return tables;
}

/** Whether a record comes, goes, opens, closes, moves or is renamed. Nothing else can concern another record. */
function changesAncestry(db: Database): boolean {
  const placeIn = (table: string): string => `(${isOpenIn(table)}, ${table}.name_key, ${table}.parents)`;
  const query = `SELECT 1 FROM ${IN_SCOPE} WHERE NOT EXISTS (${STAGED_TWIN})
    UNION ALL SELECT 1 FROM staged LEFT JOIN records USING (priref)
      WHERE records.priref IS NULL OR ${placeIn('staged')} IS NOT ${placeIn('records')}`;
  return db.prepare(query).get() !== undefined;
}
