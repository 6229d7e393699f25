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
  const agreesWith = (other: DatabaseSettings, on: (each: DatabaseSettings) => unknown): boolean =>
    JSON.stringify(on(other)) === JSON.stringify(on(database));
  const ofItsSource = all.filter((other) => !isMirror(other) && agreesWith(other, holdingsOf));
  const pages = ofItsSource.find((other) => agreesWith(other, rangesOf)) ?? ofItsSource[0];
  if (!pages) {
    if (makesDocuments(database) && database.catalogueLinks.length === 0)
      spot.warn('makes documents that link to no page for people. Add <CatalogueUrl>.');
    return;
  }
  const warnOfOther = (element: string, limits: string): void =>
    spot.warn(
      `has the source of ${pages.name} but other <${element}> ${limits}, and anyone can read its documents. Give both the same ${limits}.`,
    );
  if (!agreesWith(pages, ({ publish }) => publish)) warnOfOther('Publish', 'rules');
  if (!agreesWith(pages, rangesOf)) warnOfOther('Dataset', 'ranges');
  if (database.images && !agreesWith(pages, pictureRulesOf)) warnOfOther('Images', 'rules');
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

function rangesOf({ datasets }: DatabaseSettings): number[][] {
  return datasets.map(({ lower, upper }) => [lower, upper]);
}

function pictureRulesOf({ images }: DatabaseSettings): unknown {
  return images && [images.choice.field, images.choice.rules, images.choice.recordFields];
}

function makesDocuments({ styleSheet }: DatabaseSettings): boolean {
  return styleSheet !== undefined && 'builtin' in styleSheet && styleSheet.builtin === 'es-document';
}

/** An unannounced database with a stylesheet of its own counts, because that may well import builtin:es-document. */
function isMirror(database: DatabaseSettings): boolean {
  const { announce, styleSheet } = database;
  return makesDocuments(database) || (!announce && styleSheet !== undefined && 'path' in styleSheet);
}
