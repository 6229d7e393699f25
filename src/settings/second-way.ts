import { DEFAULT_FIELDS } from '../domain/shown-fields.js';
import type { Element } from './document.js';
import { type DatabaseSettings, holdingsOf } from './settings.js';
import type { Values } from './values.js';

/**
 * A database that is a second way to another's records links to that one's pages, and should show no more.
 * An unannounced one with a stylesheet of its own may well import builtin:es-document.
 */
export function linkToPages(database: DatabaseSettings, all: DatabaseSettings[], spot: Element, values: Values): void {
  if (!isSecondWay(database)) return;
  const recordsOf = (each: DatabaseSettings): string => JSON.stringify(holdingsOf(each));
  const pages = all.find((other) => !isSecondWay(other) && recordsOf(other) === recordsOf(database));
  const warn = (message: string): void => values.problems.warn(spot, message);
  if (!pages) {
    if (makesDocuments(database) && database.catalogueLinks.length === 0)
      warn('makes documents that link to no page for people. Add <CatalogueUrl>.');
    return;
  }
  if (JSON.stringify(pages.publish) !== JSON.stringify(database.publish))
    warn(
      `has the source of ${pages.name} but other <Publish> rules, and anyone can read its documents. Give both the same rules.`,
    );
  const shows = ({ fields }: DatabaseSettings, name: string): boolean => fields.some((field) => field.name === name);
  const hidden = DEFAULT_FIELDS.map(({ name }) => name).filter((name) => shows(database, name) && !shows(pages, name));
  if (hidden.length > 0)
    warn(
      `shows ${hidden.join(', ')}, which ${pages.name} hides, and anyone can read its documents. Give both the same <Fields>.`,
    );
  if (database.catalogueLinks.length === 0)
    database.catalogueLinks = pages.versions.map(({ language, deepLink }) => ({ language, value: deepLink }));
}

function makesDocuments({ styleSheet }: DatabaseSettings): boolean {
  return styleSheet !== undefined && 'builtin' in styleSheet && styleSheet.builtin === 'es-document';
}

function isSecondWay(database: DatabaseSettings): boolean {
  const { announce, styleSheet } = database;
  return makesDocuments(database) || (!announce && styleSheet !== undefined && 'path' in styleSheet);
}
