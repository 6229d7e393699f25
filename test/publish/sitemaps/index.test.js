import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { describeIndex } from '#dist/publish/sitemaps/sitemap-index.js';
import { span } from '../../support/files.js';
import { locsOf } from '../../support/sitemaps.js';

function indexOf(starts, link = ['https://museum.example/', '.xml']) {
  const snapshot = { urlSets: starts.map((start) => ({ start, lastmod: 86_400 })), indexChangedAt: 0 };
  return describeIndex([{ snapshot, link }], { etag: '', changedAt: 0 });
}

t.test('an index has one line for each URL set', async (t) => {
  t.equal(
    String(await indexOf([1, 11]).write()),
    `<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<sitemap><loc>https://museum.example/1.xml</loc><lastmod>1970-01-02T00:00:00Z</lastmod></sitemap>
<sitemap><loc>https://museum.example/11.xml</loc><lastmod>1970-01-02T00:00:00Z</lastmod></sitemap>
</sitemapindex>
`,
  );
});

t.test('what looks like an entity or a tag in an address stays text', async (t) => {
  const base = "https://museum.example/r&d/&foo;/&amp;/&#38;/it's/<b>/";
  t.strictSame(locsOf(String(await indexOf([1], [base, '']).write())), [`${base}1`]);
});

t.test('a large index is whole, and other work gets turns while it is written', async (t) => {
  // Loading the library takes turns too.
  await indexOf([1]).write();
  const starts = span(1, 5001);
  let xml;
  indexOf(starts)
    .write()
    .then((bytes) => {
      xml = String(bytes);
    });
  let turns = 0;
  for (; xml === undefined; turns++) await nextTurn();
  t.ok(turns >= 10, `${turns} turns`);
  t.strictSame(
    locsOf(xml),
    starts.map((start) => `https://museum.example/${start}.xml`),
  );
});
