import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { CatalogueReader } from '#dist/catalogue/reader.js';
import { formatLastmod } from '#dist/domain/dates.js';
import { describeUrlSet } from '#dist/publish/sitemaps/url-set.js';
import { makeCatalogue, settingsIn } from '../../support/catalogue.js';
import { record } from '../../support/files.js';
import { SEED, volume } from '../../support/seed.js';
import { numbersOf } from '../../support/sitemaps.js';

const HIGHEST = 120;

const number = fc.integer({ min: 1, max: HIGHEST });
const scenarios = fc.record({
  datasets: fc.array(
    fc.tuple(fc.integer({ min: 0, max: HIGHEST }), number).map((limits) => limits.toSorted((a, b) => a - b)),
    { maxLength: 4 },
  ),
  pageSize: fc.integer({ min: 1, max: 30 }),
  numbers: fc.uniqueArray(number, { maxLength: 90, size: 'max' }),
  edits: fc.array(fc.record({ kind: fc.constantFrom('save', 'save', 'withhold', 'delete'), priref: number }), {
    minLength: 1,
    maxLength: 6,
  }),
});

/** The window of a record number, worked out one number at a time and without the product's code. */
function windowOf(priref, datasets, pageSize) {
  const limits = datasets.length > 0 ? datasets : [[1, Infinity]];
  if (!limits.some(([lower, upper]) => lower <= priref && priref <= upper)) return undefined;
  let lower = priref;
  while (!limits.some(([from, to]) => from === lower || to === lower - 1)) lower--;
  return { lower, first: lower + Math.floor((priref - lower) / pageSize) * pageSize };
}

function expectedSets(records, { datasets, pageSize }) {
  const sets = [];
  for (const [priref, { isPublic }] of [...records].sort(([a], [b]) => a - b)) {
    const window = isPublic && windowOf(priref, datasets, pageSize);
    if (!window) continue;
    const previous = sets.at(-1);
    if (previous?.first === window.first) previous.numbers.push(priref);
    else
      sets.push({
        ...window,
        start: previous?.lower === window.lower ? window.first : window.lower,
        numbers: [priref],
      });
  }
  return sets;
}

async function servedSets(catalogue) {
  const [settings] = (await settingsIn(catalogue)).databases;
  const reader = CatalogueReader.tryOpen(catalogue.file);
  const database = { settings, catalogue: reader, snapshot: reader.snapshot(), edition: { etag: '', changedAt: 0 } };
  const sets = new Map();
  for (const { start, lastmod } of database.snapshot.urlSets) {
    const sitemap = describeUrlSet(database, start);
    sets.set(start, { etag: sitemap.etag, lastmod: formatLastmod(lastmod), xml: String(await sitemap.write()) });
  }
  reader.close();
  return sets;
}

t.test(
  'each public record is in exactly one URL set, and sets that an edit does not touch keep their bytes',
  async (t) => {
    let keptSets = 0;
    let changedSets = 0;

    async function play(scenario) {
      const datasets = scenario.datasets
        .map(([lower, upper]) => `<Dataset lower="${lower}" upper="${upper}"/>`)
        .join('');
      const catalogue = makeCatalogue(
        t,
        `${datasets}<PageSize>${scenario.pageSize}</PageSize><Publish><Require field="web"/></Publish>`,
      );
      const records = new Map(scenario.numbers.map((priref) => [priref, { isPublic: priref % 7 !== 0, day: 10 }]));

      async function publish() {
        await catalogue.load(
          [...records].map(([priref, { isPublic, day }]) =>
            record(priref, isPublic ? '<web>x</web>' : '', `2020-01-${day}`),
          ),
        );
        const [served, expected] = [await servedSets(catalogue), expectedSets(records, scenario)];
        assert.deepEqual(
          [...served].map(([start, { xml }]) => [start, numbersOf(xml)]),
          expected.map(({ start, numbers }) => [start, numbers]),
        );
        return expected.map((set) => ({ ...set, served: served.get(set.start) }));
      }

      let before = await publish();
      for (const [at, { kind, priref }] of scenario.edits.entries()) {
        if (kind === 'delete') records.delete(priref);
        else records.set(priref, { isPublic: kind === 'save', day: 11 + at });
        const after = await publish();
        for (const set of after) {
          const old = before.find(({ start }) => start === set.start);
          const sameWindow = before.find(({ first }) => first === set.first);
          const isTouched = [...set.numbers, ...(sameWindow?.numbers ?? [])].includes(priref);
          if (!isTouched) assert.equal(set.served.xml, sameWindow.served.xml);
          if (!isTouched && old === sameWindow) {
            assert.deepEqual(set.served, old.served);
            keptSets++;
          } else if (old) {
            assert.notEqual(set.served.etag, old.served.etag);
            assert.ok(set.served.lastmod > old.served.lastmod);
            changedSets++;
          }
        }
        before = after;
      }
    }

    await fc.assert(fc.asyncProperty(scenarios, play), { seed: SEED, numRuns: volume(8, 60) });
    t.ok(keptSets > volume(10, 100) && changedSets > volume(1, 10), `${keptSets} sets kept and ${changedSets} changed`);
  },
);
