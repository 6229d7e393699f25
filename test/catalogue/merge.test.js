import Sqlite from 'better-sqlite3';
import t from 'tap';
import { HELD, PUBLIC, WITHHELD } from '#dist/catalogue/schema.js';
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
  const { load, presentation } = writer.state;
  let plans;

  await writer.load({
    scope: 'staged',
    presentation,
    notifies: true,
    trustedRanges: load.ranges,
    async fill(staging) {
      plans = watchPlans(db);
      staging.add([
        { priref: 1, status: PUBLIC, stamp: 1, marks: 0, content: { digest: 1 } },
        { priref: 2, status: WITHHELD, stamp: 1, marks: 0 },
      ]);
    },
    review(merge) {
      t.equal(merge.countLosses('any', load.ranges), 1);
      merge.hold('any', HELD, load.ranges);
      merge.withholdNewcomers();
      merge.withholdNewImages();
      return { ...load, totals: merge.totals(1) };
    },
  });
  t.ok(plans().some((plan) => plan.startsWith('SEARCH records')));
  t.strictSame(
    plans().filter((plan) => /AUTOMATIC|SCAN (records|summaries|documents|notices|blocks)/.test(plan)),
    [],
  );
});
