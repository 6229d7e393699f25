import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { SaxesParser } from 'saxes';
import { decodeText } from '../adlib/encoding.js';
import { messageOf, SitemapperError } from '../model/errors.js';
import { escapeXml } from '../model/escape.js';
import { findFile, unreachable } from '../settings/find-file.js';
import { mapPath, type PathMap, resolvePath } from '../settings/paths.js';
import { expandEntities } from './entities.js';

/** One file of a stylesheet, made fit for the compiler with its lines where they were. */
export interface Module {
  file: string;
  /** Its includes and imports point at the other prepared modules, and its base URI is still the original's. */
  text: string;
}

interface Reference {
  href: string;
  line: number;
  /** The quoted value's place in the text. */
  from: number;
  to: number;
}

const XSLT = 'http://www.w3.org/1999/XSL/Transform';
const HREF = /\shref\s*=\s*("[^"]*"|'[^']*')/d;

export function readXmlText(bytes: Buffer): string {
  // The text is decoded, so the declaration's encoding no longer holds.
  return expandEntities(
    decodeText(bytes).replace(/^\s*<\?xml\s[^>]*>/, (declaration) => declaration.replace(/[^\n]+/g, '')),
  );
}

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
    const file = await findFile(wanted);
    const known = modules.findIndex((module) => module.file === file);
    if (known >= 0) return known;
    const module: Module = { file, text: '' };
    const index = modules.push(module) - 1;
    const bytes = await readFile(file).catch((error: unknown) => {
      throw unreachable(file, error);
    });
    const { text, baseAt, references } = scan(file, bytes);

    module.text =
      baseAt === undefined ? '' : `${text.slice(0, baseAt)} xml:base="${escapeXml(pathToFileURL(file).href)}"`;
    let copiedTo = baseAt ?? 0;
    for (const reference of references) {
      const target = await addReferenced(file, reference);
      module.text += `${text.slice(copiedTo, reference.from)}"${escapeXml(context.urlOf(target))}"`;
      copiedTo = reference.to;
    }
    module.text += text.slice(copiedTo);
    return index;
  }

  async function addReferenced(from: string, { href, line }: Reference): Promise<number> {
    try {
      return await add(locate(href, path.dirname(from), context.pathMaps));
    } catch (error) {
      if (error instanceof SitemapperError && error.code === 'bad-input') throw error;
      throw new SitemapperError('bad-input', `${from}:${line}: ${messageOf(error)}`);
    }
  }

  await add(main);
  return modules;
}

/** The local file for an href, which a stylesheet from Windows may write with backslashes. Nothing is fetched. */
export function locate(href: string, folder: string, pathMaps: PathMap[]): string {
  if (/^file:/i.test(href)) {
    const { host, pathname } = new URL(href);
    // file://server/share and file:///C:/folder are Windows paths in disguise.
    const windowsPath = host ? `\\\\${host}${pathname}` : /^\/[a-z]:/i.test(pathname) ? pathname.slice(1) : undefined;
    return windowsPath ? resolvePath(percentDecode(windowsPath), folder, pathMaps) : fileURLToPath(href);
  }
  if (!/^[a-z][a-z0-9+.-]+:/i.test(href)) return resolvePath(percentDecode(href), folder, pathMaps);
  const mapped = mapPath(percentDecode(href), pathMaps);
  if (mapped !== undefined) return mapped;
  throw new SitemapperError(
    'unreachable',
    `${href} is not fetched. Save a copy, and add <PathMap from="${href}" to="the copy"/> to the settings.`,
  );
}

function scan(file: string, bytes: Buffer): { text: string; baseAt?: number; references: Reference[] } {
  const parser = new SaxesParser({ xmlns: true });
  const references: Reference[] = [];
  let text = '';
  let baseAt: number | undefined;
  let isRoot = true;
  parser.on('opentag', ({ name, uri, local, attributes }) => {
    const tagFrom = text.lastIndexOf('<', parser.position - 1);
    if (isRoot && !attributes['xml:base']) baseAt = tagFrom + 1 + name.length;
    isRoot = false;
    if (uri !== XSLT || (local !== 'include' && local !== 'import') || !attributes.href) return;
    const [from = 0, to = 0] = HREF.exec(text.slice(tagFrom, parser.position))?.indices?.[1] ?? [];
    references.push({ href: attributes.href.value.trim(), line: parser.line, from: tagFrom + from, to: tagFrom + to });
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
  return { text, baseAt, references };
}
