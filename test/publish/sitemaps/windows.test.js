import t from 'tap';
import { databaseXml, exportXml, PUBLIC_URL, record, span } from '../../support/files.js';
import { startSite } from '../../support/site.js';
import { entriesOf, locsOf, numbersOf } from '../../support/sitemaps.js';

const INDEX = '/sitemapper/collect';
const set = (start) => `${INDEX}/sitemap/${start}`;
const TEN = '<PageSize>10</PageSize>';

t.test('a URL set lists from its start to the end of its window', async (t) => {
  const more = `${TEN}<Dataset lower="5" upper="99"/><Dataset lower="1000" upper="1999"/>`;
  const site = await startSite(t, { more, records: [2, 26, 30, 36, 1000, 5000] });
  t.strictSame(
    locsOf(await site.body(INDEX)),
    [5, 35, 1000].map((start) => PUBLIC_URL + set(start)),
  );
  for (const [start, numbers] of Object.entries({
    0: [26, 30],
    5: [26, 30],
    25: [26, 30],
    27: [30],
    35: [36],
    1000: [1000],
  })) {
    t.strictSame(numbersOf(await site.body(set(start))), numbers, `from ${start}`);
  }
  for (const start of [2, 6, 15, 31, 45, 100, 5000, 9_999_999_999, -1, 'x', '1.5'])
    t.equal(await site.status(set(start)), 404, `from ${start}`);
});

t.test('pages are not cut by position: editing 5 and deleting 6 changes only the first URL set', async (t) => {
  const site = await startSite(t, { more: TEN, records: span(1, 30) });
  const fetchAll = () => Promise.all([1, 11, 21].map(async (start) => site.get(set(start))));
  const [before, indexBefore] = [await fetchAll(), entriesOf(await site.body(INDEX))];
  await site.replaceRecords([...span(1, 4), record(5, 'edited'), ...span(7, 30)]);
  const [after, indexAfter] = [await fetchAll(), entriesOf(await site.body(INDEX))];
  t.strictSame(
    after.map(({ body }, at) => body === before[at].body),
    [false, true, true],
  );
  t.strictSame(
    after.map(({ headers }, at) => headers.etag === before[at].headers.etag),
    [false, true, true],
  );
  t.ok(indexAfter[0].lastmod > indexBefore[0].lastmod);
  t.strictSame(indexAfter.slice(1), indexBefore.slice(1));
});

t.test("a URL set's address does not depend on the count", async (t) => {
  const site = await startSite(t, { more: TEN, records: span(1, 10) });
  const [address] = locsOf(await site.body(INDEX));
  await site.replaceRecords(span(1, 11));
  t.strictSame(numbersOf(await site.body(address)), span(1, 10));
});

t.test('the index links to no empty URL set', async (t) => {
  const datasets = '<Dataset lower="1" upper="9999999"/><Dataset lower="10000000" upper="19999999"/>';
  const more = `${datasets}<Publish><Exclude field="secret"/></Publish>`;
  const site = await startSite(t, { more, records: [1, 9_000_000, record(10_000_000, '<secret>x</secret>')] });
  t.strictSame(numbersOf(await site.body(INDEX)), [1, 8_950_001]);
  t.equal(await site.status(set(10_000_000)), 404);
});

t.test('an empty database is a 404 with a reason', async (t) => {
  const site = await startSite(t, { records: [] });
  for (const url of [INDEX, set(0), '/sitemap.xml'])
    t.match(await site.get(url), { statusCode: 404, body: /no public record/i }, url);
  t.equal(await site.status('/readyz'), 200);
});

t.test('dates are never invented', async (t) => {
  const dated = ['2016-11-30T00:08:07', '1642-01-01', '0000-00-00', '2929-01-01', '2016-12-01'].map((date, at) =>
    record(at + 1, '', date),
  );
  const records = [...dated, record(2_147_483_647, '<production.date.start>1999-01-01</production.date.start>')];
  const site = await startSite(t, { more: '<TimeZone>UTC</TimeZone>', records });
  t.strictSame(
    entriesOf(await site.body(set(1))).map(({ lastmod }) => lastmod),
    ['2016-11-30T00:08:07Z', undefined, undefined, undefined, '2016-12-01'],
  );
  const last = await site.body(set(2_147_450_001));
  t.strictSame(entriesOf(last), [{ loc: `${PUBLIC_URL}/details/collect/2147483647` }]);
  await site.replaceRecords(records.toReversed());
  await site.restart();
  t.equal(await site.body(set(2_147_450_001)), last);
});

t.test('a deep link is percent-encoded once and XML-escaped once', async (t) => {
  const links = {
    '/d?db=c&id={0}': '/d?db=c&id=7',
    '/i?w=800&amp;id={0}': '/i?w=800&id=7',
    '/caf%C3%A9/{0}': '/caf%C3%A9/7',
    '/collectie één/{0}': '/collectie%20%C3%A9%C3%A9n/7',
    "/50%/a|b/{0}/l'objet?n={0}&q=[x]": "/50%25/a%7Cb/7/l'objet?n=7&q=%5Bx%5D",
  };
  const databases = Object.keys(links).map((link, at) =>
    databaseXml(`<RedirectUrl>${PUBLIC_URL}${link}</RedirectUrl>`, `d${at}`),
  );
  const site = await startSite(t, { databases, records: [7] });
  for (const [at, link] of Object.values(links).entries()) {
    t.strictSame(locsOf(await site.body(`/sitemapper/d${at}/sitemap/1`)), [PUBLIC_URL + link]);
    t.match(await site.body(link), '<h1>Object 7</h1>', `and ${link} answers`);
  }
});

t.test('a window that would pass 50 MB is halved', async (t) => {
  const more = `<RedirectUrl>https://ais.example/?${'&amp;'.repeat(1500)}={0}</RedirectUrl><PageSize>8000</PageSize>`;
  const site = await startSite(t, { more, records: span(1, 8000) });
  t.strictSame(numbersOf(await site.body(INDEX)), [1, 4001]);
  const { rawPayload } = await site.get(set(4001));
  t.ok(rawPayload.length > 52_428_800 / 2 && rawPayload.length <= 52_428_800);
  t.equal(rawPayload.toString('latin1').split('<url>').length - 1, 4000);
});

t.test('an index that would be too long is refused, not cut', async (t) => {
  const site = await startSite(t, {
    more: '<PageSize>1</PageSize>',
    files: { 'export.xml': exportXml(span(1, 50_001)) },
  });
  t.match(await site.get(INDEX), { statusCode: 503, body: /Raise PageSize/ });
});

t.test('another PageSize or deep link applies without the source', async (t) => {
  const site = await startSite(t, { records: span(1, 15) });
  const [before] = entriesOf(await site.body(INDEX));
  site.remove('export.xml');
  site.write(
    'mapper.xml',
    site.read('mapper.xml').replace('</Name>', `</Name>${TEN}<BaseUrl>https://new.example/</BaseUrl>`),
  );
  await site.restart();
  const after = entriesOf(await site.body(INDEX));
  t.ok(after[0].lastmod > before.lastmod);
  t.equal(locsOf(await site.body(after[1].loc))[0], 'https://new.example/11');
});
