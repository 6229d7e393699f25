import t from 'tap';
import { PUBLIC, WITHHELD } from '#dist/catalogue/schema.js';
import { Sqlite } from '#dist/catalogue/sqlite.js';
import { CatalogueWriter } from '#dist/catalogue/writer.js';
import { makeCatalogue } from '../support/catalogue.js';

/** Gathers SQLite's plan for each statement with a condition that is sent over the connection. */
function watchPlans(db) {
  const plans = [];
  const prepare = db.prepare.bind(db);
  for (const [method, send] of Object.entries({ prepare, exec: db.exec.bind(db) })) {
    db[method] = (sql) => {
      for (const statement of sql.split(';').filter((each) => each.includes('WHERE')))
        plans.push(...prepare(`EXPLAIN QUERY PLAN ${statement.replace(/\?|@\w+/g, '1')}`).all());
      return send(sql);
    };
  }
  return () => plans.map(({ detail }) => detail);
}

t.test('merging a few edits reads no more of a large table than their rows', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load([1, 2, 3]);
  const db = new Sqlite(catalogue.file);
  t.teardown(() => db.close());
  const writer = new CatalogueWriter(db, Date.now);
  const guard = { key: 'records embargo', of: 'records', place: 0 };
  const intent = { reasons: [] };
  const staging = writer.stage('staged', { ranges: writer.state.load.ranges, today: 20250601 });
  const plans = watchPlans(db);
  staging.add([
    { priref: 1, status: PUBLIC, stamp: 1, filledFields: 0, guardResults: 'e', content: { digest: 1 } },
    { priref: 2, status: WITHHELD, reason: 'matches 0', stamp: 1, filledFields: 0, guardResults: 'w' },
  ]);

  const merge = writer.prepareMerge(staging);
  t.match([merge.gains(0), merge.losses(intent)], [{ added: 0 }, [{ count: 1 }]]);
  merge.unguardedGains(guard);
  t.hasStrict(writer.exclusions.countsAfter(guard, { coversEverything: false }), { standing: 1 });
  merge.restrain({ holdsLossesExcept: intent, holdsGains: true, holdsReturns: false, holdsPictures: true });
  merge.totals(1);
  writer.merge(merge, { ...writer.state, notifies: true, guards: [guard], formerGuards: [], acceptedGuards: [] });
  t.ok(plans().some((plan) => plan.startsWith('SEARCH records')));
  t.strictSame(
    plans().filter((plan) => /AUTOMATIC|SCAN (records|summaries|documents|notices|blocks)/.test(plan)),
    [],
  );
});
