import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { messageOf, SitemapperError } from '../../platform/errors.js';
import { escapeXml } from '../../platform/escape.js';
import type { PathMap } from '../../platform/files/paths.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { builtinFile } from './files.js';
import { type Module, readModules } from './modules.js';
import { xPath1FunctionsFor } from './xpath-1.js';

export interface CompiledStylesheet {
  id: string;
  /** Saxon's compiled form, as JSON. */
  program: string;
  /** Where `document()` may read. */
  folders: string[];
  /** Whether it is, or imports, a built-in one. */
  usesView: boolean;
  /** False if it surely has no use for `$relatives`, which takes a tenth of a page's time to parse. */
  usesRelatives: boolean;
}

const require = createRequire(import.meta.url);
const COMPILER = require.resolve('xslt3');
const COMPILER_VERSION: string = require('xslt3/package.json').version;
const COMPILE_MS = 120_000;
const MAX_CACHED = 20;
const CACHED_NAME = /^[0-9a-f]+\.json\.gz$/;
// With these attributes the result may depend on other files, or on the day, which a cache's key does not cover.
const READS_WHILE_COMPILING = /[\s:](use-when|static|parameter-document|_[\w-]+)\s*=\s*["']/;

const NODE_SET_FUNCTIONS = `<xsl:function name="msxsl:node-set">
    <xsl:param name="tree"/>
    <xsl:for-each select="$tree">
      <xsl:choose>
        <xsl:when test=". instance of node()"><xsl:sequence select="."/></xsl:when>
        <xsl:otherwise><xsl:document><xsl:value-of select="."/></xsl:document></xsl:otherwise>
      </xsl:choose>
    </xsl:for-each>
  </xsl:function>
  <xsl:function name="exsl:node-set"><xsl:param name="tree"/><xsl:sequence select="msxsl:node-set($tree)"/></xsl:function>`;

interface CompileOptions {
  pathMaps?: PathMap[];
  /** Where compiled forms are kept, so that the same stylesheet is compiled only once. */
  cacheFolder?: string;
  /** Hears of each of the stylesheet's files, found or not. */
  beforeRead?(file: string): Promise<void>;
}

/** Compiles prepared copies of a stylesheet's files, in a process of its own. An error names the original and its line. */
export async function compileStylesheet(
  file: string,
  { pathMaps = [], cacheFolder, beforeRead = async () => {} }: CompileOptions = {},
): Promise<CompiledStylesheet> {
  const folder = await mkdtemp(path.join(tmpdir(), 'sitemapper-xslt-'));
  const folderUrl = pathToFileURL(folder).href;
  try {
    const modules = await readModules(file, { pathMaps, beforeRead, urlOf: (index) => `${folderUrl}/${index}.xsl` });
    // The temporary folder has another name each time, and makes no difference to the result.
    const texts = modules.map(({ text }) => text.replaceAll(escapeXml(folderUrl), ''));
    const wrapper = wrapperFor(texts.join(''));
    const compile = (): Promise<string> => runCompiler(wrapper, modules, folder);
    const program =
      cacheFolder && !texts.some((text) => READS_WHILE_COMPILING.test(text))
        ? await cached(cacheFolder, fingerprint(COMPILER_VERSION, wrapper, texts), compile)
        : await compile();
    const folders = [...new Set(modules.map((module) => path.dirname(module.file)))];
    return {
      // The threads keep both by this, and a copy in another folder has the same program.
      id: fingerprint(program, folders),
      program,
      folders,
      usesView: modules.some(declaresParameters),
      usesRelatives: modules.some((module) => !declaresParameters(module) && module.text.includes('relatives')),
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Whether it is the part of the built-in stylesheets that declares all that they are given. */
function declaresParameters({ file }: Module): boolean {
  return file === builtinFile('parameters');
}

/**
 * An importing stylesheet outranks the administrator's. We always send UTF-8, and Saxon writes no HTML but 5.
 * The XPath 1.0 functions take longer to compile than a small stylesheet, so only those that it calls are added.
 */
function wrapperFor(text: string): string {
  return `<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:msxsl="urn:schemas-microsoft-com:xslt" xmlns:exsl="http://exslt.org/common">
  <xsl:import href="0.xsl"/>
  <xsl:output encoding="UTF-8" html-version="5" byte-order-mark="no"/>
  ${NODE_SET_FUNCTIONS}
  ${xPath1FunctionsFor(text)}
</xsl:stylesheet>`;
}

async function runCompiler(wrapper: string, modules: Module[], folder: string): Promise<string> {
  // Without a BOM, Saxon takes the encoding in xsl:output for the file's own.
  await Promise.all(modules.map(({ text }, index) => writeFile(path.join(folder, `${index}.xsl`), `\ufeff${text}`)));
  await writeFile(path.join(folder, 'wrapper.xsl'), wrapper);
  const compilerArguments = [COMPILER, '-xsl:wrapper.xsl', '-export:program.json', '-nogo'];
  await promisify(execFile)(process.execPath, compilerArguments, { cwd: folder, timeout: COMPILE_MS }).catch(
    (error) => {
      throw new SitemapperError('bad-input', describeFailure(error.stderr || messageOf(error), modules));
    },
  );
  return readFile(path.join(folder, 'program.json'), 'utf8');
}

/** A cache that is damaged or cannot be written only costs a compilation. Gzip's checksum shows the damage. */
async function cached(folder: string, key: string, compile: () => Promise<string>): Promise<string> {
  const file = path.join(folder, `${key}.json.gz`);
  const kept = await readFile(file)
    .then(promisify(gunzip))
    .then(String, () => '');
  const program = kept || (await compile());
  try {
    await mkdir(folder, { recursive: true });
    if (kept) await utimes(file, new Date(), new Date());
    else await writeFile(file, await promisify(gzip)(program));
    await removeLeastUsed(folder);
  } catch {
    // A state folder that cannot be written is reported by refresh, with the cure.
  }
  return program;
}

async function removeLeastUsed(folder: string): Promise<void> {
  const files = (await readdir(folder)).filter((name) => CACHED_NAME.test(name)).map((name) => path.join(folder, name));
  const dated = await Promise.all(files.map(async (file) => ({ file, usedAt: (await stat(file)).mtimeMs })));
  for (const { file } of dated.sort((a, b) => b.usedAt - a.usedAt).slice(MAX_CACHED)) await rm(file);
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
