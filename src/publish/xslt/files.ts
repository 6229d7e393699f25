import { unescape as percentDecode } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { decodeText } from '../../platform/encoding.js';
import { FormatError, SitemapperError } from '../../platform/errors.js';
import { mapPath, type PathMap, resolvePath } from '../../platform/files/paths.js';
import { lineBreaksOf } from '../../platform/xml-characters.js';
import { BUILTIN_NAMES, type BuiltinName } from '../../settings/settings.js';

export function readXmlText(bytes: Buffer): string {
  // The text is decoded, so the declaration's encoding no longer holds.
  return expandEntities(decodeText(bytes).replace(/^\s*<\?xml\s[^>]*>/, lineBreaksOf));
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
    `${href} is not fetched.`,
    `Save a copy, and add <PathMap from="${href}" to="the copy"/> to the settings.`,
  );
}

export function builtinFile(name: BuiltinName | 'parameters'): string {
  return fileURLToPath(new URL(`./builtin/${name}.xslt`, import.meta.url));
}

/** The file that an import of `builtin:page` or its like stands for. */
export function builtinFileAt(href: string): string | undefined {
  const name = BUILTIN_NAMES.find((each) => href.toLowerCase() === `builtin:${each}`);
  return name && builtinFile(name);
}

// Each piece of the subset can be matched in one way only, or an unclosed one would take exponential time.
const DOCTYPE =
  /<!--[\s\S]*?(?:-->|$)|<!DOCTYPE[^[<>]*\[((?:<!--(?:(?!-->)[\s\S])*-->|"[^"]*"|'[^']*'|(?!<!--)[^[\]"'])*)\]\s*>/g;
const DECLARATION = /<!--[\s\S]*?-->|<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')\s*>/g;
const REFERENCE = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|&([^\s#&;<]+);/g;
const PREDEFINED = ['amp', 'lt', 'gt', 'quot', 'apos'];
const MAX_NESTING = 8;
const MAX_EXPANDED_CHARACTERS = 10_000_000;

/**
 * Expands the entities that a stylesheet declares in its own DOCTYPE (`&nbsp;`), which .NET does and Saxon does not.
 * Every line stays where it was, and external entities are left undefined.
 */
export function expandEntities(xml: string): string {
  const entities = new Map<string, string>();
  const body = xml.replace(/\r\n?/g, '\n').replace(DOCTYPE, (match, subset?: string) => {
    if (subset === undefined) return match;
    for (const [, name, doubleQuoted, singleQuoted] of subset.matchAll(DECLARATION)) {
      if (name && !PREDEFINED.includes(name)) entities.set(name, onOneLine(doubleQuoted ?? singleQuoted ?? ''));
    }
    return lineBreaksOf(match);
  });

  let expanded = 0;
  function expand(text: string, depth: number): string {
    return text.replace(REFERENCE, (match, name?: string) => {
      const value = name === undefined ? undefined : entities.get(name);
      if (value === undefined) return match;
      expanded += value.length + 1;
      if (depth >= MAX_NESTING || expanded > MAX_EXPANDED_CHARACTERS) {
        throw new FormatError(`the entity &${name}; expands without end`);
      }
      return expand(value, depth + 1);
    });
  }
  return entities.size > 0 ? expand(body, 0) : body;
}

/** Also makes the value's quotes harmless inside an attribute. */
function onOneLine(value: string): string {
  return value.replace(/<[^>]*>|["'\n]/g, (match) =>
    match.length > 1 ? match.replaceAll('\n', ' ') : `&#${match.charCodeAt(0)};`,
  );
}
