import type { Validators } from '../../catalogue/editions.js';
import type { Snapshot } from '../../catalogue/reader.js';
import { formatLastmod } from '../../domain/dates.js';
import { MAX_SITEMAP_ENTRIES } from '../../domain/limits.js';
import { type DeepLink, linkTo } from '../../domain/links.js';
import { SitemapperError } from '../../platform/errors.js';
import { escapeXml } from '../../platform/escape.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { grouped } from '../../platform/wording.js';
import { documentStart } from './markup.js';
import type { Sitemap } from './sitemap.js';

/** One database's share of an index. */
export interface IndexPart {
  snapshot: Snapshot;
  /** The address of its URL sets, by their start. */
  link: DeepLink;
}

export function describeIndex(parts: IndexPart[], edition: Validators): Sitemap {
  const entries = parts.reduce((sum, { snapshot }) => sum + snapshot.urlSets.length, 0);
  if (entries === 0) {
    throw new SitemapperError('not-found', 'There is no public record to list here, and a sitemap may not be empty.');
  }
  // Leaving some out would drop their records from search; a 503 only makes crawlers wait.
  if (entries > MAX_SITEMAP_ENTRIES) {
    throw new SitemapperError(
      'unavailable',
      `This index would list ${grouped(entries)} URL sets, and ${grouped(MAX_SITEMAP_ENTRIES)} are allowed. Raise PageSize in the settings.`,
    );
  }
  return {
    etag: fingerprint(
      edition.etag,
      parts.map(({ snapshot, link }) => [link, snapshot.indexDigest]),
    ),
    changedAt: Math.max(edition.changedAt, ...parts.map(({ snapshot }) => snapshot.indexChangedAt)),
    entries: () => entries,
    write: async () =>
      Buffer.from(`${documentStart('sitemapindex')}${parts.map(writeEntries).join('')}</sitemapindex>\n`),
  };
}

function writeEntries({ snapshot, link }: IndexPart): string {
  return snapshot.urlSets
    .map(
      ({ start, lastmod }) =>
        `<sitemap><loc>${escapeXml(linkTo(link, start))}</loc><lastmod>${formatLastmod(lastmod)}</lastmod></sitemap>\n`,
    )
    .join('');
}
