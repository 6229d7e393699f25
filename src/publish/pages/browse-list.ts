import type { Validators } from '../../catalogue/editions.js';
import type { CatalogueReader } from '../../catalogue/reader.js';
import type { Range } from '../../domain/ranges.js';
import { fingerprint } from '../../platform/fingerprint.js';
import type { DatabaseSettings } from '../../settings/settings.js';
import { EVERY_BLOCK, entriesIn } from './browse.js';
import { browsePage } from './browse-page.js';
import type { Site } from './site.js';

export interface BrowseList extends Validators {
  write(): string;
}

/** A block's list, or without one the database's. A block without a public record has none. */
export function describeBrowseList(
  { settings, catalogue, edition }: { settings: DatabaseSettings; catalogue: CatalogueReader; edition: Validators },
  site: Site,
  block: Range | undefined,
): BrowseList | undefined {
  const range = block ?? EVERY_BLOCK;
  const { browsable } = catalogue;
  const { entries, changedAt } = catalogue.atOnce(() => ({
    entries: entriesIn(browsable, range),
    changedAt: browsable.changedAt(range),
  }));
  if (block && entries.length === 0) return undefined;
  return {
    etag: fingerprint(edition.etag, range, entries),
    changedAt: Math.max(edition.changedAt, changedAt),
    write: () => browsePage(site, settings, block, entries),
  };
}
