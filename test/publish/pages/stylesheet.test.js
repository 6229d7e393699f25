import { existsSync } from 'node:fs';
import iconv from 'iconv-lite';
import t from 'tap';
import { contentTypeOf } from '#dist/publish/xslt/transform.js';
import { PUBLIC_URL, record, stylesheet } from '../../support/files.js';
import { startSite } from '../../support/site.js';
import { nextSecond, until } from '../../support/waiting.js';

const OWN = '<StyleSheet>xsl\\Mapper.xslt</StyleSheet>';
const FILE = 'xsl/mapper.xslt';
const page = (priref) => `/details/collect/${priref}`;
const textOf = (inside) =>
  stylesheet(`<xsl:output method="text"/><xsl:template match="record">${inside}</xsl:template>`, '3.0');
const startWith = (t, xslt, { files, ...options } = {}) =>
  startSite(t, { more: OWN, files: { [FILE]: xslt, ...files }, ...options });

t.test('a stylesheet written for .NET runs as it is', async (t) => {
  const main = `<?xml version="1.0" encoding="windows-1252"?>\r
<!DOCTYPE xsl:stylesheet [ <!-- it's ] here --> <!ENTITY nbsp "&#160;"> <!ENTITY bar "<xsl:text>&nbsp;|</xsl:text>"> ]>\r
${stylesheet(
  `<xsl:import href="https://cdn.example/xsl/base.xsl"/><xsl:include href="Parts\\Title%20Part.XSLT"/>
  <xsl:output method="html" version="4.0" encoding="iso-8859-1" indent="no"/>
  <xsl:param name="priref"/><xsl:param name="database"/><xsl:param name="canonicalUrl"/>
  <xsl:template match="/"><xsl:variable name="tree"><a>€1</a><a>€2</a></xsl:variable><p>
    <xsl:apply-templates select="adlibXML/recordList/record"/>&bar;<xsl:value-of select="msxsl:node-set($tree)/a[2]"/>&bar;
    <xsl:call-template name="base"/>&bar;<xsl:value-of select="concat($priref, ' ', $database, ' ', $canonicalUrl)"/>
  </p></xsl:template>`,
  '1.0',
  'xmlns:msxsl="urn:schemas-microsoft-com:xslt" extension-element-prefixes="msxsl"',
)}`;
  const part = stylesheet(
    `<xsl:template match="record"><xsl:value-of select="concat(dimension.value, document('..\\Labels.xml')/labels)"/></xsl:template>`,
  );
  const site = await startWith(t, iconv.encode(main, 'windows-1252'), {
    top: `<PublicUrl>${PUBLIC_URL}</PublicUrl><PathMap from="https://cdn.example/xsl/" to="copies"/>`,
    records: [record(3_000_000, '<dimension.value>12</dimension.value>')],
    files: {
      'xsl/parts/title part.xslt': iconv.encode(part, 'utf-16le', { addBOM: true }),
      'xsl/labels.xml': iconv.encode('<labels>é</labels>', 'windows-1252'),
      'copies/base.xsl': stylesheet('<xsl:template name="base">base</xsl:template>'),
    },
  });
  const { body, headers } = await site.get(page(3_000_000));
  t.equal(headers['content-type'], 'text/html; charset=utf-8');
  t.equal(body.replace(/\u00a0|&nbsp;/g, '_'), `<p>12é_|€2_|base_|3000000 collect ${PUBLIC_URL}${page(3_000_000)}</p>`);
});

t.test('XSLT 3.0 runs, with the content type of its xsl:output', async (t) => {
  const xslt = stylesheet(
    `<xsl:output method="xml" media-type="application/rdf+xml" omit-xml-declaration="yes"/>
    <xsl:template match="record"><words><xsl:value-of select="tokenize(title) => reverse() => string-join('-')"/></words></xsl:template>`,
    '3.0',
  );
  const site = await startWith(t, xslt);
  t.match(await site.get(page(2)), {
    body: /^<words>2-Object<\/words>$/,
    headers: { 'content-type': 'application/rdf+xml; charset=utf-8' },
  });
});

t.test('without a media type the method decides, and without a method the result', async (t) => {
  t.equal(contentTypeOf({ method: 'xml' }, '<html/>'), 'application/xml; charset=utf-8');
  t.equal(contentTypeOf({ method: 'text' }, '<html>'), 'text/plain; charset=utf-8');
  t.equal(contentTypeOf({}, '<!DOCTYPE html>\n<html lang="en">'), 'text/html; charset=utf-8');
  t.equal(contentTypeOf({}, '<?xml version="1.0"?><doc/>'), 'application/xml; charset=utf-8');
});

t.test('a stylesheet that loops or fails gives one 500, and the service goes on', async (t) => {
  const xslt = textOf(`
    <xsl:if test="@priref = 1"><xsl:for-each select="1 to 999999"><xsl:for-each select="1 to 999999">
      <xsl:if test=". = 0">never</xsl:if></xsl:for-each></xsl:for-each></xsl:if>
    <xsl:if test="@priref = 2"><xsl:value-of select="document('../mapper.xml')"/></xsl:if>
    <xsl:if test="@priref = 3"><xsl:value-of select="document('https://cdn.example/labels.xml')"/></xsl:if>
    <xsl:if test="@priref = 4"><xsl:result-document href="{resolve-uri('out.txt')}">x</xsl:result-document></xsl:if>
    <xsl:value-of select="title"/>`);
  const site = await startWith(t, xslt, {
    threads: true,
    records: [1, 2, 3, 4, 5],
    top: `<PublicUrl>${PUBLIC_URL}</PublicUrl><PageTimeout>2</PageTimeout>`,
  });
  const looping = site.get(page(1));
  t.equal(await site.body(page(5)), 'Object 5');
  t.match(await looping, { statusCode: 500, body: /^(?!.*xslt).*cause is in the log/s });
  t.strictSame(await Promise.all([2, 3, 4, 5].map((priref) => site.status(page(priref)))), [500, 500, 500, 200]);
  for (const cause of [
    /record 1: it was stopped after 2 s/,
    /record 2: .*outside the stylesheet's folder/,
    /record 3: .*is not fetched/,
  ])
    t.match(site.logged(), cause);
  t.notOk(existsSync(site.at('xsl/out.txt')));
});

t.test('edits to its files are picked up and count as changes; a broken edit changes nothing', async (t) => {
  const lookUp = `<xsl:value-of select="document(concat('label', 's.xml'))"/>`;
  const site = await startWith(t, textOf(`first ${lookUp}`), { files: { 'xsl/labels.xml': '<a>one</a>' } });
  await nextSecond();
  const { etag, 'last-modified': lastModified } = (await site.get(page(1))).headers;
  await site.restart();
  const statuses = () =>
    Promise.all(
      [{ 'if-none-match': etag }, { 'if-modified-since': lastModified }].map((headers) =>
        site.status(page(1), headers),
      ),
    );
  t.strictSame(await statuses(), [304, 304]);
  t.equal(site.list('.sitemapper/stylesheets').length, 1);

  site.write('xsl/labels.xml', '<a>two</a>');
  await until(async () => String(await statuses()) === '200,200');
  t.equal(await site.body(page(1)), 'first two');

  site.write(FILE, textOf('\n<xsl:nonsense/>').replace('3.0', '2.0').replace('</xsl:template>', ''));
  await until(
    async () => (await site.body(page(1))) === 'first two' && /mapper\.xslt:2: .*stays in use/.test(site.logged()),
  );
  site.write(FILE, textOf('second'));
  await until(async () => (await site.body(page(1))) === 'second');
});

t.test('a missing stylesheet stops the start only where the deep links are ours', async (t) => {
  await t.rejects(startSite(t, { more: OWN }), {
    code: 'settings',
    message: /mapper\.xml:2: <StyleSheet> .*Mapper\.xslt does not exist/,
  });

  const site = await startSite(t, { more: `${OWN}<RedirectUrl>https://ais.example/{0}</RedirectUrl>` });
  t.match(site.logged(), /warn: .*<StyleSheet> .*does not exist/);
  t.strictSame([await site.status('/sitemapper/collect'), await site.status(page(1))], [200, 503]);
  site.write(FILE, textOf('here now'));
  await until(async () => (await site.body(page(1))) === 'here now');
});

t.test('XSLT 1.0 turns fields into numbers as .NET does', async (t) => {
  const xslt = stylesheet(
    `<xsl:output method="html" indent="no"/><xsl:param name="unset"/>
    <xsl:template match="record"><xsl:text disable-output-escaping="yes">&lt;!DOCTYPE html></xsl:text>
      <html title="{round(v)} {{round(v)}}"><xsl:value-of select="concat(format-number(v, '0.00'), ' floor(v) ', floor(v),
        ceiling (v), substring('abcdef', 1, w), sum(w), sum(w | empty), count(msxsl:node-set($unset)/a))"/></html>
    </xsl:template>`,
    '1.0',
    'xmlns:msxsl="urn:schemas-microsoft-com:xslt" exclude-result-prefixes="msxsl"',
  );
  const site = await startWith(t, xslt, { records: [record(1, '<v>12.5</v><w>2</w><w>3</w><empty/>')] });
  t.equal(
    (await site.body(page(1))).replace('\n', ''),
    '<!DOCTYPE html><html title="13 {round(v)}">12.50 floor(v) 1213ab5NaN0</html>',
  );
});
