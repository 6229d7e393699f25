import t from 'tap';
import { parseInf } from '#dist/axiell/inf.js';
import { FIELD, LAYOUTS } from '#dist/axiell/inf-layouts.js';
import { FormatError } from '#dist/platform/errors.js';
import { database, dataset, writeInf } from '../support/inf-writer.js';

const DATASETS = [dataset('intern', 1, 999), dataset('extérn', 1000, 10_999)];
const RANGES = [
  { name: 'intern', lower: 1, upper: 999 },
  { name: 'extérn', lower: 1000, upper: 10_999 },
];
const field = (values, count) => ({ code: FIELD, values, count });

t.test('reads bytes that were spelled out without our table', async (t) => {
  const bytes = Buffer.from(
    '41444c323000f27f 0a00 0100 6f626a00 0d00 0300 c96500 05000000 ffffff7f'.replaceAll(' ', ''),
    'hex',
  );
  t.hasStrict(parseInf(bytes), { name: 'obj', datasets: [{ name: 'Ée', lower: 5, upper: 2_147_483_647 }] });
});

for (const encoding of ['utf-8', 'windows-1252', 'cp850']) {
  t.test(`finds the datasets behind every kind of object, of every length, in ${encoding}`, async (t) => {
    const others = [...LAYOUTS]
      .filter(([code]) => code !== 10 && code !== 13)
      .flatMap(([code, { highest }]) => Array.from({ length: highest + 1 }, (_, count) => ({ code, count })));
    const inf = parseInf(writeInf([database('collect'), ...others, ...DATASETS], encoding));
    t.strictSame(inf.datasets, RANGES);
    t.equal(inf.stoppedBy, undefined);
  });
}

t.test('reads the connection and the rights', async (t) => {
  const values = {
    8: 1,
    9: 3,
    10: 'RU',
    19: 2,
    25: 'museum',
    29: 'reader',
    30: 'secret',
    33: 1,
    34: 'RR',
    35: 'RO',
    36: 'sql\\adlib',
  };
  const { connection, rights } = parseInf(writeInf([database('collect', values)]));
  t.strictSame(connection, {
    storage: 'sqlserver',
    server: 'sql\\adlib',
    database: 'museum',
    user: 'reader',
    password: 'secret',
  });
  t.strictSame(rights, {
    isOn: true,
    kind: 'per-record',
    defaultAccess: 'none',
    usersTag: 'RU',
    rightsTag: 'RR',
    ownerTag: 'RO',
  });
});

t.test("reads fields with their children, and keeps a dataset's overrides apart", async (t) => {
  const { fields } = parseInf(
    writeInf([
      database('collect'),
      field({ 1: '../data+people', 2: 'BA', 3: 'VV', 7: 'L1', 19: 'creator', 46: 'Production', 60: 0, 69: 1 }),
      { code: 14, values: { 1: 'VB', 2: 'bd' } },
      { code: 20, values: { 1: 'vervaardiger' } },
      field({ 3: 'ST', 19: 'status', 21: 13, 60: 1 }),
      { code: 30, values: { 1: 'OK' } },
      { code: 31, values: { 1: 'checked' } },
      ...DATASETS,
      field({ 3: 'ST', 19: 'override' }),
    ]),
  );
  const link = {
    location: '../data+people',
    lookupTag: 'BA',
    referenceTag: 'L1',
    isIndexed: false,
    merges: [{ destinationTag: 'VB', sourceTag: 'bd' }],
  };
  t.strictSame(fields, [
    {
      tag: 'VV',
      name: 'creator',
      translatedNames: ['vervaardiger'],
      group: 'Production',
      isRepeatable: true,
      isMultilingual: true,
      isEnumeration: false,
      isInheritable: false,
      overrides: [],
      options: [],
      link,
    },
    {
      tag: 'ST',
      name: 'status',
      translatedNames: [],
      group: '',
      isRepeatable: false,
      isMultilingual: false,
      isEnumeration: true,
      isInheritable: false,
      overrides: [{ range: RANGES[1], isInheritable: false }],
      options: [{ code: 'OK', labels: ['checked'] }],
      link: undefined,
    },
  ]);
});

const NEWER = {
  'a longer database': [{ ...database('collect'), count: 47, extra: [1, 0] }, field({ 20: 13, 21: 13 }), ...DATASETS],
  'a longer field': [database('collect'), { ...field({ 3: 'TI' }, 117), extra: 'new\0\x01\0' }, ...DATASETS],
  'longer datasets': [database('collect'), ...DATASETS.map((each) => ({ ...each, count: 7, extra: [0, 0] }))],
  'an unknown object first': [database('collect'), { code: 99, count: 2, extra: 'a\0b\0' }, ...DATASETS],
  'an unknown object last': [
    database('collect'),
    ...DATASETS,
    { code: 51 },
    { code: 99, count: 1, extra: '\r\0\x03\0x\0\x01\0\0\0\x02\0\0\0' },
  ],
};
for (const [name, objects] of Object.entries(NEWER)) {
  t.test(`a file with ${name} yields its ranges, and says where reading stopped`, async (t) => {
    const inf = parseInf(writeInf(objects));
    t.strictSame(inf.datasets, RANGES);
    t.match(inf.stoppedBy, /offset \d+/);
  });
}

t.test('an unknown object with no dataset after it is not taken for a database without ranges', async (t) => {
  t.throws(() => parseInf(writeInf([database('collect'), { code: 99, count: 1 }])), /unknown type, 99; no dataset/);
});

t.test('a file cut inside an object gives the offset and never the password', async (t) => {
  const objects = [database('collect', { 30: 'hunter2' }), field({ 3: 'TI' }), ...DATASETS];
  const whole = writeInf(objects);
  const boundaries = objects.map((_, at) => writeInf(objects.slice(0, at + 1)).length);
  const wrong = [...whole.keys()]
    .filter((length) => !boundaries.includes(length))
    .filter((length) => {
      try {
        return parseInf(whole.subarray(0, length));
      } catch (error) {
        return (
          !(error instanceof FormatError) ||
          !error.message.includes(`offset ${length},`) ||
          error.message.includes('hunter')
        );
      }
    });
  t.strictSame(wrong, []);
});

t.test('foreign files and impossible ranges are refused', async (t) => {
  t.throws(
    () => parseInf(Buffer.from('[Version]\r\nSignature="$Windows NT$"')),
    /does not begin with ADL20 at offset 0/,
  );
  t.throws(() => parseInf(Buffer.from('ADL20\0\x01\x02\n\0')), /encoding number at offset 6/);
  t.throws(() => parseInf(writeInf([database('collect'), dataset('odd', 9, 1)])), /offset \d+ runs from 9 to 1/);
});

t.test('a copy whose end is still zeros is not taken for a newer file', async (t) => {
  const whole = writeInf([database('collect'), ...DATASETS, { code: 51, values: { 2: 'nl-NL' } }]);
  const from = whole.indexOf('intern');
  for (const written of [from - 4, from + 6, from + 15]) {
    t.throws(() => parseInf(Buffer.from(whole).fill(0, written)), /zeros at offset/);
  }
});
