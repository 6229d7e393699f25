import t from 'tap';
import { makeCatalogue } from '../support/catalogue.js';
import { record } from '../support/files.js';
import { follow, SOURCES } from '../support/following.js';

const ZONE = '<TimeZone>Europe/Amsterdam</TimeZone>';
const EMBARGO = `${ZONE}<Publish><Exclude field="closed_until" notBefore="today"/></Publish>`;

/** The values, of those given, with which a record is public on 1 June 2025. Several are a record's occurrences. */
async function passing(t, rule, values) {
  const catalogue = makeCatalogue(t, `${ZONE}<Publish>${rule}</Publish>`);
  const fieldsOf = (value) => [value].flat().map((each) => `<f>${each}</f>`);
  await catalogue.load(values.map((value, at) => record(at + 1, fieldsOf(value).join(''))));
  return catalogue.listed().map((priref) => values[priref - 1]);
}

t.test('a rule holds for any of several values, or for a prefix, in any case', async (t) => {
  const values = ['OPEN', 'open ', 'Partly open', 'CLOSED', 'CLOSED-DPA', 'Restricted', ''];
  const listed = '<Value>open</Value><Value> restricted </Value>';
  t.strictSame(await passing(t, `<Require field="f">${listed}</Require>`, values), ['OPEN', 'open ', 'Restricted']);
  t.strictSame(await passing(t, `<Exclude field="f" equals="closed">${listed}</Exclude>`, values), [
    'Partly open',
    'CLOSED-DPA',
    '',
  ]);
  t.strictSame(await passing(t, '<Require field="f" startsWith="closed"/>', values), ['CLOSED', 'CLOSED-DPA']);
  t.strictSame(await passing(t, '<Exclude field="f" startsWith="OP"/>', values), values.slice(2));
});

t.test('a partial date is taken at the end that withholds, and an unreadable one withholds', async (t) => {
  const unreadable = [
    'soon',
    '0000',
    '25',
    '1/31/24',
    'Maybe 1900',
    '2025-02-30',
    '100',
    '1925-26',
    'ca. 1900',
    '1900-01-01 00:00 - 2090-01-01',
  ];
  const lapsed = [
    '2025-05-31',
    '2025-05',
    '2024',
    '2024-00-00',
    '2025/5/31',
    '31-05-2025',
    '5/1/2025',
    '31-May-2025',
    'May 2025',
    '-500',
    '',
  ];
  const closed = [
    '2025-06-01',
    '2025-06-01T00:00:00',
    '2025-06',
    '2025',
    '1/7/2025',
    '1 June 2025',
    'Jun 2025',
    ['1900', '2030'],
  ];
  t.strictSame(
    await passing(t, '<Exclude field="f" notBefore="today"/>', [...lapsed, ...closed, ...unreadable]),
    lapsed,
  );

  const old = ['1955-05-31', '1955-05', '1954', '0850', ['1900', '1901']];
  const young = ['1955-06-01', '1955', '', ['1900', '1990'], ['1900', 'later']];
  t.strictSame(await passing(t, '<Require field="f" before="70 Years ago"/>', [...old, ...young, ...unreadable]), old);

  const years = ['1924-12-31', '1925', '1925-05-31', '1925-06-01'];
  t.strictSame(await passing(t, '<Require field="f" before="1925"/>', years), ['1924-12-31']);
  t.strictSame(await passing(t, '<Require field="f" notBefore="1925" before="1925-06-01"/>', years), ['1925-05-31']);
  t.strictSame(await passing(t, '<Exclude field="f" notBefore="today" before="2000"/>', years), years, 'overtaken');
});

t.test('a misspelt value among several, and values that are no dates, are named', async (t) => {
  const rules = `<Exclude field="access"><Value>CLOSED</Value><Value>RESTRICTD</Value></Exclude>
    <Exclude field="until" notBefore="today"/>`;
  const records = { 1: { access: 'CLOSED' }, 2: { access: 'RESTRICTED', until: '2001' }, 3: { until: 'for ever' } };
  const site = await follow(t, records, `${ZONE}<Publish>${rules}</Publish>`);
  t.match(site.firstReport.warnings, [
    /1 record whose until is no date is withheld: 3\. .* Such values are "for ever"\./,
    /equals="RESTRICTD"\/> matches nothing.* "CLOSED", "RESTRICTED"/,
  ]);
  t.match(site.explain(1).reason, 'its access is "CLOSED", which an Exclude rule forbids');
  t.match(site.explain(3).reason, 'the field is no date that can be read');
  t.notMatch((await site.edit({ 3: { until: '2030' } })).warnings.join(), 'no date');
  t.match(site.explain(3).reason, 'its until is today or later');
});

for (const [name, start] of Object.entries(SOURCES)) {
  t.test(`with ${name}, records and pictures open and close at midnight by themselves`, async (t) => {
    const records = {
      1: { closed_until: '2025-06-01', note: 'Sealed letter' },
      2: { closed_until: '2025-06-02' },
      3: { loan_ends: '2025-06-01' },
      4: { image: '4.jpg', rights_end: '1955-06-01' },
      5: { image: '5.jpg', rights_end: '1900' },
    };
    const site = await follow(
      t,
      records,
      `${EMBARGO.replace('</Publish>', '<Exclude field="loan_ends" before="today"/></Publish>')}
      <Images field="image" url="https://i.example/{0}"><Require field="rights_end" before="70 years ago"/></Images>`,
      start,
    );
    const pictures = async () => (await site.entries()).flatMap(({ images = [] }) => images);

    await site.refreshAt('2025-06-01T23:59:00+02:00');
    t.strictSame([await site.listed(), await pictures()], [[3, 4, 5], ['https://i.example/5.jpg']]);
    t.notMatch(site.storedBytes(), 'Sealed');

    const { events, problems } = await site.refreshAt('2025-06-02T00:00:30+02:00');
    t.strictSame([events, problems], [['0 records added, 1 released, 1 removed.'], []]);
    t.strictSame(await site.listed(), [1, 4, 5]);
    t.strictSame(await pictures(), ['https://i.example/4.jpg', 'https://i.example/5.jpg']);
    t.match((await site.get('/details/collect/1')).body, 'Sealed letter');
    t.equal(await site.status('/details/collect/3'), 404);
    t.strictSame((await site.refresh()).events, []);
  });

  t.test(`with ${name}, a clock that leaps opens nothing until it is accepted`, async (t) => {
    const site = await follow(t, { 1: {}, 2: { closed_until: '2026-01-01' } }, EMBARGO, start);
    const { problems } = await site.refreshAt('2026-06-01T12:00:00Z', { accept: true });
    t.match(problems, [/leapt to 2026-06-01, so .* go by 2025-06-01\..*refresh collect --accept --hold 20260601$/]);
    await site.edit({ 3: { closed_until: '2025-12' } });
    t.strictSame(await site.listed(), [1]);

    t.strictSame((await site.refresh({ accept: '20260601' })).problems, []);
    t.strictSame(await site.listed(), [1, 2, 3]);
    await site.refreshAt('2025-12-31T12:00:00Z');
    t.strictSame(await site.listed(), [1], 'and one that goes back closes them again');
  });
}
