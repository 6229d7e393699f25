import t from 'tap';
import { PUBLIC_URL, record } from '../support/files.js';
import { startSite } from '../support/site.js';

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

const site = await startSite(t, {
  records: [record(1, GROUPED), record(2, UNSTRUCTURED), record(3, HOSTILE), record(3_000_000, '')],
});

t.test("a grouped record shows its own allowed fields and nothing of a linked record's but the term", async (t) => {
  const { body, headers } = await site.get('/details/collect/1');
  t.equal(headers['content-type'], 'text/html; charset=utf-8');
  for (const part of [
    '<!DOCTYPE html>',
    '<title>Chair</title>',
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
