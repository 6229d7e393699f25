import { escapeXml } from '../platform/escape.js';
import type { Addressing } from './addressing.js';
import { type ImageLink, imageUrl } from './images.js';
import { alternatesOf, type Version } from './languages.js';
import { MAX_PRIREF } from './limits.js';
import { type DeepLink, linkTo } from './links.js';

// What a record takes up in a URL set. The catalogue needs to know it to cut windows that fit.

export interface EntryLayout {
  deepLink: DeepLink;
  /** Set only where there are several languages. */
  versions?: Version[];
  imageLink?: ImageLink;
  /** Only where a deep link has a field. */
  addressing?: Addressing;
}

/** The most that a URL set spends on markup: around each link, and around the whole. */
const ENTRY_MARKUP_BYTES = 62;
export const DOCUMENT_MARKUP_BYTES = 256;

/** A record has an entry for each of these. */
export function deepLinksOf({ deepLink, versions }: EntryLayout): DeepLink[] {
  return versions?.map((version) => version.deepLink) ?? [deepLink];
}

/** A listed record's URL in each language. `address` is what the catalogue keeps of it, where it keeps one. */
export function urlsOf(layout: EntryLayout, priref: number, address: string | null | undefined): string[] {
  const { addressing } = layout;
  if (!addressing) return deepLinksOf(layout).map((link) => linkTo(link, priref));
  return address?.split(' ').map((path) => addressing.base + path) ?? [];
}

export function alternateStart(hreflang: string): string {
  return `<xhtml:link rel="alternate" hreflang="${hreflang}" href="`;
}

/** The markup of a record's hreflang links, cut wherever the record number goes. */
export function alternatesMarkup({ versions = [] }: EntryLayout): string[] {
  const links = alternatesOf(versions).map(
    ({ hreflang, deepLink }) => `${alternateStart(hreflang)}${escapeXml(deepLink.join('\0'))}"/>`,
  );
  return links.join('').split('\0');
}

/** Gives the markup of a record's images, from their escaped names with spaces between them. */
export function createImagesMarkup(link: ImageLink): (priref: number, names: string) => string {
  const escaped = 'prefix' in link ? { prefix: escapeXml(link.prefix) } : { parts: link.parts.map(escapeXml) };
  const one = (priref: number, name: string): string =>
    `<image:image><image:loc>${imageUrl(escaped, priref, name)}</image:loc></image:image>`;
  return (priref, names) =>
    names.includes(' ')
      ? names
          .split(' ')
          .map((name) => one(priref, name))
          .join('')
      : one(priref, names);
}

/** The most bytes that one record's entries take in all languages, without its images. */
export function longestRecordBytes(layout: EntryLayout): number {
  const rest = ENTRY_MARKUP_BYTES + linkTo(alternatesMarkup(layout), MAX_PRIREF).length;
  return deepLinksOf(layout).reduce((sum, link) => sum + escapeXml(linkTo(link, MAX_PRIREF)).length + rest, 0);
}

/** The most that these records' entries take without their images, given the bytes of their stored paths. */
export function entryBytes(layout: EntryLayout, records: number, pathBytes: number): number {
  // A path stands in its own entry, and at most twice among the alternates of each.
  return records * longestRecordBytes(layout) + pathBytes * (1 + 2 * (layout.versions?.length ?? 0));
}
