import { unescape as percentDecode } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { decodeText } from '../../platform/encoding.js';
import { SitemapperError } from '../../platform/errors.js';
import { mapPath, type PathMap, resolvePath } from '../../platform/files/paths.js';
import { lineBreaksOf } from '../../platform/xml-characters.js';
import { expandEntities } from './entities.js';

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
    `${href} is not fetched. Save a copy, and add <PathMap from="${href}" to="the copy"/> to the settings.`,
  );
}
