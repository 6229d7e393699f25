import t from 'tap';
import { databaseXml, mapperXml, PUBLIC_URL, record, span } from '../support/files.js';
import { follow, SOURCES } from '../support/following.js';
import { startSite } from '../support/site.js';
import { entriesOf, locsOf } from '../support/sitemaps.js';

const RULE = '<Publish><Exclude field="closed"/></Publish>';
const ELSEWHERE = 'https://www.example.org';
const SET = '/sitemapper/collect/sitemap/1';
const link = (template, attributes = '') => `<RedirectUrl ${attributes}>${template}</RedirectUrl>`;
const OURS = RULE + link(`${PUBLIC_URL}/object/{object_number}`);
const THEIRS = RULE + link(`${ELSEWHERE}/object/{object_number}`);
const numbered = (...numbers) => Object.fromEntries(numbers.map((object_number, at) => [at + 1, { object_number }]));
const object = (priref, number, more = '') => record(priref, `<object_number>${number}</object_number>${more}`);
const pathsOf = (urls) => urls.map((url) => url.replace(/^https:\/\/[^/]+/, ''));

/** The status, or for a 301 the path that it leads to. */
async function answerAt(site, url) {
  const { statusCode, headers } = await site.get(url);
  return statusCode === 301 ? pathsOf([headers.location])[0] : statusCode;
}
const answersAt = (site, ...urls) => Promise.all(urls.map((url) => answerAt(site, url)));

for (const [name, start] of Object.entries(SOURCES)) {
  t.test(`with ${name}, our pages are at their object numbers, and earlier addresses lead to them`, async (t) => {
    const site = await follow(t, numbered('R 12/a', 'B', '', 'b', 'Secret 5'), OURS, start);
    const paths = async () => pathsOf(await site.urls());
    await site.edit({ 5: { closed: 'x' } });
    t.strictSame(await paths(), ['/object/R%2012%2Fa', '/object/B', '/details/collect/3', '/details/collect/4']);
    t.strictSame(await answersAt(site, ...(await paths())), [200, 200, 200, 200]);
    t.match((await site.get('/OBJECT/r%2012/A/?utm=1')).body, 'Object 1');
    t.strictSame(await answersAt(site, '/details/collect/2', '/object/Secret%205', '/object/C'), [
      '/object/B',
      404,
      404,
    ]);
    t.notMatch(site.storedBytes(), 'Secret');
    t.match(
      (await site.refresh()).warnings.join('\n'),
      /1 record with no object_number .* by number.*: 3\..*\n1 record with the same URL .*: 4\./,
    );
    t.match(site.explain(4), { reason: /because record 2 has the same URL/, url: `${PUBLIC_URL}/details/collect/4` });

    await site.edit({ 1: { object_number: 'A' }, 2: { object_number: 'C' } });
    t.strictSame(await paths(), ['/object/A', '/object/C', '/details/collect/3', '/object/b'], 'the rival moves up');
    t.strictSame(await answersAt(site, '/object/R%2012%2Fa', '/object/B', '/details/collect/4'), [
      '/object/A',
      200,
      '/object/b',
    ]);

    await site.edit({ 1: { object_number: 'b' } });
    t.strictSame((await paths()).slice(0, 1), ['/details/collect/1'], 'a lower number takes no address that is in use');
    await site.edit({ 1: { closed: 'x' }, 2: { object_number: 'b' }, 4: { object_number: 'C' } });
    t.strictSame(await paths(), ['/object/b', '/details/collect/3', '/object/C'], 'two records can swap');
    t.strictSame(await answersAt(site, '/object/A', '/object/R%2012%2Fa'), [404, 404]);
    t.strictSame((await site.refreshAt('2025-06-03T00:00:00Z')).events, []);
  });

  t.test(`with ${name}, a record without an address on another site is left out, by way of the gate`, async (t) => {
    const many = numbered('A', 'A', '', 'a', ...span(5, 120));
    const site = await follow(t, many, THEIRS, start);
    const urls = await site.urls();
    t.strictSame(
      pathsOf(urls),
      ['A', 'a', ...span(5, 120)].map((number) => `/object/${number}`),
    );
    t.match(site.explain(2).reason, 'is left out because record 1 has the same URL');
    t.match(site.explain(3).reason, 'is left out because it has no object_number');
    t.strictSame(await answersAt(site, '/details/collect/1', '/details/collect/2'), ['/object/A', 404]);

    await site.edit(numbered(...span(1, 120).map(() => '')), false);
    const { problems, warnings } = await site.edit({ 5: {} });
    t.match(
      [problems, warnings.join()],
      [[/^Holding/], /(No record has the field|records with no) object_number.* left out/],
    );
    t.strictSame(await site.urls(), urls);
    await site.edit(many, false);
    t.strictSame((await site.refreshAt('2025-06-03T00:00:00Z')).problems, []);

    await site.edit({ 1: null });
    t.strictSame([await site.urls(), await answerAt(site, '/details/collect/2')], [urls, '/object/A']);

    await site.edit({ 4: { object_number: 'A' } });
    await site.edit({ 4: { object_number: 'D' } }, false);
    await site.refreshAt('2025-06-05T00:00:00Z');
    t.equal(await answerAt(site, '/details/collect/4'), '/object/D', 'a mend without a date arrives too');
  });
}

t.test('each language has its own slug, and a record without one is listed by number in each', async (t) => {
  const titled = (priref, nl, en) =>
    record(priref, `<title><value lang="nl-NL">${nl}</value><value lang="en-GB">${en}</value></title>`, '2024-01-31');
  const site = await startSite(t, {
    top: `<PublicUrl>${PUBLIC_URL}/c&amp;d</PublicUrl>`,
    more: ['nl', 'en'].map((lang) => link(`${PUBLIC_URL}/c&d/${lang}/{0}-{title|slug}`, `lang="${lang}"`)).join(''),
    records: [titled(1, 'Één stoel', 'A chair'), record(2, ''), titled(3, 'Kan', '')],
  });
  const at = (path) => `${PUBLIC_URL}/c&d${path}`;
  const entries = entriesOf(await site.body(SET));
  t.strictSame(entries[1], {
    loc: at('/en/1-a-chair'),
    lastmod: '2024-01-31',
    alternates: { nl: at('/nl/1-een-stoel'), en: at('/en/1-a-chair'), 'x-default': at('/nl/1-een-stoel') },
  });
  const later = ['/details/collect/2', '/details/collect/2?lang=en', '/nl/3-kan', '/en/3-kan'].map(at);
  t.strictSame(locsOf(await site.body('/sitemapper/collect/sitemap/2')), later);
  for (const [place, { loc }] of entries.entries()) {
    const page = await site.body(loc);
    t.match(page, `<html lang="${place % 2 ? 'en' : 'nl'}"`);
    t.match(page, `rel="canonical" href="${loc.replace('&', '&amp;')}"`);
  }
  t.strictSame(await answersAt(site, at('/en/1-any-words'), at('/en/4-a-chair')), ['/c&d/en/1-a-chair', 404]);
  t.match(await site.body('/browse/collect'), `href="${at('/nl/1-een-stoel').replace('&', '&amp;')}"`);
});

t.test('an edit to one address changes one URL set, its page and its list', async (t) => {
  const records = span(1, 30).map((priref) => object(priref, `N${priref}`));
  const site = await startSite(t, { more: `${OURS}<PageSize>10</PageSize>`, records });
  const urls = [...[1, 11, 21].map((start) => `/sitemapper/collect/sitemap/${start}`), '/browse/collect'];
  const tags = () => Promise.all(urls.map(async (url) => (await site.get(url)).headers.etag));
  const before = await tags();
  await site.replaceRecords(records.with(14, object(15, 'M15')));
  t.strictSame(
    (await tags()).map((tag, at) => tag === before[at]),
    [true, false, true, false],
  );
});

t.test('a field at the root, or in the query, leaves the other addresses alone', async (t) => {
  const records = [object(1, 'A/1'), object(2, 'robots.txt'), object(3, 'browse/collect'), object(4, '7')];
  const files = { 'public/note.html': 'A note' };
  const root = await startSite(t, { more: link(`${PUBLIC_URL}/{object_number|path}`), records, files });
  t.strictSame(pathsOf(locsOf(await root.body(SET))), ['/A/1', '/details/collect/2', '/details/collect/3', '/7']);
  t.strictSame(await answersAt(root, '/A/1', '/note.html', '/sitemap.xml', '/', '/B'), [200, 200, 200, 200, 404]);
  t.strictSame(await answersAt(root, '/sitemap.xml.gz', '/sitemap-collect-1.xml.gz'), [200, 200]);
  t.match(await root.body('/robots.txt'), 'Sitemap:');

  const query = await startSite(t, { more: link(`${PUBLIC_URL}/?object={object_number}&amp;view=full`), records });
  t.match(await query.body('/?view=full&x=1&object=A/1'), 'rel="canonical" href="https://museum.example/?object=A%2F1');
  t.strictSame(await answersAt(query, '/?object=B&view=full', '/?x=1'), [404, 200]);
});

t.test('an object number is not taken for a record number', async (t) => {
  const records = [object(1, '2'), object(2, 'B')];
  const site = await startSite(t, { more: link(`${PUBLIC_URL}/details/collect/{object_number}`), records });
  t.strictSame(pathsOf(locsOf(await site.body(SET))), ['/details/collect/1', '/details/collect/B']);
  t.strictSame(await answersAt(site, '/details/collect/1', '/details/collect/2'), [200, '/details/collect/B']);
});

t.test('an edit to the deep link keeps the old addresses, and answers 503 until the source is read', async (t) => {
  const site = await startSite(t, {
    more: link(`${PUBLIC_URL}/Details/museum/{0}`),
    records: [object(1, 'A')],
    files: { 'public/a.css': '' },
  });
  async function edit(template, top, options) {
    site.write('mapper.xml', mapperXml([databaseXml(link(template))], top));
    await site.restart(options);
  }
  const exported = site.read('export.xml');
  site.remove('export.xml');
  await edit(`${PUBLIC_URL}/{object_number}`);
  t.strictSame(await answersAt(site, SET, '/A', '/Details/museum/1', '/a.css'), [503, 503, 503, 200]);
  site.write('export.xml', exported);
  await edit(`${PUBLIC_URL}/o/{object_number}`);
  t.strictSame(await answersAt(site, '/o/A', '/Details/museum/1'), [200, '/o/A']);
  await edit(`${PUBLIC_URL}/p/{object_number}`);
  t.strictSame(await answersAt(site, '/o/A', '/Details/museum/1'), ['/p/A', '/p/A']);

  site.remove('export.xml');
  await edit('https://new.example/p/{object_number}', '<PublicUrl>https://new.example</PublicUrl>');
  t.strictSame(locsOf(await site.body(SET)), ['https://new.example/p/A'], 'a new PublicUrl needs no source');
});

t.test('a misspelt field on another site is held, and its URL sets answer 503 and not an empty list', async (t) => {
  const site = await follow(t, numbered('A', 'B'), THEIRS);
  await site.configure(THEIRS.replace('object_number', 'objectnumber'));
  t.match((await site.refresh()).problems, [/Holding 2 records/]);
  t.equal(await site.status(SET), 503);
  await site.configure(THEIRS);
  t.strictSame([(await site.refresh()).problems, pathsOf(await site.urls())], [[], ['/object/A', '/object/B']]);
});

t.test('an address that passes from a held record to a new one is listed once', async (t) => {
  const site = await follow(t, numbered(...span(1, 120)), THEIRS);
  const urls = await site.urls();
  const gone = Object.fromEntries(span(1, 110).map((priref) => [priref, null]));
  t.match((await site.edit({ ...gone, 200: { object_number: 1 } })).problems, [/Holding/]);
  t.strictSame(await site.urls(), [...urls.slice(1), urls[0]]);
});

t.test('a field can hold the whole URL, for the sitemap or for the link to the catalogue', async (t) => {
  const pid = (priref, url) => object(priref, `A/${priref}`, `<PID><PID_work_URL>${url}</PID_work_URL></PID>`);
  const records = [pid(1, `${ELSEWHERE}/w?id=1&amp;t='x'`), pid(2, 'https://hdl.example/2'), record(3)];
  const listing = await startSite(t, { more: link('{PID_work_URL}', `origin="${ELSEWHERE}/"`), records });
  t.strictSame(locsOf(await listing.body(SET)), [`${ELSEWHERE}/w?id=1&t=%27x%27`]);

  for (const [setting, first] of [
    [`<CatalogueUrl origin="${ELSEWHERE}">{PID_work_URL}</CatalogueUrl>`, '/w?id=1&amp;t=%27x%27'],
    [`<CatalogueUrl>${ELSEWHERE}/o/{object_number}</CatalogueUrl>`, '/o/A%2F1'],
  ]) {
    const site = await startSite(t, { more: setting, records });
    t.match(await site.body('/details/collect/1'), `href="${ELSEWHERE}${first}"`);
    t.notMatch(await site.body('/details/collect/3'), 'View in the catalogue');
  }
});
