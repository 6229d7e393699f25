import t from 'tap';
import { databaseXml, mapperXml, PUBLIC_URL, record, span, stylesheet } from '../../support/files.js';
import { linksIn, linkTexts, structuredDataIn, titleIn } from '../../support/links.js';
import { startSite } from '../../support/site.js';
import { nextSecond } from '../../support/waiting.js';

const NOT_PRIVATE = '<Publish><Exclude field="private"/></Publish>';
const page = (priref) => `${PUBLIC_URL}/details/collect/${priref}`;
const item = (priref, title, number, more = '') =>
  record(priref, `<title>${title}</title><object_number>${number}</object_number>${more}`);
const byNumber = (parent) => `<part_of_reference.lref>${parent}</part_of_reference.lref>`;
const byName = (parent) => `<Part_of><part_of_reference>${parent}</part_of_reference></Part_of>`;
const embedded = (field, priref) => `<${field}><priref>${priref}</priref><title>SECRET copy</title></${field}>`;

const FAMILY = [
  item(1, 'Fonds', 'F', embedded('parts_reference', 5) + embedded('parts_reference', 6)),
  item(2, 'Series', 'F/10', byNumber(1)),
  item(3, 'File', 'F/10/1', byName('f/10')),
  item(4, 'Other series', 'F/9', embedded('part_of', 1)),
  item(5, 'Named by its whole', 'F/11'),
  item(6, 'SECRET', 'F/12', `${byNumber(1)}<private>x</private>`),
  item(7, 'Orphan', 'F/12/1', embedded('part_of', 6)),
  ...[8, 9].map((priref) => item(priref, 'Namesake', 'N')),
  item(10, 'Of a namesake', 'N/1', byName('N')),
  item(11, 'Hen', 'H', byNumber(12)),
  item(12, 'Egg', 'E', byNumber(11)),
];

t.test(
  'a record links to its public ancestors and parts, by their own names, however the link is written',
  async (t) => {
    const site = await startSite(t, { records: FAMILY, more: NOT_PRIVATE });
    const [fonds, file] = [await site.body(page(1)), await site.body(page(3))];
    t.strictSame(linkTexts(fonds), ['Other series F/9', 'Series F/10', 'Named by its whole F/11']);
    t.strictSame(linkTexts(file), ['Fonds (F)', 'Series (F/10)', 'Series (F/10)']);
    t.strictSame(linkTexts(await site.body(page(5))), ['Fonds (F)', 'Fonds (F)']);

    const [data, breadcrumbs] = structuredDataIn(file);
    t.match(data.isPartOf, [{ name: 'Series', url: page(2) }]);
    t.strictSame(
      breadcrumbs.itemListElement.map(({ position, item }) => [position, item]),
      [`${PUBLIC_URL}/browse/collect`, page(1), page(2), page(3)].map((url, at) => [at + 1, url]),
    );
    t.notMatch(fonds + (await site.body(page(4))) + (await site.body(page(7))), /SECRET|collect\/6/);

    t.strictSame(linkTexts(await site.body(page(10))), [], 'an object number that two records have names neither');
    t.strictSame(linkTexts(await site.body(page(11))), ['Egg (E)', 'Egg (E)', 'Egg E'], 'a loop ends');
    t.strictSame(
      [titleIn(await site.body(page(8))), titleIn(await site.body(page(9)))],
      ['Namesake (N, record 8)', 'Namesake (N, record 9)'],
    );
  },
);

t.test("a change to a relative changes the page's validators, and one to a stranger does not", async (t) => {
  const [whole, part, stranger] = [item(1, 'Whole', 'W'), item(2, 'Part', 'P', byName('W')), item(3, 'Other', 'O')];
  const site = await startSite(t, { records: [whole, part, stranger], more: NOT_PRIVATE });
  async function changedBy(records) {
    await nextSecond();
    const visit = { 'if-modified-since': new Date().toUTCString() };
    const etags = await Promise.all([1, 2].map(async (priref) => (await site.get(page(priref))).headers.etag));
    await site.replaceRecords(records);
    const statuses = (headersOf) => Promise.all([1, 2].map((priref, at) => site.status(page(priref), headersOf(at))));
    const byDate = await statuses(() => visit);
    t.strictSame(await statuses((at) => ({ 'if-none-match': etags[at] })), byDate);
    return byDate;
  }
  t.strictSame(await changedBy([whole, part, item(3, 'Renamed', 'O')]), [304, 304]);
  const joined = item(3, 'Renamed', 'O', byNumber(1));
  t.strictSame(await changedBy([whole, part, joined]), [200, 304]);
  t.strictSame(await changedBy([item(1, 'Whole', 'W', '<private>x</private>'), part, joined]), [404, 200]);
  t.notMatch(await site.body(page(2)), 'Whole');
});

t.test('parts beyond the first page are on lists, and relatives can be hidden', async (t) => {
  const records = [item(1, 'Whole', 'W'), ...span(2, 200).map((priref) => item(priref, 'Part', priref, byNumber(1)))];
  const site = await startSite(t, { records });
  const parts = [];
  for (let url = page(1); url; ) {
    const body = await site.body(url);
    t.ok(linksIn(body).length <= 100);
    parts.push(...linkTexts(body).filter((text) => text.startsWith('Part ')));
    url = linksIn(body).find((link) => link.url.includes('/parts/'))?.url;
  }
  t.strictSame(
    parts,
    span(2, 200).map((priref) => `Part ${priref}`),
  );
  t.strictSame(
    [await site.status('/browse/collect/parts/2/1'), await site.status('/browse/collect/parts/999/1')],
    [404, 404],
  );

  site.write('mapper.xml', mapperXml([databaseXml('<Fields><Hide field="part_of_reference"/></Fields>')]));
  await site.restart();
  t.strictSame(linkTexts((await site.body(page(1))) + (await site.body(page(2)))), []);
});

t.test("a stylesheet of the museum's own gets the same relatives, as text", async (t) => {
  const own = stylesheet(`<xsl:output method="text"/><xsl:param name="relatives"/><xsl:param name="siteLabel"/>
    <xsl:template match="/"><xsl:value-of select="$siteLabel"/><xsl:for-each select="$relatives/*">
      <xsl:value-of select="concat('|', name(), ' ', ., ' ', @facts, ' ', @url)"/></xsl:for-each></xsl:template>`);
  const site = await startSite(t, {
    records: [
      item(1, '&lt;/part> &amp;', 'F'),
      item(2, 'Jug', 'J', `${byNumber(1)}<object_name>jug</object_name>`),
      FAMILY[5],
    ],
    more: `${NOT_PRIVATE}<StyleSheet>own.xslt</StyleSheet>`,
    files: { 'own.xslt': own },
  });
  t.equal(await site.body(page(1)), `Collection|part Jug J ${page(2)}`);
  t.equal(
    await site.body(page(2)),
    `Collection|ancestor </part> & F ${page(1)}|parent </part> & F ${page(1)}|topic jug  ${PUBLIC_URL}/browse/collect/type/jug`,
  );
});
