import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { SaxesParser } from 'saxes';
import { messageOf, SitemapperError } from '../../platform/errors.js';
import { escapeXml } from '../../platform/escape.js';
import type { PathMap } from '../../platform/files/paths.js';
import { readFound } from '../../platform/files/share.js';
import { builtinFileAt, locate, readXmlText } from './files.js';
import { withXPath1Calls } from './xpath-1.js';

/** One file of a stylesheet, made fit for the compiler with its lines where they were. */
export interface Module {
  file: string;
  /** Its includes and imports point at the other prepared modules, and its base URI is still the original's. */
  text: string;
}

/** A start tag as the compiler is to get it, and the place of the original. */
interface StartTag {
  text: string;
  from: number;
  to: number;
  line: number;
  /** Of an include or import. */
  href?: string;
}

const XSLT = 'http://www.w3.org/1999/XSL/Transform';
const HREF = /(?<=\shref\s*=\s*)("[^"]*"|'[^']*')/;

/**
 * Reads a stylesheet and all that it includes and imports; the first module is the stylesheet itself.
 * `urlOf` tells where the compiler will find the nth module; `beforeRead` hears of every file, found or not.
 */
export async function readModules(
  main: string,
  context: { pathMaps: PathMap[]; urlOf(index: number): string; beforeRead(file: string): Promise<void> },
): Promise<Module[]> {
  const modules: Module[] = [];

  async function add(wanted: string): Promise<number> {
    await context.beforeRead(wanted);
    const { file, bytes } = await readFound(wanted);
    const known = modules.findIndex((module) => module.file === file);
    if (known >= 0) return known;
    const module: Module = { file, text: '' };
    const index = modules.push(module) - 1;
    const { text, tags } = scan(file, bytes);

    let copiedTo = 0;
    for (const tag of tags) {
      const url = tag.href === undefined ? undefined : context.urlOf(await addReferenced(file, tag.href, tag.line));
      module.text +=
        text.slice(copiedTo, tag.from) + (url ? tag.text.replace(HREF, () => `"${escapeXml(url)}"`) : tag.text);
      copiedTo = tag.to;
    }
    module.text += text.slice(copiedTo);
    return index;
  }

  async function addReferenced(from: string, href: string, line: number): Promise<number> {
    try {
      return await add(builtinFileAt(href) ?? locate(href, path.dirname(from), context.pathMaps));
    } catch (error) {
      if (error instanceof SitemapperError && error.code === 'bad-input') throw error;
      throw new SitemapperError('bad-input', `${from}:${line}: ${messageOf(error)}`);
    }
  }

  await add(main);
  return modules;
}

function scan(file: string, bytes: Buffer): { text: string; tags: StartTag[] } {
  const parser = new SaxesParser({ xmlns: true });
  const tags: StartTag[] = [];
  let text = '';
  let isVersion1 = false;
  parser.on('opentag', ({ name, uri, local, attributes }) => {
    const { position: to, line } = parser;
    const from = text.lastIndexOf('<', to - 1);
    let tag = text.slice(from, to);
    if (tags.length === 0) {
      isVersion1 = Number((attributes.version ?? attributes['xsl:version'])?.value) < 2;
      if (!attributes['xml:base'])
        tag = `<${name} xml:base="${escapeXml(pathToFileURL(file).href)}"${tag.slice(name.length + 1)}`;
    }
    const isReference = uri === XSLT && (local === 'include' || local === 'import');
    const href = isReference ? attributes.href?.value.trim() : undefined;
    tags.push({ text: isVersion1 ? withXPath1Calls(tag, uri === XSLT) : tag, from, to, line, href });
  });
  try {
    text = readXmlText(bytes);
    parser.write(text).close();
  } catch (error) {
    throw new SitemapperError(
      'bad-input',
      `${file}:${parser.line}: not well-formed XML: ${messageOf(error).replace(/^\d+:\d+: /, '')}`,
    );
  }
  return { text, tags };
}
