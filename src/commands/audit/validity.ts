import { isUtf8 } from 'node:buffer';
import { MAX_IMAGES } from '../../domain/images.js';
import { MAX_SITEMAP_BYTES, MAX_SITEMAP_ENTRIES, MAX_URL_LENGTH, SITEMAP_NAMESPACE } from '../../domain/limits.js';
import { isHttpUrl } from '../../domain/links.js';
import { MS_A_DAY } from '../../platform/clock.js';
import { grouped } from '../../platform/wording.js';
import type { ReadSitemap, SitemapEntry } from '../crawl/sitemap-reader.js';
import type { Findings } from './findings.js';

const LASTMOD = /^(\d{4}-\d\d-\d\d)(T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]\d\d:\d\d))?$/;
// For a date without a zone, and a clock that is a little ahead.
const FUTURE_MS = MS_A_DAY;

/** What the protocol asks of a document as a whole. */
export function judgeDocument(
  url: string,
  bytes: Buffer,
  { namespace, entries }: ReadSitemap,
  findings: Findings,
): void {
  if (!isUtf8(bytes)) findings.add('invalid-xml', url, 'is not in UTF-8');
  if (namespace !== SITEMAP_NAMESPACE)
    findings.add('invalid-xml', url, namespace ? `has the namespace ${namespace}` : 'has no namespace');
  if (entries.length === 0) findings.add('invalid-xml', url, 'has no entries');
  if (entries.length > MAX_SITEMAP_ENTRIES) findings.add('limit', url, `has ${grouped(entries.length)} entries`);
  if (bytes.length > MAX_SITEMAP_BYTES) findings.add('limit', url, `has ${grouped(bytes.length)} bytes`);
}

/** Returns the entry's URL, if it has one that can be used. */
export function judgeEntry(
  sitemap: string,
  { loc, lastmod, images }: SitemapEntry,
  findings: Findings,
): URL | undefined {
  if (!loc) return void findings.add('invalid-xml', sitemap, 'has an entry without <loc>');
  if (loc.length > MAX_URL_LENGTH) findings.add('limit', loc, `has ${grouped(loc.length)} characters`);
  if (images > MAX_IMAGES) findings.add('limit', loc, `has ${grouped(images)} images`);
  if (lastmod !== undefined && !isGoodDate(lastmod)) findings.add('bad-date', loc, `has the lastmod "${lastmod}"`);
  if (!isHttpUrl(loc)) return void findings.add('bad-url', loc, `in ${sitemap} is not an absolute URL`);
  if (/[^!-~]|[<>"]/.test(loc)) findings.add('bad-url', loc, 'has characters that are not percent-encoded');
  return new URL(loc);
}

function isGoodDate(lastmod: string): boolean {
  const [, day] = LASTMOD.exec(lastmod) ?? [];
  const time = Date.parse(lastmod);
  // Date.parse rolls 30 February over into March.
  return (
    day !== undefined && time >= 0 && time <= Date.now() + FUTURE_MS && new Date(day).toISOString().startsWith(day)
  );
}
