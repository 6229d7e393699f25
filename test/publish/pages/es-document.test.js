import t from 'tap';
import { parseXmlTree } from '#dist/axiell/xml-tree.js';
import { databaseXml, PUBLIC_URL, record } from '../../support/files.js';
import { startSite } from '../../support/site.js';
import { locsOf } from '../../support/sitemaps.js';
import { nextSecond } from '../../support/waiting.js';

const site = await startSite(t, {
  records: [
    record(
      1,
      `<title>Jug &amp; &lt;lid></title><description>Blue</description><material>clay</material><material>tin</material>
      <inscription.content>Anno 1800</inscription.content><technique>thrown</technique><valuation.value>SECRET</valuation.value>`,
    ),
  ],
  databases: [
    databaseXml(),
    databaseXml(
      `<StyleSheet>builtin:es-document</StyleSheet><Announce>false</Announce>
      <Fields><Show field="inscription.content" element="extra_text"/><Hide field="technique"/></Fields>`,
      'intranet',
    ),
  ],
});

t.test('a document has an element for each field, and links to the page for people', async (t) => {
  const [url] = locsOf(await site.body('/sitemapper/intranet/sitemap/1'));
  const { body, headers } = await site.get(url);
  t.match(headers['content-type'], /xml; charset=utf-8/);
  const fields = parseXmlTree(body).children.find(({ name }) => name === 'esdocument').children;
  t.strictSame(
    Object.fromEntries(
      fields.map(({ name, text, children }) => [name, children.length > 0 ? children.map((each) => each.text) : text]),
    ),
    {
      doc_title: 'Jug & <lid>',
      doc_url: `${PUBLIC_URL}/details/collect/1`,
      doc_body: 'Blue\nJug & <lid>\nclay\ntin\nAnno 1800',
      extra_title: 'Jug & <lid>',
      extra_description: 'Blue',
      extra_material: ['clay', 'tin'],
      extra_text: 'Anno 1800',
      extra_priref: '1',
    },
  );
});

t.test('the second way is not announced', async (t) => {
  for (const path of ['/', '/robots.txt', '/sitemap.xml']) t.notMatch(await site.body(path), 'intranet');
});

t.test('If-Not-Modified-Since counts as If-Modified-Since', async (t) => {
  await nextSecond();
  const statusSince = (date) => site.status('/details/intranet/1', { 'if-not-modified-since': date.toUTCString() });
  t.equal(await statusSince(new Date()), 304);
  t.equal(await statusSince(new Date(0)), 200);
});
