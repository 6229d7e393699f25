import t from 'tap';
import { makeCatalogue } from '../support/catalogue.js';
import { writeSettled } from '../support/export-stand-in.js';
import { record, span } from '../support/files.js';
import { follow, SOURCES } from '../support/following.js';

const RULES = `<TimeZone>UTC</TimeZone>
  <Publish><Exclude field="closed"/><Exclude field="closed_until" notBefore="today"/><RequireParent/></Publish>`;
const under = (priref) => ({ 'part_of_reference.lref': priref });

t.test('a parent is found however the record names it', async (t) => {
  const ways = [
    (priref) => `<part_of.lref>${priref}</part_of.lref>`,
    (priref) =>
      `<Part_of><part_of_reference>twice</part_of_reference><part_of_reference.lref>${priref}</part_of_reference.lref></Part_of>`,
    (priref) =>
      `<Part_of><part_of_reference><priref>${priref}</priref><title>A fonds</title></part_of_reference></Part_of>`,
    (priref) => `<part_of priref="${priref}"/>`,
    (priref) => `<Part_of><part_of_reference linkref="${priref}"/></Part_of>`,
    (priref) => `<part_of_reference.lref>91</part_of_reference.lref><part_of>F/${priref}</part_of>`,
    (priref) => `<part_of>F/${priref}</part_of><part_of/><part_of.lref/><part_of.lref>91</part_of.lref>`,
    (priref) =>
      `<Part_of><part_of_reference> f/${priref} </part_of_reference><part_of_reference.lref>0</part_of_reference.lref></Part_of>`,
    (priref) => `<Part_of><part_of><value lang="">F/${priref}</value></part_of></Part_of>`,
    (priref) =>
      `<part_of_reference><object_number>F/${priref}</object_number><part_of>nothing</part_of></part_of_reference>`,
    (priref) => `<part_of.lref>91</part_of.lref><part_of>F/91</part_of><part_of>F/${priref}</part_of>`,
  ];
  const catalogue = makeCatalogue(t, RULES);
  await catalogue.load([
    ...ways.flatMap((way, at) => [record(at + 1, way(91)), record(at + 21, way(92))]),
    record(40, '<Part_of><part_of_reference/></Part_of><parts_reference><part_of>F/92</part_of></parts_reference>'),
    record(91, '<object_number>F/91</object_number>'),
    record(92, '<object_number>F/92</object_number><closed>x</closed>'),
  ]);
  t.strictSame(catalogue.listed(), [...span(1, ways.length), 40, 91]);
});

t.test('a missing parent, a loop, and any closed one among several withhold, and the console says which', async (t) => {
  const site = await follow(
    t,
    {
      1: { object_number: 'A' },
      2: { object_number: 'A', closed: 'x' },
      3: { part_of: 'A' },
      4: under(3),
      5: under(99),
      6: under(5),
      7: under(8),
      8: under(7),
      9: under(8),
      10: { part_of_reference: '<title>No number</title>' },
    },
    RULES,
  );
  t.strictSame(await site.listed(), [1]);
  t.match(site.firstReport.notes, [/1 public, 9 withheld/, /<RequireParent\/> withholds 7 records/]);
  t.match(
    site.explain(4).reason,
    /part of record 2, and withheld with it\. Record 2: .* it has closed, which an Exclude rule/,
  );
  t.match(site.explain(6).reason, 'it is part of record 5, which names a parent that the source does not give');
  t.match(site.explain(5).reason, 'because it names a parent');
  const warnings = (await site.edit({ 1: { note: 'An edit' } })).warnings.join('\n');
  t.match(warnings, /1 record with a parent in .* that cannot be read is withheld: 10\./);
  t.match(warnings, /5 records under a parent that is missing, or part of itself, are withheld: 5, 6, 7, 8, 9\./);
  t.match(site.explain(9).reason, 'is part of itself');
  t.match(site.explain(10).reason, 'neither its record number nor its object number');
});

t.test(
  'of the records with one object number, a part names the whole, and one outside the ranges withholds',
  async (t) => {
    const records = {
      1: { object_number: 'A' },
      2: { object_number: 'A', part_of: 'A' },
      3: { part_of: 'A' },
      4: { object_number: 'B', part_of: 'B' },
      5: { object_number: 'C' },
      6: { part_of: 'C' },
      500: { object_number: 'C' },
    };
    const site = await follow(t, records, `${RULES}<Dataset lower="1" upper="99"/>`);
    t.strictSame(await site.listed(), [1, 2, 3, 5]);
  },
);

t.test('a flat file has to have a column for the parent', async (t) => {
  const catalogue = makeCatalogue(t);
  writeSettled(catalogue, 'a.csv', 'priref;objectnummer;closed;deel van\n1;A;x;\n2;B;;A\n3;C;;\n4;D;;C\n');
  const load = (rule) => {
    catalogue.configure(`<Publish><Exclude field="closed"/>${rule}</Publish>`, 'a.csv');
    return catalogue.refresh();
  };
  t.match((await load('<RequireParent/>')).problems, [/has no column for part_of_reference/]);
  await load('<RequireParent field="deel_van"/>');
  t.strictSame(catalogue.listed(), [3, 4]);
});

t.test('a rule that finds no parent gets a warning, and an edit to one is held', async (t) => {
  const site = await follow(t, { 1: { closed: 'x' }, 2: under(1), 3: {} }, RULES);
  await site.configure(RULES.replace('<RequireParent/>', '<RequireParent field="prat_of"/>'));
  t.match((await site.refresh()).problems, [/put <RequireParent\/> with a parent in prat_of, which matches no record/]);
  t.strictSame(await site.listed(), [3]);
  const flat = await follow(t, { 1: {} }, RULES);
  t.match(flat.firstReport.warnings.at(-1), 'No record names a parent in part_of_reference or part_of');
});

t.test(
  'a live page shows nothing of a record that has been moved under a closed one, even with no new date',
  async (t) => {
    const records = Object.fromEntries(span(1, 200).map((priref) => [priref, {}]));
    const site = await follow(t, { ...records, 1: { closed: 'x' } }, RULES, SOURCES['a WebAPI']);
    await site.change({ 2: under(1) }, false);
    t.equal(await site.status('/details/collect/2'), 503);
    await site.refresh();
    t.equal(await site.status('/details/collect/2'), 404);
  },
);

t.test('the children of a renamed parent stay, though their links follow with no new date', async (t) => {
  const records = Object.fromEntries(span(1, 200).map((priref) => [priref, {}]));
  const site = await follow(
    t,
    { ...records, 1: { object_number: 'A' }, 2: { part_of: 'A' } },
    RULES,
    SOURCES['a WebAPI'],
  );
  await site.change({ 2: { part_of: 'B' } }, false);
  await site.edit({ 1: { object_number: 'B' } });
  t.equal(await site.status('/details/collect/2'), 200);
});

for (const [name, start] of Object.entries(SOURCES)) {
  t.test(`with ${name}, what is done to a parent reaches its descendants in the same refresh`, async (t) => {
    const records = {
      1: { part_of: 'F/1', note: 'Love letter' },
      2: { part_of: 'F/1', closed: 'x' },
      3: under(2),
      7: { object_number: 'F/1', ...under(8) },
      8: { object_number: 'F' },
      9: { object_number: 'G' },
    };
    const site = await follow(t, records, RULES, start);
    const after = async (changes) => {
      t.strictSame((await site.edit(changes)).problems, []);
      return site.listed();
    };
    t.strictSame(await site.listed(), [1, 7, 8, 9]);
    t.strictSame(await after({ 8: { closed: 'x' } }), [9]);
    t.equal(await site.status('/details/collect/1'), 404);
    t.notMatch(site.storedBytes(), /Love letter|F\/1/);
    t.strictSame(await after({ 10: under(1) }), [9], 'a new record under it');
    t.strictSame(await after({ 8: { closed: '' } }), [1, 7, 8, 9, 10]);
    t.match((await site.get('/details/collect/1')).body, 'Love letter');
    t.strictSame(await after({ 7: { object_number: 'F/2' } }), [7, 8, 9], 'renamed');
    t.strictSame(await after({ 11: { object_number: 'F/1' } }), [1, 7, 8, 9, 10, 11], 'the missing parent comes');
    t.strictSame(await after({ 11: under(10) }), [7, 8, 9], 'a loop');
    t.strictSame(await after({ 11: under(9), 9: { closed_until: '2025-06-01' } }), [7, 8], 'moved');
    await site.refreshAt('2025-06-02T00:00:01Z');
    t.strictSame(await site.listed(), [1, 7, 8, 9, 10, 11], 'opened by the date');
    t.strictSame(await after({ 9: null }), [7, 8], 'deleted');
    t.strictSame((await site.refreshAt('2025-06-04T00:00:00Z')).events, []);
  });

  t.test(`with ${name}, a closure that vanishes from a few fonds does not open all that lies under them`, async (t) => {
    const items = Object.fromEntries(span(11, 40).map((priref) => [priref, under(1)]));
    const site = await follow(t, { 1: { closed: 'x' }, 2: { closed: 'x' }, 3: {}, ...items }, RULES, start);
    await site.edit({ 1: { closed: '' }, 2: { closed: '' } }, false);
    t.match((await site.refreshAt('2025-06-03T00:00:00Z')).problems, [/closed has vanished from 2 of the 2 records/]);
    await site.edit({ 3: { note: 'Another edit' } });
    t.strictSame(await site.listed(), [3]);
    await site.edit({ 1: { closed: 'x' }, 2: { closed: 'x' } });
    t.strictSame((await site.edit({ 1: { closed: '' }, 2: { closed: '' } })).problems, [], 'but edits do');
    t.equal((await site.listed()).length, 33);
  });

  t.test(`with ${name}, links that vanish release nothing, and closing most records is held`, async (t) => {
    const childrenOf = (parent, numbers) => Object.fromEntries(numbers.map((priref) => [priref, under(parent)]));
    const records = {
      1: { closed: 'x' },
      2: {},
      3: {},
      ...childrenOf(1, span(11, 30)),
      ...childrenOf(2, span(31, 140)),
    };
    const site = await follow(t, records, RULES, start);
    const open = [2, 3, ...span(31, 140)];

    await site.edit(childrenOf('', span(11, 140)), false);
    const { problems } = await site.edit({ 11: {} });
    t.match(problems, [/The link to a parent in part_of_reference or part_of has vanished from/]);
    t.strictSame(await site.listed(), open);
    await site.edit(records, false);
    t.strictSame((await site.refreshAt('2025-06-03T00:00:00Z')).problems, []);

    t.match((await site.edit({ 2: { closed: 'x' } })).problems, [/Holding 111 records/]);
    t.strictSame([await site.listed(), await site.status('/details/collect/31')], [open, 503]);
    t.strictSame((await site.edit({ 2: { closed: '' } })).problems, []);
    t.equal(await site.status('/details/collect/31'), 200);
  });
}
