import type { Editions, Validators } from '../catalogue/editions.js';
import { fingerprint } from '../platform/fingerprint.js';
import { VERSION } from '../platform/version.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';

export interface DatabaseEditions {
  sitemaps: Validators;
  pages: Validators;
}

/** When the settings behind a database's answers last changed. A new logo must not send crawlers through the sitemaps again. */
export async function settleEditions(
  database: DatabaseSettings,
  { publicUrl, pathMaps, site }: Settings,
  editions: Editions,
): Promise<DatabaseEditions> {
  const { name, versions, styleSheet, titles, fields, catalogueLinks, images, browse } = database;
  const settle = (subject: string, ...inputs: unknown[]): Promise<Validators> =>
    editions.settle(`${subject} ${name.toLowerCase()}`, {
      version: VERSION,
      settings: fingerprint(publicUrl, name, versions, ...inputs),
    });
  const styleSheetName = styleSheet && ('path' in styleSheet ? styleSheet.path : styleSheet.builtin);
  // Moving the setting to another line changes no page.
  const shownImages = images && { ...images, place: undefined };
  return {
    sitemaps: await settle('database'),
    pages: await settle('pages', site, pathMaps, styleSheetName, titles, fields, catalogueLinks, shownImages, browse),
  };
}
