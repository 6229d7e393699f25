import t from 'tap';
import { ownContent, reasonToWithhold } from '#dist/axiell/fields.js';
import { parseInf } from '#dist/axiell/inf.js';
import { axiellLayout } from '#dist/sources/sql/axiell-layout.js';
import { NUMBER } from '#dist/sources/sql/queries.js';
import { makeFolder } from '../support/files.js';
import { database, dataset, field, storedXml, writeInf } from '../support/inf-writer.js';

// The rows come from memory here. The external tests read such tables from PostgreSQL.

const closed = (code, role = '$REST') => ({ code, values: { 1: role, 2: 1 } });
const merged = (destination, source) => ({ code: 14, values: { 1: destination, 2: source } });
const [DATABASE_RIGHTS, DATASET_RIGHTS, FIELD_RIGHTS] = [24, 26, 27];
const HIERARCHY = [field('bt', 'part_of', { 1: '=', 2: 'IN', 7: 'lb' }), { code: 17, values: { 3: 'bt' } }];

/** `tables` has, for each database, its .inf's objects and its records by number. The first is the one that is read. */
function read(t, tables, { exclude = [], ignoresRights = false, summary = { naming: [] } } = {}) {
  const infs = Object.entries(tables).map(([name, { inf }]) => [`${name}.inf`, writeInf(inf)]);
  const files = makeFolder(t, Object.fromEntries(infs));
  const rowsIn = (name) =>
    Object.entries(tables[name].records).map(([priref, values]) => ({ [NUMBER]: priref, data: storedXml(...values) }));
  const inf = parseInf(infs[0][1]);
  const rowsOf = async ({ name }, numbers) => rowsIn(name).filter((row) => numbers.includes(Number(row[NUMBER])));
  const context = { inf, infPath: files.at(infs[0][0]), infs: new Map(), pathMaps: [], ignoresRights, rowsOf };
  const layout = axiellLayout(inf.name, { ruleFields: exclude, summary }, context);
  const records = (wanted) => layout.toRecords(rowsIn(inf.name), wanted);
  const rules = { require: [], exclude: exclude.map((name) => ({ field: name })) };
  const isShown = (record) => !reasonToWithhold(record, rules, 20250601, (name) => ownContent(record.element, name));
  return {
    notes: layout.notes,
    records,
    published: async (wanted = 'rules') => (await records(wanted)).filter(isShown).map(({ priref }) => priref),
    pages: async () => (await records('all')).map(({ xml }) => xml),
  };
}

t.test(
  'record rights are on by either element, and in include mode a record that lists nobody is withheld',
  async (t) => {
    for (const [rights, expected] of [
      [{}, [1, 2]],
      [{ 8: 1 }, [1]],
      [{ 9: 1 }, [1]],
      [{ 9: 3 }, [1]],
      [{ 9: 2 }, []],
      [{ 8: 1, 9: 77 }, []],
    ]) {
      const collect = {
        inf: [database('collect', { 10: 'RU', ...rights })],
        records: { 1: [], 2: [['RU', 'curators']] },
      };
      t.strictSame(await read(t, { collect }).published(), expected, JSON.stringify(rights));
      t.strictSame(await read(t, { collect }, { ignoresRights: true }).published(), [1, 2]);
    }
  },
);

t.test('a database or dataset that is closed to $REST is withheld, and other restrictions are named', async (t) => {
  const records = { 1: [], 11: [] };
  const datasets = (role) => [dataset('open', 1, 9), dataset('loans', 10, 19), closed(DATASET_RIGHTS, role)];
  const unknownPart = { code: 999, count: 0, extra: [1, 2, 3] };
  for (const [inf, expected, note] of [
    [datasets('$rest'), [1], /closes these to \$REST.*the dataset loans/],
    [datasets('guests'), [1, 11], /not applied: the dataset loans to guests/],
    [[closed(DATABASE_RIGHTS)], [], /withheld: the database/],
    [[unknownPart, ...datasets()], [1], /the dataset loans/],
    [[dataset('open', 1, 99), unknownPart, closed(DATABASE_RIGHTS)], [], /withheld: the database/],
  ]) {
    const collect = { inf: [database('collect'), ...inf], records };
    t.strictSame(await read(t, { collect }).published(), expected);
    t.match(read(t, { collect }).notes, [note]);
    t.strictSame(await read(t, { collect }, { ignoresRights: true }).published(), [1, 11]);
  }
});

t.test('a field that is closed to $REST is in no page or list, and still decides a rule', async (t) => {
  const collect = {
    inf: [
      database('collect'),
      ...[field('TI', 'title'), closed(FIELD_RIGHTS), field('EM', 'embargo'), closed(FIELD_RIGHTS)],
      ...[field('VV', 'creator', { 1: 'people', 2: 'BA', 7: 'L1' }), merged('VB', 'bd'), field('VB', 'creator.born')],
      ...[field('BE', 'description'), dataset('gifts', 3, 9), field('BE', 'description'), closed(FIELD_RIGHTS)],
    ],
    records: {
      1: [
        ['TI', 'SECRET'],
        ['BE', 'A jug'],
        ['L1', '5'],
      ],
      2: [['EM', 'SECRET']],
      3: [['BE', 'SECRET']],
    },
  };
  const people = {
    inf: [database('people'), field('BA', 'name'), field('bd', 'born'), closed(FIELD_RIGHTS)],
    records: {
      5: [
        ['BA', 'Varrow'],
        ['bd', 'SECRET'],
      ],
    },
  };
  const source = read(t, { collect, people }, { exclude: ['embargo'], summary: { naming: ['title'] } });
  t.strictSame(
    [await source.published(), await source.published('all')],
    [
      [1, 3],
      [1, 3],
    ],
  );
  t.match(String(await source.pages()), /^(?!.*SECRET).*A jug.*Varrow/);
  t.notMatch(JSON.stringify(await source.records('summary')), 'SECRET');
  t.match(String(await read(t, { collect, people }, { ignoresRights: true }).pages()), '<title>SECRET');
});

t.test("an inheritable field has its nearest ancestor's value, for rules and pages", async (t) => {
  const inheritable = [field('EM', 'embargo', { 86: 1 }), field('BE', 'description', { 86: 1 })];
  const records = {
    1: [
      ['EM', 'x'],
      ['BE', 'Fonds'],
    ],
    2: [
      ['lb', '1'],
      ['BE', 'Series'],
    ],
    3: [
      ['lb', '2'],
      ['EM', ''],
    ],
    4: [['BE', 'Open']],
    5: [['lb', '4']],
    6: [['lb', '7']],
    7: [['lb', '6']],
  };
  const source = read(
    t,
    { collect: { inf: [database('collect'), ...inheritable, ...HIERARCHY], records } },
    { exclude: ['embargo'] },
  );
  t.strictSame(
    [await source.published(), await source.published('all')],
    [
      [4, 5],
      [4, 5],
    ],
  );
  const pages = await source.pages();
  t.match([pages[2], pages[4]], [/^(?!.*Fonds).*<description>Series/, /<description>Open/]);

  const orphaned = { inf: [database('collect'), ...inheritable], records };
  await t.rejects(
    read(t, { collect: orphaned }, { exclude: ['embargo'] }).published(),
    /is inherited, and the \.inf names no field/,
  );
});

t.test('a merged field whose source is a link is followed to its value', async (t) => {
  const tables = {
    collect: {
      inf: [
        database('collect'),
        field('RE', 'rights', { 1: 'rights', 2: 'NR', 7: 'L1' }),
        merged('RS', 'ST'),
        field('RS', 'rights.status'),
      ],
      records: { 1: [['L1', '1']], 2: [['L1', '2']] },
    },
    rights: {
      inf: [database('rights'), field('ST', 'status', { 1: 'terms', 2: 'te', 7: 'L9' })],
      records: { 1: [['L9', '7']], 2: [] },
    },
    terms: { inf: [database('terms')], records: { 7: [['te', 'restricted']] } },
  };
  t.strictSame(await read(t, tables, { exclude: ['rights.status'] }).published(), [2]);
  t.match((await read(t, tables).pages())[0], '<rights.status>restricted</rights.status>');

  tables.rights.inf[1].values[107] = 1;
  await t.rejects(
    read(t, tables, { exclude: ['rights.status'] }).published(),
    /status in rights, which is an indexed link/,
  );
});

t.test('a rule on an indexed link is refused with the way out, and pages do without the link', async (t) => {
  const [partOf, hierarchy] = HIERARCHY;
  for (const objects of [
    [{ ...partOf, values: { ...partOf.values, 107: 1 } }],
    [partOf, { ...hierarchy, values: { ...hierarchy.values, 17: 1 } }],
  ]) {
    const collect = { inf: [database('collect'), ...objects], records: { 1: [] } };
    await t.rejects(read(t, { collect }, { exclude: ['part_of'] }).published(), /indexed link.*type="webapi"/);
    t.equal((await read(t, { collect }).pages()).length, 1);
  }
});

t.test('a closed field that cannot be identified has the source refused', async (t) => {
  const newer = { ...field('BE', 'description'), count: 117, extra: [0, 0] };
  const collect = { inf: [database('collect'), newer, closed(FIELD_RIGHTS), dataset('all', 1, 9)], records: { 1: [] } };
  t.throws(() => read(t, { collect }), /which field cannot be told/);
  t.strictSame(await read(t, { collect }, { ignoresRights: true }).published(), [1]);
});

t.test('what an inherited link merges in is inherited too, and a dataset can make a field inheritable', async (t) => {
  const link = [
    field('RE', 'rights', { 1: 'terms', 2: 'te', 7: 'L1', 86: 1 }),
    merged('EM', 'em'),
    field('EM', 'embargo'),
  ];
  const linked = {
    collect: {
      inf: [database('collect'), ...link, ...HIERARCHY],
      records: {
        1: [['L1', '7']],
        2: [['lb', '1']],
        3: [
          ['lb', '1'],
          ['L1', '8'],
        ],
      },
    },
    terms: {
      inf: [database('terms')],
      records: {
        7: [
          ['te', 'closed'],
          ['em', 'x'],
        ],
        8: [['te', 'open']],
      },
    },
  };
  t.strictSame(await read(t, linked, { exclude: ['embargo'] }).published(), [3]);

  const [partOf, hierarchy] = HIERARCHY;
  const collect = {
    inf: [
      database('collect'),
      field('EM', 'embargo'),
      partOf,
      dataset('archive', 1, 9),
      field('EM', 'embargo', { 86: 1 }),
      hierarchy,
    ],
    records: { 1: [['EM', 'x']], 2: [['lb', '1']], 11: [['lb', '1']] },
  };
  t.strictSame(await read(t, { collect }, { exclude: ['embargo'] }).published(), [11]);
});

t.test('a field that is closed to the public makes no address', async (t) => {
  const collect = {
    inf: [database('collect'), field('IN', 'object_number'), field('TI', 'title'), closed(FIELD_RIGHTS)],
    records: {
      1: [
        ['IN', 'A 1'],
        ['TI', 'Gift of Mrs Crake'],
      ],
    },
  };
  const { records } = read(t, { collect }, { summary: { naming: [], links: ['object_number', 'title'] } });
  t.equal((await records('rules'))[0].element.text, 'A 1');
});

t.test('a stored copy of a linked value goes when the original is emptied or restricted', async (t) => {
  const people = {
    inf: [database('people', { 8: 1, 10: 'RU' }), field('BA', 'name'), field('pw', 'web')],
    records: {
      1: [['BA', 'Renamed']],
      2: [
        ['BA', 'Secret'],
        ['RU', 'curators'],
      ],
    },
  };
  const linkedTo = (priref) => [
    ['L2', priref],
    ['VV', 'Copy'],
    ['wp', 'x'],
  ];
  const collect = {
    inf: [
      database('collect'),
      field('VV', 'creator', { 1: 'people', 2: 'BA', 7: 'L2' }),
      merged('wp', 'pw'),
      field('wp', 'web'),
    ],
    records: { 1: linkedTo('1'), 2: linkedTo('2'), 3: linkedTo('3') },
  };
  t.strictSame(
    (await read(t, { collect, people }).pages()).map((xml) => xml.match(/Renamed|Secret|Copy|<web>x/g)),
    [['Renamed'], null, ['Copy', '<web>x']],
    'where there is no original, the copy is all that is known',
  );
});
