import t from 'tap';
import { createSitemapCache } from '#dist/sitemaps/cache.js';
import { span } from '../support/files.js';
import { startSite } from '../support/site.js';
import { numbersOf } from '../support/sitemaps.js';

t.test('20 requests for a cold URL set build it once, and robots.txt answers meanwhile', async (t) => {
  const site = await startSite(t, {
    records: span(1, 50_000),
    more: '<RedirectUrl>https://ais.example/{0}</RedirectUrl>',
  });
  const { listed } = site.service().databases[0].open().catalogue;
  const { columnsBetween } = listed;
  const events = [];
  listed.columnsBetween = (first, last) => {
    events.push(first);
    if (first === 1) site.status('/robots.txt').then((status) => events.push(`robots ${status}`));
    return columnsBetween(first, last);
  };
  const bodies = await Promise.all(span(1, 20).map(() => site.body('/sitemapper/collect/sitemap/1')));
  t.equal(new Set(bodies).size, 1);
  t.strictSame(numbersOf(bodies[0]), span(1, 50_000));
  t.equal(events.filter((event) => event === 1).length, 1);
  t.ok(events.slice(0, -1).includes('robots 200'), 'before the last slice was read');
});

t.test('a URL set that changes after it was described is not written under the old ETag', async (t) => {
  const site = await startSite(t);
  const described = site.service().databases[0].urlSet(1);
  await site.replaceRecords([1, 2, 3, 4]);
  t.equal(await described.write(), undefined);
});

t.test('the cache is bounded in bytes', async (t) => {
  const bytesOf = createSitemapCache();
  const writes = [];
  const sitemap = (etag) => ({ etag, write: async () => writes.push(etag) && Buffer.alloc(12_000_000) });
  for (const etag of ['a', 'a', 'b', 'c', 'c', 'a']) await bytesOf(sitemap(etag), false);
  t.strictSame(writes, ['a', 'b', 'c', 'a']);
});
