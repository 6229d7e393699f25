import t from 'tap';
import { parseXmlResponse } from '#dist/axiell/xml-records.js';
import { deriveDeepLink } from '#dist/commands/init/record-url.js';
import { fieldsXml } from '../support/collection.js';
import { exportXml, record } from '../support/files.js';

const SITE = 'https://a.example:8443';

const recordsOf = (rows) =>
  parseXmlResponse(exportXml(rows.map(([priref, fields]) => record(priref, fieldsXml(fields))))).records.map(
    (each) => ({ ...each, language: 'en' }),
  );

const RECORDS = recordsOf(
  [
    [2, 'SK-A-12', 'Object'],
    [7, '1999/12', 'Jug'],
    [12, 'B 4 (a)', 'Lamp'],
    [123, 'C/1 b', 'Één stoel, eiken'],
    [500, '600', 'Plate'],
    [600, '4711', 'Bowl'],
  ].map(([priref, number, title]) => [
    priref,
    {
      object_number: number,
      title,
      'dimension.value': priref + 1,
      collection: 'Museum',
      type: priref > 100 ? 'Chairs' : 'Other',
    },
  ]),
);

/** With `sampled`, only that many were read, and the others have to be asked for by number. */
function derive(pasted, records = RECORDS, sampled = undefined) {
  return deriveDeepLink(pasted.startsWith('/') ? SITE + pasted : pasted, {
    sample: records.slice(0, sampled),
    isSearchedWhole: sampled === undefined,
    search: (numbers) => records.filter(({ priref }) => sampled === undefined || numbers.includes(priref)),
  });
}

t.test('the deep link is derived from the URL of one record', async (t) => {
  for (const [pasted, expected] of [
    ['/ais6/Details/collect/123', '/ais6/Details/collect/{0}'],
    ['/object/123/?size=2&token=SECRET#top', '/object/{0}/?size=2'],
    [
      '/dispatcher.aspx?action=detail&priref=600&page=7&utm_source=x',
      '/dispatcher.aspx?action=detail&priref={0}&page=7',
    ],
    ['/(S(abc123))/item/123.html', '/item/{0}.html'],
    ['/object/7/view/2', '/object/{0}/view/2'],
    ['/object/view/7', '/object/view/{0}'],
    ['/o-{0}', '/o-{0}'],
    ['/o/%7Bobject_number%7Cpath%7D', '/o/{object_number|path}'],
    ['/object/1999%2f12', '/object/{object_number}'],
    ['/object/1999/12', '/object/{object_number|path}'],
    ['/work/sk-a-12', '/work/{object_number|slug}'],
    ['/search?nr=B+4+%28a%29', '/search?nr={object_number}'],
    ['/museum/123-een-stoel-eiken', '/museum/{0}-{title|slug}'],
    ['/123/chairs/een-stoel-eiken', '/{0}/{type|slug}/{title|slug}'],
    ['/werk/een-stoel-eiken', '/werk/{title|slug}'],
  ])
    t.equal((await derive(pasted)).template, SITE + expected);
});

t.test('what the records leave open is not guessed', async (t) => {
  for (const [pasted, message] of [
    ['/object/600', /more than one way.*\{object_number\} or .*\/object\/\{0\}/],
    ['/object/sk-a-12', /more than one way.*\/object\/\{object_number\|slug\} or .*\/\{title\|slug\}\//],
    [
      '/work/SK-A-12',
      /more than one way\. Paste that of record 7, to show how the site writes the slash .*\{object_number\} or .*\{object_number\|path\}$/,
    ],
    ['/7/object/123', /more than one way/],
    ['/object/99', /not made of a record's number or fields.*\{0\}.*\{object_number\}/],
    ['/object/124', /not made of/],
    ['/object/XY-12', /not made of/],
    ['/object/123/an-older-title', /not made of/],
    ['/#/object/12', /follows the #/],
    ['a.example/{0}', /whole address/],
  ])
    await t.rejects(derive(pasted), message, pasted);
});

t.test('of a source that was read in part, a field whose values look alike counts too', async (t) => {
  t.match(await derive('/object/123', RECORDS, 3), { template: `${SITE}/object/{0}`, record: { priref: 123 } });
  await t.rejects(derive('/object/600', RECORDS, 5), /more than one way/);
  await t.rejects(derive('/object/123', RECORDS, 5), /more than one way/);
  await t.rejects(
    derive('/object/2001/123', RECORDS, 3),
    /fits no record.*record 2,.*\/object\/\{object_number\|path\}$/,
  );
  await t.rejects(derive('/object/123', []), /No record could be read/);
  t.equal((await derive('/details/collect/9', [])).template, `${SITE}/details/collect/{0}`);
});

t.test('a field with the whole URL is used, unless a template gives the same', async (t) => {
  const withUrls = (...paths) => recordsOf(paths.map((path, at) => [at + 1, { PID_work_URL: path && SITE + path }]));
  const whole = { template: '{PID_work_URL}', origin: SITE };
  t.hasStrict(await derive('/o/1', withUrls('/o/1', '/p/jug', '')), whole);
  t.hasStrict(await derive('{PID_work_URL}', withUrls('/o/1')), whole);
  t.hasStrict(await derive('/o/1', withUrls('/o/1', '/o/2', '')), { template: `${SITE}/o/{0}`, origin: undefined });
  await t.rejects(derive('{url}'), /No record that was read has a URL in url/);
});
