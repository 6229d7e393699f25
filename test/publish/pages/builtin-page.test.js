import t from 'tap';
import { databaseXml, mapperXml, PUBLIC_URL, record, stylesheet } from '../../support/files.js';
import { startSite } from '../../support/site.js';

const GROUPED = `
  <part_of><priref>9</priref><title>SECRET parent</title><description>SECRET</description></part_of>
  <related><object_name>SECRET</object_name></related><related.lref>4</related.lref>
  <Title><title><value lang="nl-NL">Stoel</value><value lang="en-GB">Chair</value></title></Title>
  <maker><creator><priref>3</priref><name>Rietveld, G.</name><address>SECRET</address></creator></maker>
  <maker><creator><address>SECRET</address></creator></maker>
  <material><term>beech</term><notes>SECRET</notes></material>
  <description_level><value lang="neutral">ITEM</value><value lang="1">stuk</value><value lang="0">item</value></description_level>
  <Dimension><dimension.type>height</dimension.type><dimension.value>86</dimension.value><dimension.unit>cm</dimension.unit></Dimension>
  <production.date.start>1918</production.date.start><production.date.end>1923</production.date.end>
  <Valuation><valuation.value>SECRET</valuation.value></Valuation><current_location>SECRET</current_location>
  <reproduction.identifier_URL>m:\\SECRET.jpg</reproduction.identifier_URL>`;
const UNSTRUCTURED = `<part_of_reference><material>0000</material></part_of_reference><dc:x/>
  <exhibition><description>0000</description></exhibition><title>-</title><object_name>vase</object_name><production.date.start>0000</production.date.start>
  <dimension.type>height</dimension.type><dimension.type>depth</dimension.type><dimension.type>width</dimension.type>
  <dimension.value>5</dimension.value><dimension.value/><dimension.value>30</dimension.value>`;
const HOSTILE =
  '<title>&lt;/title>&lt;script>alert(1)&lt;/script>\x0b</title><description>"&gt;&lt;img src=x&gt; &amp;amp;</description>';

const BOOK = `<Title><lead_word>The</lead_word><title>Herring trade</title></Title><Author><author.name>Crake, H.</author.name></Author>
  <year_of_publication>1974</year_of_publication><isbn>9780000000002</isbn><abstract>A study.</abstract>
  <Acquisition_source><acquisition.source><name>SECRET</name></acquisition.source><description>SECRET</description></Acquisition_source>
  <Edit><edit.name>SECRET</edit.name></Edit><notes>In a box</notes><Reproduction><creator>SECRET</creator></Reproduction>`;
const DUBLIN_CORE = `<dc:title xmlns:dc="http://purl.org/dc/elements/1.1/">Low tide</dc:title>
  <dc:creator xmlns:dc="http://purl.org/dc/elements/1.1/">Varrow, E.</dc:creator>
  <dc:type xmlns:dc="http://purl.org/dc/elements/1.1/">painting</dc:type><dc:date xmlns:dc="http://purl.org/dc/elements/1.1/">1890</dc:date>`;
const records = [GROUPED, UNSTRUCTURED, HOSTILE, BOOK, DUBLIN_CORE].map((fields, at) => record(at + 1, fields));

const site = await startSite(t, { records: [...records, record(3_000_000, '')] });
const jsonLdIn = (page) => JSON.parse(/<script type="application\/ld\+json">(.*?)<\/script>/s.exec(page)[1]);

t.test("a grouped record shows its own allowed fields and nothing of a linked record's but the term", async (t) => {
  const { body, headers } = await site.get('/details/collect/1');
  t.equal(headers['content-type'], 'text/html; charset=utf-8');
  for (const part of [
    '<!DOCTYPE html>',
    '<title>Chair · Rietveld, G. · 1918–1923</title>',
    'Rietveld, G. · 1918–1923',
    '<dd>beech</dd>',
    '<dd>item</dd>',
    '<dd>height 86 cm</dd>',
  ])
    t.match(body, part);
  t.match(body, `<link rel="canonical" href="${PUBLIC_URL}/details/collect/1">`);
  t.notMatch(body, 'SECRET');
});

t.test('an unstructured record keeps parallel fields together, and placeholders out', async (t) => {
  const body = await site.body('/details/collect/2');
  t.match(body, '<h1>vase</h1>');
  t.match(body, '<dd>height 5</dd><dd>width 30</dd>');
  t.notMatch(body, '0000');
});

t.test('record text stays text', async (t) => {
  const body = await site.body('/details/collect/3');
  t.match(body, '<h1>&lt;/title&gt;&lt;script&gt;alert(1)&lt;/script&gt;</h1>');
  t.match(body, '<p class="description">"&gt;&lt;img src=x&gt; &amp;amp;</p>');
  t.match(body, /<meta name="description" content="[^"]*img src=x[^"]*">/);
  t.match(jsonLdIn(body), { name: '</title><script>alert(1)</script>', description: '"><img src=x> &amp;' });
  t.notMatch(/ld\+json">(.*?)<\/script>/s.exec(body)[1], '<');
});

t.test('a record with nothing to show has its number', async (t) => {
  t.match(await site.body('/details/collect/3000000'), '<h1>Record 3000000</h1>');
});

t.test('crawlers and browsers get the same page', async (t) => {
  const browser = { 'user-agent': 'Mozilla/5.0 Firefox/130.0', accept: 'text/html', 'accept-language': 'nl' };
  t.equal(
    await site.body('/details/collect/1', { 'user-agent': 'Googlebot/2.1' }),
    await site.body('/details/collect/1', browser),
  );
});

t.test('a book has its metadata, and nothing about its donor or the staff', async (t) => {
  const body = await site.body('/details/collect/4');
  for (const part of [
    '<title>The Herring trade · Crake, H. · 1974</title>',
    '<meta name="description" content="A study.">',
    '<meta name="author" content="Crake, H.">',
    '<meta property="og:title" content="The Herring trade">',
    `<meta property="og:url" content="${PUBLIC_URL}/details/collect/4">`,
    '<dt>Author</dt>',
  ])
    t.match(body, part);
  t.match(jsonLdIn(body), {
    '@type': 'Book',
    author: [{ name: 'Crake, H.' }],
    datePublished: '1974',
    isbn: '9780000000002',
  });
  t.notMatch(body, /SECRET|In a box/);
});

t.test('the schema.org type fits the record, also one in Dublin Core', async (t) => {
  const [archive, vase, painting] = await Promise.all(
    [1, 2, 5].map(async (priref) => jsonLdIn(await site.body(`/details/collect/${priref}`))),
  );
  t.strictSame([archive['@type'], vase['@type']], ['ArchiveComponent', 'CreativeWork']);
  t.match(painting, {
    '@type': 'VisualArtwork',
    name: 'Low tide',
    creator: [{ name: 'Varrow, E.' }],
    dateCreated: '1890',
  });
});

t.test('the look and the fields are settings, and a change to them reaches crawlers', async (t) => {
  const site = await startSite(t, { records });
  const etags = () =>
    Promise.all(
      ['/details/collect/4', '/sitemapper/collect/sitemap/1'].map(async (path) => (await site.get(path)).headers.etag),
    );
  const before = await etags();
  const top = `<PublicUrl>${PUBLIC_URL}</PublicUrl><Site name="Salt &amp; Sea" logo="logo.png" colour="gold" url="https://www.example/"/>`;
  const more = `<Fields><Show field="notes" label="Remarks"/><Hide field="author.name"/></Fields><CatalogueUrl>https://www.example/o/{0}</CatalogueUrl>`;
  site.write('mapper.xml', mapperXml([databaseXml(more)], top));
  await site.restart();
  const body = await site.body('/details/collect/4');
  for (const part of [
    '<title>The Herring trade · 1974 | Salt &amp; Sea</title>',
    `<img src="${PUBLIC_URL}/logo.png"`,
    '--band:#ffd700;--on-band:#000000',
    '<dt>Remarks</dt><dd>In a box</dd>',
    'href="https://www.example/o/4"',
  ])
    t.match(body, part);
  t.notMatch(body, 'Crake');
  t.strictSame(
    (await etags()).map((etag, at) => etag === before[at]),
    [false, true],
  );
});

t.test('a stylesheet can import the built-in page and replace a part', async (t) => {
  const own = `<xsl:import href="builtin:page"/>
    <xsl:template name="extra"><p id="own"><xsl:value-of select="concat(notes, '/', $priref, '/', $pageLanguage, '/', $imageUrls[2], '/', name($relatives))"/></p></xsl:template>
    <xsl:template name="details"/>`;
  const site = await startSite(t, {
    records: [record(4, `${BOOK}<image>https://i.example/1</image><image>https://i.example/2</image>`)],
    more: '<StyleSheet>own.xslt</StyleSheet><Images field="image"/>',
    files: { 'own.xslt': stylesheet(own) },
  });
  const body = await site.body('/details/collect/4');
  t.match(body, /<h1>The Herring trade<\/h1>.*<p id="own">In a box\/4\/en\/https:\/\/i.example\/2\/relatives<\/p>/);
  t.notMatch(body, '<dl>');
});
