import type { Editions } from '../catalogue/editions.js';
import { fingerprint } from '../model/fingerprint.js';
import type { Validators } from '../model/validators.js';
import { VERSION } from '../model/version.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';

/** When the settings behind a database's answers last changed. A new logo must not send crawlers through the sitemaps again. */
export function settleEditions(
  database: DatabaseSettings,
  { publicUrl, pathMaps, site }: Settings,
  editions: Editions,
): { sitemaps: Validators; pages: Validators } {
  const { name, versions, styleSheet, titles, fields, catalogueLinks, images, browse } = database;
  const settle = (subject: string, ...inputs: unknown[]): Validators =>
    editions.settle(`${subject} ${name.toLowerCase()}`, {
      version: VERSION,
      settings: fingerprint(publicUrl, name, versions, ...inputs),
    });
  const styleSheetName = styleSheet && ('path' in styleSheet ? styleSheet.path : styleSheet.builtin);
  return {
    sitemaps: settle('database'),
    pages: settle('pages', site, pathMaps, styleSheetName, titles, fields, catalogueLinks, images, browse),
  };
}
