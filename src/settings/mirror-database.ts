import { DEFAULT_FIELDS, goesWith } from '../domain/shown-fields.js';
import { holdingsOf } from './invalidation.js';
import type { Spot } from './problems.js';
import type { DatabaseSettings } from './settings.js';

/**
 * A mirror gives another database's records as documents for a search engine of the museum's own. It links to that
 * database's pages, and should show no more than they do.
 */
export function linkMirrorToPages(database: DatabaseSettings, all: DatabaseSettings[], spot: Spot): void {
  if (!isMirror(database)) return;
  const recordsOf = (each: DatabaseSettings): string => JSON.stringify(holdingsOf(each));
  const pages = all.find((other) => !isMirror(other) && recordsOf(other) === recordsOf(database));
  if (!pages) {
    if (makesDocuments(database) && database.catalogueLinks.length === 0)
      spot.warn('makes documents that link to no page for people. Add <CatalogueUrl>.');
    return;
  }
  if (JSON.stringify(pages.publish) !== JSON.stringify(database.publish))
    spot.warn(
      `has the source of ${pages.name} but other <Publish> rules, and anyone can read its documents. Give both the same rules.`,
    );
  const shows = ({ fields }: DatabaseSettings, name: string): boolean => fields.some((field) => field.name === name);
  const extra = DEFAULT_FIELDS.filter(({ name }) => shows(database, name) && !shows(pages, name));
  const hidden = extra.filter((field) => !extra.some(({ name }) => goesWith(field, name))).map(({ name }) => name);
  if (hidden.length > 0)
    spot.warn(
      `shows ${hidden.join(', ')}, which ${pages.name} hides, and anyone can read its documents. Give both the same <Fields>.`,
    );
  // Link by number where it can: only the other database knows which record got an address that several could have.
  const links = pages.versions.map(({ language, deepLink }, at) => ({
    language,
    value: pages.addressing?.fallbacks?.[at] ?? deepLink,
  }));
  if (database.catalogueLinks.length === 0) database.catalogueLinks = links;
}

function makesDocuments({ styleSheet }: DatabaseSettings): boolean {
  return styleSheet !== undefined && 'builtin' in styleSheet && styleSheet.builtin === 'es-document';
}

/** An unannounced database with a stylesheet of its own counts, because that may well import builtin:es-document. */
function isMirror(database: DatabaseSettings): boolean {
  const { announce, styleSheet } = database;
  return makesDocuments(database) || (!announce && styleSheet !== undefined && 'path' in styleSheet);
}
