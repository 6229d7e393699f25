import '../../support/plain-children.js';
import t from 'tap';
import { compileStylesheet } from '#dist/publish/xslt/compile.js';
import { makeFolder, stylesheet } from '../../support/files.js';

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
