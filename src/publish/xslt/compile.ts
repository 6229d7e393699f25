import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { messageOf, SitemapperError } from '../../platform/errors.js';
import type { PathMap } from '../../platform/files/paths.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { builtinFile } from './builtin-files.js';
import { type Module, readModules } from './modules.js';
import { XPATH_1_FUNCTIONS } from './xpath-1.js';

export interface CompiledStylesheet {
  id: string;
  /** Saxon's compiled form, as JSON. */
  program: string;
  /** Where `document()` may read. */
  folders: string[];
  /** Whether it is, or imports, a built-in one. */
  usesView: boolean;
}

const COMPILER = createRequire(import.meta.url).resolve('xslt3');
const COMPILE_MS = 120_000;

// An importing stylesheet outranks the administrator's. We always send UTF-8, and Saxon writes no HTML but 5.
const WRAPPER = `<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:msxsl="urn:schemas-microsoft-com:xslt" xmlns:exsl="http://exslt.org/common">
  <xsl:import href="0.xsl"/>
  <xsl:output encoding="UTF-8" html-version="5" byte-order-mark="no"/>
  <xsl:function name="msxsl:node-set">
    <xsl:param name="tree"/>
    <xsl:for-each select="$tree">
      <xsl:choose>
        <xsl:when test=". instance of node()"><xsl:sequence select="."/></xsl:when>
        <xsl:otherwise><xsl:document><xsl:value-of select="."/></xsl:document></xsl:otherwise>
      </xsl:choose>
    </xsl:for-each>
  </xsl:function>
  <xsl:function name="exsl:node-set"><xsl:param name="tree"/><xsl:sequence select="msxsl:node-set($tree)"/></xsl:function>
  ${XPATH_1_FUNCTIONS}
</xsl:stylesheet>`;

/** Compiles prepared copies of a stylesheet's files, in a process of its own. An error names the original and its line. */
export async function compileStylesheet(
  file: string,
  pathMaps: PathMap[] = [],
  beforeRead: (file: string) => Promise<void> = async () => {},
): Promise<CompiledStylesheet> {
  const folder = await mkdtemp(path.join(tmpdir(), 'sitemapper-xslt-'));
  const copyOf = (index: number): string => path.join(folder, `${index}.xsl`);
  try {
    const modules = await readModules(file, {
      pathMaps,
      beforeRead,
      urlOf: (index) => pathToFileURL(copyOf(index)).href,
    });
    // Without a BOM, Saxon takes the encoding in xsl:output for the file's own.
    await Promise.all(modules.map(({ text }, index) => writeFile(copyOf(index), `\ufeff${text}`)));
    await writeFile(path.join(folder, 'wrapper.xsl'), WRAPPER);
    const compilerArguments = [COMPILER, '-xsl:wrapper.xsl', '-export:program.json', '-nogo'];
    await promisify(execFile)(process.execPath, compilerArguments, { cwd: folder, timeout: COMPILE_MS }).catch(
      (error) => {
        throw new SitemapperError('bad-input', describeFailure(error.stderr || messageOf(error), modules));
      },
    );
    const program = await readFile(path.join(folder, 'program.json'), 'utf8');
    return {
      id: fingerprint(program),
      program,
      folders: [...new Set(modules.map((module) => path.dirname(module.file)))],
      usesView: modules.some((module) => module.file === builtinFile('parameters')),
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Saxon says "on line 3 in folder/name.xsl", with the last parts of the module's URL. */
function describeFailure(output: string, modules: Module[]): string {
  const message = output
    .replace(/Failed to compile stylesheet[\s\S]*/, '')
    .replace(/file:\S*\/sitemapper-xslt-\w+\/(\d+)\.xsl/g, (copy, index) => modules[index]?.file ?? copy)
    .replace(/\s+/g, ' ')
    .trim();
  const [place = '', line, name = ''] = / on line (\d+) in (\S+?)(?=:?(?: |$))/.exec(message) ?? [];
  const module = modules.find(({ file }) => name !== '' && pathToFileURL(file).href.endsWith(`/${name}`));
  return module ? `${module.file}:${line}: ${message.replace(place, '')}` : `${modules[0]?.file}: ${message}`;
}
