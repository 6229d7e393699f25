import type { Validators } from '../../catalogue/editions.js';
import type { CatalogueReader, Snapshot } from '../../catalogue/reader.js';
import type { FetchedSet } from '../../catalogue/visits.js';
import { SITEMAP_NAMESPACE } from '../../domain/limits.js';
import type { EntryLayout } from '../../domain/url-entries.js';
import type { DatabaseSettings } from '../../settings/settings.js';

/** An index or URL set, described before it is written, so that a 304 costs nothing. */
export interface Sitemap extends Validators {
  entries(): number;
  /** It begins at a number that no index names. */
  isUnlisted?: boolean;
  /** Of a whole URL set. */
  identity?: FetchedSet;
  /** Undefined if a refresh changed the content after it was described. */
  write(): Promise<Buffer | undefined>;
}

/** A database whose catalogue may be served. */
export interface OpenCatalogue {
  settings: DatabaseSettings;
  catalogue: CatalogueReader;
  snapshot: Snapshot;
  /** Of its settings and our version. */
  edition: Validators;
}

export function documentStart(root: 'urlset' | 'sitemapindex', layout?: EntryLayout): string {
  const namespaces = [
    `xmlns="${SITEMAP_NAMESPACE}"`,
    ...(layout?.versions ? ['xmlns:xhtml="http://www.w3.org/1999/xhtml"'] : []),
    ...(layout?.imageLink ? ['xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'] : []),
  ];
  return `<?xml version="1.0" encoding="UTF-8"?>\n<${root} ${namespaces.join(' ')}>\n`;
}
