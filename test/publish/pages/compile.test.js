import '../../support/plain-children.js';
import { readFileSync, statSync, utimesSync } from 'node:fs';
import t from 'tap';
import { compileStylesheet } from '#dist/publish/xslt/compile.js';
import { makeFolder, span, stylesheet } from '../../support/files.js';

const DOCTYPE = '<?xml version="1.0"?>\n<!DOCTYPE x [\n<!ENTITY a "one\ntwo">\n]>\n';
const template = (inside) => `<xsl:template match="/">&a;\n${inside}</xsl:template>`;

const FAULTS = {
  'a wrong expression': [template('<xsl:value-of select="count(("/>'), /part één\.xsl:7: .*XPST0003/],
  'an unknown instruction': [template('<xsl:valu-of/>'), /part één\.xsl:7: .*xsl:valu-of/],
  'a missing closing tag': [template('<p>'), /part één\.xsl:7: not well-formed/],
  'a missing include': ['\n<xsl:include href="gone.xsl"/>', /part één\.xsl:7: .*gone\.xsl does not exist/],
  'an import by URL': [
    '\n<xsl:import href="https://cdn.example/a.xsl"/>',
    /part één\.xsl:7: .*is not fetched.*<PathMap from="https:\/\/cdn\.example\/a\.xsl"/,
  ],
};
for (const [fault, [inside, message]] of Object.entries(FAULTS)) {
  t.test(`${fault} is named with the original file and its line`, async (t) => {
    const { at } = makeFolder(t, {
      'main.xsl': stylesheet('<xsl:include href="sub/part één.xsl"/>'),
      'sub/part één.xsl': DOCTYPE + stylesheet(inside),
    });
    await t.rejects(compileStylesheet(at('main.xsl')), { message });
  });
}

t.test('entities that feed on themselves, and includes that do, end in an error', async (t) => {
  const { at } = makeFolder(t, {
    'entity.xsl': `<!DOCTYPE x [<!ENTITY a "&a;&a;">]>${stylesheet(template(''))}`,
    'include.xsl': stylesheet('<xsl:include href="include.xsl"/>'),
  });
  await t.rejects(compileStylesheet(at('entity.xsl')), /&a; expands without end/);
  await t.rejects(compileStylesheet(at('include.xsl')), /Document \S+include\.xsl is recursively/);
});

t.test('a stylesheet is compiled once, until one of its files changes or the cache is damaged', async (t) => {
  const saying = (word) => stylesheet(`<xsl:template match="/">${word}</xsl:template>`);
  const files = makeFolder(t, {
    'main.xsl': stylesheet('<xsl:include href="part.xsl"/>'),
    'part.xsl': saying('Alpha'),
  });
  const compile = async () =>
    (await compileStylesheet(files.at('main.xsl'), { cacheFolder: files.at('cache') })).program;
  const first = await compile();
  const [entry] = files.list('cache').map((name) => `cache/${name}`);
  const old = span(10, 40).map((number) => `cache/${number}.json.gz`);
  for (const name of old) files.write(name, '');
  for (const name of [entry, ...old]) utimesSync(files.at(name), 1, name === entry ? 1 : 2);
  // The compiled form holds the time of its making.
  t.equal(await compile(), first);
  t.ok(files.list('cache').length < old.length && statSync(files.at(entry)), 'what was used longest ago goes');

  files.write(entry, readFileSync(files.at(entry)).fill(0, 100, 110));
  const again = await compile();
  t.ok(again !== first && again.includes('Alpha'));
  t.equal(await compile(), again);

  files.write('part.xsl', saying('Beta'));
  t.match(await compile(), 'Beta');
});

t.test('a cache that cannot be written is done without', async (t) => {
  const { at } = makeFolder(t, { 'main.xsl': stylesheet('<xsl:template match="/">Alpha</xsl:template>') });
  t.match(await compileStylesheet(at('main.xsl'), { cacheFolder: at('main.xsl/cache') }), { program: 'Alpha' });
});

t.test('a stylesheet that decides things while it is compiled is not cached', async (t) => {
  const files = makeFolder(t, { 'main.xsl': stylesheet('<xsl:template match="/" use-when="true()"/>', '3.0') });
  await compileStylesheet(files.at('main.xsl'), { cacheFolder: files.at('cache') });
  t.strictSame(files.list(), ['main.xsl']);
});
