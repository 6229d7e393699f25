import type { Editions, Validators } from '../catalogue/editions.js';
import { fingerprint } from '../platform/fingerprint.js';
import { VERSION } from '../platform/version.js';
import { inputsOf } from '../settings/invalidation.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';

export interface DatabaseEditions {
  sitemaps: Validators;
  pages: Validators;
}

/** When the settings behind a database's answers last changed. A new logo must not send crawlers through the sitemaps again. */
export async function settleEditions(
  database: DatabaseSettings,
  settings: Settings,
  editions: Editions,
): Promise<DatabaseEditions> {
  const settle = (subject: string, answers: keyof DatabaseEditions): Promise<Validators> =>
    editions.settle(`${subject} ${database.name.toLowerCase()}`, {
      version: VERSION,
      settings: fingerprint(...inputsOf(answers, { ...settings, ...database })),
    });
  return { sitemaps: await settle('database', 'sitemaps'), pages: await settle('pages', 'pages') };
}
