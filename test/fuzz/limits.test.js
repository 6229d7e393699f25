import t from 'tap';
import { parseXmlResponse } from '#dist/axiell/xml-records.js';
import { parseXmlTree } from '#dist/axiell/xml-tree.js';
import { readSitemap } from '#dist/commands/crawl/sitemap-reader.js';
import { expandEntities } from '#dist/publish/xslt/files.js';
import { parseSettings } from '#dist/settings/load.js';
import { readInf } from '#dist/sources/inf-file.js';
import { makeCatalogue, settingsIn } from '../support/catalogue.js';
import { databaseXml, exportXml, makeFolder, mapperXml, record } from '../support/files.js';
import { volume } from '../support/seed.js';

const settingsOf = (inside) => () =>
  parseSettings(mapperXml([databaseXml(inside)]), { file: 'mapper.xml', environment: {}, port: 80 });

t.test('files over a limit are refused by name', async (t) => {
  const files = makeFolder(t, { 'mapper.xml': ' '.repeat(2 ** 20 + 1), 'big.inf': Buffer.alloc(2 ** 25 + 1) });
  await t.rejects(settingsIn(files), /over 1 MB/);
  await t.rejects(readInf(files.at('big.inf')), /over 32 MB/);
  t.throws(settingsOf('<a>'.repeat(101)), /over 100 elements deep/);
  t.throws(settingsOf(`<Title>${'x'.repeat(10_001)}</Title>`), /over 10,000 characters/);
});

// At full volume, any of these would outlast the time limit if its cost were the square of its length.
t.test('repetition up to the limits ends', { timeout: 120_000 }, async (t) => {
  const times = volume(5000, 100_000);
  for (const piece of ['<?', '<![CDATA[', '<!--', '<a', '<a/>', '</a>'])
    t.throws(settingsOf(piece.repeat((10 * times) / piece.length)), { code: 'settings' }, piece);
  t.ok(expandEntities(`<!DOCTYPE a [${'<!-- c -->'.repeat(1000)}`));
  const catalogue = makeCatalogue(t, '<Images field="image" path="x"><Require field="web"/></Images>');
  const pieces = [
    '<title>a</title>',
    '<Title><title>a</title><lead_word>b</lead_word></Title>',
    '<image>a.jpg</image><web>x</web>',
  ];
  await catalogue.load([
    ...pieces.map((piece, at) => record(at + 1, piece.repeat(times))),
    record(4, `<Title>${pieces[0].repeat(times)}</Title>`),
  ]);
  t.strictSame(catalogue.listed(), [1, 2, 3, 4]);
});

t.test('a record with too many elements is unreadable, and keeps its number', async (t) => {
  const catalogue = makeCatalogue(t);
  const { warnings } = await catalogue.load([1, `<record>${'<a/>'.repeat(400_001)}<priref>2</priref></record>`, 3]);
  t.match(warnings, [/1 record cannot be read.*: 2\./]);
  t.strictSame(catalogue.listed(), [1, 3]);
});

t.test('no entity is expanded or fetched, in records, answers, sitemaps or settings', async (t) => {
  for (const declaration of ['<!ENTITY x "text">', `<!ENTITY x SYSTEM "${import.meta.url}">`]) {
    const doctype = `<!DOCTYPE a [${declaration}]>`;
    t.throws(() => parseXmlResponse(doctype + exportXml([record(1, '&x;')])), /undefined entity/);
    t.throws(() => parseXmlTree(`${doctype}<a>&x;</a>`), /undefined entity/);
    t.match(readSitemap(Buffer.from(`${doctype}<urlset>&x;</urlset>`)), { fault: /undefined entity/ });
    t.throws(
      () => parseSettings(doctype + mapperXml([databaseXml('', '&x;')]), { file: 'm', environment: {}, port: 80 }),
      { code: 'settings' },
    );
  }
});
