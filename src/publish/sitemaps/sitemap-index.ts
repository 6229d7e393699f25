import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Validators } from '../../catalogue/editions.js';
import type { Snapshot } from '../../catalogue/reader.js';
import { formatLastmod } from '../../domain/dates.js';
import { MAX_SITEMAP_ENTRIES } from '../../domain/limits.js';
import { type DeepLink, linkTo } from '../../domain/links.js';
import { SitemapperError } from '../../platform/errors.js';
import { escapeXml } from '../../platform/escape.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { grouped } from '../../platform/wording.js';
import { documentStart, type Sitemap } from './sitemap.js';

// Other requests get their turn after each slice of this many entries.
const SLICE = 250;

/** One database's share of an index. */
interface IndexPart {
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
    write: () => write(parts),
  };
}

async function write(parts: IndexPart[]): Promise<Buffer> {
  // Loaded on first use, so that it slows no start and no other command.
  const { fragment } = await import('xmlbuilder2');
  let xml = documentStart('sitemapindex');
  for (const { snapshot, link } of parts) {
    for (let at = 0; at < snapshot.urlSets.length; at += SLICE) {
      await yieldToOthers();
      const entries = fragment();
      for (const { start, lastmod } of snapshot.urlSets.slice(at, at + SLICE)) {
        const entry = entries.ele('sitemap');
        // xmlbuilder2 lets whatever looks like an entity through, such as "&copy;" in a path. So it gets escaped text.
        entry.ele('loc').txt(escapeXml(linkTo(link, start)));
        entry.ele('lastmod').txt(formatLastmod(lastmod));
        entries.txt('\n');
      }
      xml += entries.end();
    }
  }
  return Buffer.from(`${xml}</sitemapindex>\n`);
}
