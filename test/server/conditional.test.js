import t from 'tap';
import { record } from '../support/files.js';
import { startSite } from '../support/site.js';
import { nextSecond } from '../support/waiting.js';

const URLS = ['/sitemap.xml', '/sitemapper/collect', '/sitemapper/collect/sitemap/1', '/details/collect/1'];
const since = (date) => ({ 'if-modified-since': date });
const visitNow = () => since(new Date().toUTCString());
const statuses = (site, headers, urls = URLS) => Promise.all(urls.map((url) => site.status(url, headers)));

t.test('what has not changed answers 304, also after a new export and a restart', async (t) => {
  const site = await startSite(t);
  await nextSecond();
  const first = await Promise.all(URLS.map((url) => site.get(url)));
  await site.replaceRecords([3, 2, 1]);
  await site.restart();
  for (const [at, url] of URLS.entries()) {
    const { etag, 'last-modified': lastModified } = first[at].headers;
    t.match(
      await site.get(url, { 'if-none-match': `"other", ${etag}` }),
      { statusCode: 304, body: /^$/, headers: { etag } },
      url,
    );
    t.equal(await site.status(url, since(lastModified)), 304);
    t.equal(await site.status(url, { 'if-none-match': '"other"', ...since(lastModified) }), 200, 'the tag decides');
    t.equal(await site.status(url, since('2999')), 200, 'what is no HTTP date is ignored');
  }
});

t.test("a change just after a visit is not lost, whatever the source's clock says", async (t) => {
  const site = await startSite(t, { records: [record(1, 'old', '2020-01-01'), 2] });
  await nextSecond();
  const visit = visitNow();
  t.strictSame(await statuses(site, visit), [304, 304, 304, 304]);
  await site.replaceRecords([record(1, 'backdated', '2019-01-01'), 2]);
  t.strictSame(await statuses(site, visit), [200, 200, 200, 200]);
  t.equal(await site.status('/details/collect/2', visit), 304);
  for (const url of URLS)
    t.ok(Date.parse((await site.get(url)).headers['last-modified']) <= Date.now(), 'never in the future');
});

t.test('a removal moves the validators, and a removed record is a 404 and no 304', async (t) => {
  const site = await startSite(t, { more: '<PageSize>1</PageSize>' });
  await nextSecond();
  const visit = visitNow();
  await site.replaceRecords([2, 3]);
  t.strictSame(await statuses(site, visit), [200, 200, 200, 404]);
  t.strictSame(
    await statuses(site, visit, ['/sitemapper/collect/sitemap/0', '/sitemapper/collect/sitemap/3']),
    [200, 304],
  );
  t.equal(await site.status('/details/collect/1', { 'if-none-match': '*' }), 404);
});

t.test('changed settings are a change', async (t) => {
  const site = await startSite(t);
  await nextSecond();
  const visit = visitNow();
  site.write('mapper.xml', site.read('mapper.xml').replace('museum.example', 'www.museum.example'));
  await site.restart();
  t.strictSame(await statuses(site, visit), [200, 200, 200, 200]);
});

t.test('the standard requires a 304 to repeat the tag and the rules for caches', async (t) => {
  const site = await startSite(t);
  const forCaches = ({ headers }) => [headers.etag, headers['cache-control'], headers.vary];
  for (const url of [...URLS, '/browse/collect', '/sitemapper.css']) {
    const first = await site.get(url);
    const again = await site.get(url, { 'if-none-match': first.headers.etag });
    t.strictSame([again.statusCode, ...forCaches(again)], [304, ...forCaches(first)], url);
  }
});
