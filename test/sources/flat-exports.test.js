import { utimesSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import t from 'tap';
import { formatLastmod } from '#dist/domain/dates.js';
import { makeCatalogue } from '../support/catalogue.js';
import { writeSettled } from '../support/export-stand-in.js';
import { exportXml, span } from '../support/files.js';
import { database, field, writeInf } from '../support/inf-writer.js';

const INF = writeInf([
  database('collect'),
  { code: 12, values: { 3: 'VV', 19: 'creator', 46: 'Production' } },
  { code: 20, values: { 1: 'maker' } },
  { code: 12, values: { 3: 'VR', 19: 'creator.role', 46: 'Production' } },
  { code: 12, values: { 3: 'wp', 19: 'publish_to_web' } },
]);

async function load(t, name, content, { attributes = '', more = '' } = {}) {
  const catalogue = makeCatalogue(t, '', { 'collect.inf': INF });
  catalogue.connect(`<Source type="file" path="${name}" ${attributes}/>${more}`);
  writeSettled(catalogue, name, content);
  const report = await catalogue.refresh();
  const fieldsOf = (priref) =>
    catalogue.inspect((reader) => reader.xml(priref)).replace(/^<record[^>]*>|<\/record>$/g, '');
  return { ...catalogue, ...report, fieldsOf };
}

t.test('a tagged file is read as real ones are written', async (t) => {
  const rtf = String.raw`{\rtf1\ansi{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset186 Arial;}}\f0 Caf\'e9 \u7716?a\f1\'e2\par}`;
  const dat = `\ufeff%0 7\r\nTI One & <two>\r\n   three\r\n\r\n1l 5\r\nVV A\r\nVV\r\nBE ${rtf}\r\n**\r\nTI no number\r\n**\r\n%0 0\r\n**\r\n%0 8\r\ndi 2016-06-10\r\ndm 2019-11-29\r\ndm 2019-10-31\r\ntm 10:35:38\r\ntm 15:05:23\r\n`;
  const { fieldsOf, warnings, lastmods } = await load(t, 'export.txt', dat, { more: '<TimeZone>UTC</TimeZone>' });
  t.equal(
    fieldsOf(7),
    '<title>One &amp; &lt;two&gt;\nthree</title><_1l>5</_1l><creator>A</creator><description>Café Ḥaā</description><creator></creator>',
  );
  t.equal(formatLastmod(lastmods()[1]), '2019-11-29T10:35:38Z');
  t.match(warnings, [/^2 records without a record number/]);
});

t.test('names and groups come from the .inf, and a rule may use a name or a tag', async (t) => {
  const dat = '%0 1\nVV A\nVV B\nVR\nVR painter\nwp x\n**\n%0 2\nWP x\n**\n';
  const rule = (field) => `<Publish><Require field="${field}"/></Publish>`;
  const named = await load(t, 'a.dat.gz', gzipSync(dat), {
    more: `<Location>collect</Location>${rule('publish_to_web')}`,
  });
  t.strictSame(named.listed(), [1]);
  t.match(named.fieldsOf(1), '<Production><creator>B</creator><creator.role>painter</creator.role></Production>');
  t.strictSame((await load(t, 'a.dat', dat, { more: `<Location>collect</Location>${rule('wp')}` })).listed(), [1]);
  t.strictSame((await load(t, 'a.dat', dat, { more: rule('wp') })).listed(), [1]);
  t.match((await load(t, 'a.dat', dat, { more: '<Publish><Exclude field="embargo"/></Publish>' })).problems, [
    /tag of embargo is not known.*<Location>/,
  ]);
});

const CSV_FIELDS = '<title>Café; &quot;één&quot;,\ntwee</title><creator>A</creator><creator>B</creator>';
const csv = (separator, heading = 'priref') =>
  [
    ['titel', heading, 'vervaardiger'],
    ['"Café; ""één"",\ntwee"', '%0 7', 'A$B'],
  ]
    .map((row) => `${row.join(separator)}\r\n`)
    .join('');

t.test('CSV is read with any separator, encoding and heading for the number', async (t) => {
  const files = {
    semicolons: `\ufeff${csv(';', 'Recordnr.')}`,
    commas: iconv.encode(csv(',', 'Record number'), 'windows-1252'),
    "Excel's Unicode text": iconv.encode(csv('\t', 'collect.%0'), 'utf-16le', { addBOM: true }),
    'rows above and below': `sep=|\r\nExport of 3 May||\r\n\r\n${csv('|')}||\r\n`,
  };
  for (const [name, content] of Object.entries(files)) {
    const { fieldsOf, warnings } = await load(t, 'a.csv', content);
    t.strictSame([fieldsOf(7), warnings], [CSV_FIELDS, []], name);
  }
  const named = await load(t, 'a.csv', iconv.encode(csv(';', 'ID').replace('$', '~'), 'cp850'), {
    attributes: 'number="id" occurrences="~" encoding="cp850"',
  });
  t.equal(named.fieldsOf(7), CSV_FIELDS);
});

t.test('CSV headings are known from the .inf, and a rule may use one as it is written', async (t) => {
  const more =
    '<Location>collect</Location><Publish><Require field="maker" equals="b"/><Exclude field="not_online"/></Publish>';
  const { listed, fieldsOf } = await load(t, 'a.csv', 'priref;Maker;Not online\n1;A$B;\n2;A;\n3;B;x\n', { more });
  t.strictSame(listed(), [1]);
  t.match(fieldsOf(1), '<Production><creator>B</creator></Production>');
});

t.test('a row without a number, or with a cell too many, is reported', async (t) => {
  const { listed, warnings } = await load(t, 'a.csv', 'priref;title\n1;a\n;b\n1.11E+09;c\n4;d;e\n5\n');
  t.strictSame(listed(), [1, 5]);
  t.match(warnings, [/^2 records without a record number/, /^1 record cannot be read.*: 4\./]);
});

t.test('what cannot be used is refused with the cause', async (t) => {
  const cases = [
    [
      'a.csv',
      'objectnummer;titel\nV1;Lamp\n',
      /no column of record numbers; its headings are objectnummer, titel\..*<Source number=/,
    ],
    ['a.csv', 'priref;title\n;Lamp\n', /No record in .* has a record number/],
    ['a.csv', 'priref;title\n1;"Lamp\n', /not a whole CSV file: a quote is not closed/],
    ['a.csv', 'priref;title;web\n1;La', /ends in the middle of a row/],
    ['a.csv', 'PK\x03\x04', /Excel workbook/],
    ['a.dat', 'TI Lamp\n**\n', /No record in .* has a record number/],
    ['a.dat', '%0 1\n%0 2\n', /line 2 begins a record/],
    ['a.dat', '%0 1\nrunning text\n', /line 2 is neither/],
  ];
  for (const [name, content, message] of cases) t.match((await load(t, name, content)).problems, [message]);
  const lacking = await load(t, 'a.csv', 'priref;title\n1;Lamp\n', {
    more: '<Publish><Exclude field="embargo"/></Publish>',
  });
  t.match(lacking.problems, [/no column for embargo, so the rule or link that names it cannot work/]);
});

t.test('a flat file that is still growing is not taken for a whole one', async (t) => {
  const catalogue = await load(t, 'a.csv', 'priref\n1\n2\n');
  catalogue.write('a.csv', 'priref\n1\n');
  // Dated ahead, so that it still looks just written however late the refresh gets to it.
  const soon = Date.now() / 1000 + 3600;
  utimesSync(catalogue.at('a.csv'), soon, soon);
  const onProgress = () => setTimeout(() => catalogue.write('a.csv', 'priref\n1\n2\n3\n'), 100);
  t.match((await catalogue.refresh({ onProgress })).problems, [/changed while it was read/]);
  t.strictSame(catalogue.listed(), [1, 2]);
});

t.test('an export that is older than usual gets a warning', async (t) => {
  const catalogue = makeCatalogue(t);
  const wait = (days) => {
    catalogue.clock.now += days * 86_400_000;
    return catalogue.refresh();
  };
  function replace() {
    catalogue.write('export.xml', exportXml([1]));
    utimesSync(catalogue.at('export.xml'), catalogue.clock.now / 1000, catalogue.clock.now / 1000);
  }
  for (const days of [7, 7, 7, 13]) {
    replace();
    t.strictSame((await wait(days)).warnings, []);
  }
  t.match((await wait(2)).warnings, [/not been replaced for 15 days/]);
  catalogue.connect('<Source type="file" path="export.xml" maxAge="0"/>');
  t.strictSame((await wait(999)).warnings, []);
});

t.test("a spreadsheet's numbers are read, and its dates where they cannot be mistaken", async (t) => {
  const { listed, lastmods, warnings } = await load(
    t,
    'a.csv',
    'priref;edit.date\n7.0;2020/01/02\n1,500;01/02/2020\n2\u00a0500;\n',
  );
  t.strictSame(listed(), [7, 1500, 2500]);
  t.strictSame(
    lastmods().map((lastmod) => lastmod && formatLastmod(lastmod)),
    ['2020-01-02', null, null],
  );
  t.match(warnings, [/^1 record had a modification date that/]);
});

t.test('a number with an exponent is read only if it cannot have been rounded', async (t) => {
  const { listed, warnings } = await load(t, 'a.csv', 'priref;title\n7E+00;a\n1,2030E+03;b\n1.23457E+06;c\n1.25e1;d\n');
  t.strictSame(listed(), [7, 1203]);
  t.match(warnings, [/2 records without a record number/]);
});

t.test('a file may always end open, but one that begins to is taken for half-written', async (t) => {
  const catalogue = await load(t, 'a.dat', '%0 1\n**\n%0 2\nTI Lamp');
  const replace = (text, options) => writeSettled(catalogue, 'a.dat', text) ?? catalogue.refresh(options);
  t.strictSame(catalogue.listed(), [1, 2]);
  t.strictSame((await replace('%0 1\n**\n%0 3\n**\n')).problems, []);
  t.match((await replace('%0 1\n')).problems, [/may be half-written.*--accept/]);
  t.strictSame(catalogue.listed(), [1, 3]);
  await catalogue.refresh({ accept: true });
  t.strictSame(catalogue.listed(), [1]);
});

t.test('a row that is cut short before an Exclude column is not published', async (t) => {
  const more = '<Publish><Exclude field="embargo"/></Publish>';
  const { listed } = await load(t, 'a.csv', 'priref;title;embargo\n1;Open;\n2;Secret\nletter;x\n', { more });
  t.strictSame(listed(), [1]);
});

t.test(
  'a stray quote that takes in other rows is refused by its line, and true cells of several lines load',
  async (t) => {
    const more = '<Publish><Require field="web"/></Publish>';
    const beforeNumber = 'title;priref;web\n"Untitled;1;\nRecord 12";3;x\n';
    t.match((await load(t, 'a.csv', beforeNumber, { more })).problems, [/has a quote on line 2/]);
    for (const end of ['\n', '\r\n']) {
      const csvOf = (...rows) => ['priref;title;web', '8;"Two', 'lines";x', '', ...rows, ''].join(end);
      for (const rows of [
        ['1;"Untitled;x', '2;Private letter;', '3;Record 12";x'],
        ['1;"Untitled', '3;Record 12";x'],
        ['1;"Untitled;x', '2;"Private; letter";x'],
      ])
        t.match((await load(t, 'a.csv', csvOf(...rows), { more })).problems, [/has a quote on line 5 that runs on/]);
      const { fieldsOf } = await load(t, 'a.csv', csvOf('1;"Restored:', '1920;frame', '1950;a;b;c', '""end"" ";x'), {
        more,
      });
      t.match(fieldsOf(1), /^<title>Restored:\s+1920;frame\s+1950;a;b;c\s+&quot;end&quot;<\/title>/);
    }
  },
);

t.test(
  'swallowed rows are told also if they are short or hold a quoted delimiter, and prose is not taken for a row',
  async (t) => {
    for (const rows of [
      'priref;web;title;description\n1;x;"Untitled\n2;;Private letter\n3;x;Record 12"\n',
      'priref;title;description;web\n1;"Private letter;secret;\n2;Disc 12";"a; b";x\n',
      'priref; title; web\n1; "Untitled; x\n2; Private letter;\n3; Record 12"; x\n',
    ])
      t.match((await load(t, 'a.csv', rows)).problems, [/has a quote on line 2/]);
    for (const mark of [';', ',']) {
      const rows = 'priref;title;description;web\n1;Jug;"Provenance:\n1921; Christies; London";x\n';
      t.strictSame((await load(t, 'a.csv', rows.replaceAll(';', mark))).listed(), [1]);
    }
  },
);

t.test('a delimiter too many or too few does not move a value out from under its Exclude', async (t) => {
  const more = '<Publish><Exclude field="embargo"/></Publish>';
  for (const end of ['', ';']) {
    const rows = [
      ...[1, 2, 3].map((priref) => `${priref};Jug;;;${end}`),
      `4;Private; letter;;yes;${end}`,
      '5;Private letter;yes;',
    ];
    const { listed, warnings } = await load(
      t,
      'a.csv',
      `priref;title;description;embargo;notes\n${rows.join('\n')}\n`,
      { more },
    );
    t.strictSame(listed(), [1, 2, 3]);
    t.match(warnings.at(-1), /2 records cannot be read/);
  }
});

t.test("the order of day and month is settled by the file's own dates, or said to be open", async (t) => {
  for (const [dates, expected, leftOut] of [
    [['01/02/2020', '13/02/2020', '00/00/0000'], ['2020-02-01', '2020-02-13', null], 1],
    [
      ['1/2/20 2:05 PM', '1/13/20 12:05:09 AM'],
      ['2020-01-02T14:05:00Z', '2020-01-13T00:05:09Z'],
    ],
    [
      ['01.02.2020$31.12.2019', '2020-1-2 9:05'],
      ['2020-02-01', '2020-01-02T09:05:00Z'],
    ],
    [
      ['01-02-20', '31-12-99'],
      ['2020-02-01', '1999-12-31'],
    ],
    [['2 Jan 2020', 'January 3, 2020', '01/02/2020'], ['2020-01-02', '2020-01-03', null], 1],
    [['01/02/2020', '03/03/2020', '2019-01-01$04/05/2020'], [null, '2020-03-03', null], 2],
    [['01/02/2020', '13/02/2020', '02/14/2020'], [null, '2020-02-13', '2020-02-14'], 1],
    [['13/02/20'], [null], 1],
  ]) {
    const rows = dates.map((date, at) => `${at + 1};${date}\n`).join('');
    const { lastmods, warnings } = await load(t, 'a.csv', `priref;edit.date\n${rows}`, {
      more: '<TimeZone>UTC</TimeZone>',
    });
    t.strictSame(
      lastmods().map((lastmod) => lastmod && formatLastmod(lastmod)),
      expected,
      dates.join(' '),
    );
    t.strictSame(
      warnings.map((warning) => Number(/^(\d) .* do not settle whether the day or the month/.exec(warning)?.[1])),
      leftOut ? [leftOut] : [],
    );
  }
});

t.test('a date at the end of a long file settles those before it, in any date field', async (t) => {
  const early = span(1, 2500).map((priref) => `%0 ${priref}\ndm 01/02/2020\n**\n`);
  const { lastmods, problems } = await load(t, 'a.dat', `${early.join('')}%0 9999\ndi 01/31/2020\ndm 2020-01-02\n**\n`);
  t.strictSame([problems, lastmods().length, [...new Set(lastmods().map(formatLastmod))]], [[], 2501, ['2020-01-02']]);
});

t.test('columns with the same heading are occurrences of one field', async (t) => {
  const images = '<Images field="image" url="https://i.example/{0}"><Require field="ok"/></Images>';
  const csv = `priref;object_number;web;part_of;part_of;image;ok;image;ok
1;A;x;;;private.jpg;;1.jpg;x
2;B;;;;;;;
3;C;x;A;B;;;;
4;D;x;;A;2.jpg;x;3.jpg;x
5;E;x;;;4.jpg$private.jpg;x;5.jpg;x
`;
  const { listed, inspect } = await load(t, 'a.csv', csv, {
    more: `<Publish><Require field="web"/><RequireParent/></Publish>${images}`,
  });
  t.strictSame(listed(), [1, 4, 5]);
  t.strictSame(
    inspect((reader) => reader.listed.imagesBetween(1, 5)),
    [
      [1, '1.jpg'],
      [4, '2.jpg 3.jpg'],
    ],
  );
});

t.test("a parent's number may be written as the record's own", async (t) => {
  const csv = 'priref;part_of.lref\n1200.0;\n1201.0;1200.0\n1202.0;1,200\n1203.0;9.0\n';
  const { listed } = await load(t, 'a.csv', csv, { more: '<Publish><RequireParent/></Publish>' });
  t.strictSame(listed(), [1200, 1201, 1202]);
});

t.test("in a tagged file, a link's number counts without its term", async (t) => {
  const links = [
    field('bt', 'part_of', { 1: '=', 2: 'IN', 7: 'lb' }),
    field('AC', 'access', { 1: 'terms', 2: 'te', 7: 'L1' }),
  ];
  const catalogue = makeCatalogue(t, '', { 'collect.inf': writeInf([database('collect'), ...links]) });
  catalogue.connect(`<Location>collect</Location><Source type="file" path="a.dat"/>
    <Publish><Exclude field="access"/><RequireParent/></Publish>`);
  writeSettled(catalogue, 'a.dat', '%0 1\n**\n%0 2\nL1 7\n**\n%0 3\nlb 2\n**\n%0 4\nlb 1\n**\n');
  await catalogue.refresh();
  t.strictSame(catalogue.listed(), [1, 4]);
});

t.test('a spare column for a second picture leaves the first its flag', async (t) => {
  const more = '<Images field="image" url="https://i.example/{0}"><Require field="web"/></Images>';
  const { inspect } = await load(t, 'a.csv', 'priref;image;image;web\n1;1.jpg;;x\n2;2.jpg;3.jpg;x\n', { more });
  t.strictSame(
    inspect(({ listed }) => listed.imagesBetween(1, 2)),
    [[1, '1.jpg']],
  );
});
