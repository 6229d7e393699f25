import type { Editions } from '../catalogue/editions.js';
import { hasCode, messageOf, SitemapperError } from '../platform/errors.js';
import type { Log } from '../platform/log.js';
import { waitAtMost } from '../platform/timers.js';
import { FileStylesheet, loadBuiltin, type Stylesheet } from '../publish/xslt/stylesheet.js';
import { readRanges } from '../refresh/ranges.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { PublicFiles } from './public-files.js';

const SHARE_PATIENCE_MS = 3000;

interface Loaded {
  stylesheet: Stylesheet;
  failure?: string;
}

/**
 * Judges the settings that take a file to judge, and returns each database's stylesheet.
 * What is wrong stops the start, all of it in one error; what is merely unreachable does not.
 */
export async function checkFiles(
  settings: Settings,
  editions: Editions,
  log: Log,
): Promise<(Stylesheet | undefined)[]> {
  // By database, so that their order is that of the file and not of the disk's answers.
  const errors = new Map(settings.databases.map((database): [DatabaseSettings, string[]] => [database, []]));
  // Databases that share a stylesheet share its compilation.
  const loading = new Map<string, Promise<Loaded>>();

  async function load(path: string): Promise<Loaded> {
    const stylesheet = new FileStylesheet(path, {
      pathMaps: settings.pathMaps,
      stateDir: settings.stateDir,
      editions,
      log,
    });
    return { stylesheet, failure: await stylesheet.compile().then(() => undefined, messageOf) };
  }

  async function checkStylesheet(database: DatabaseSettings): Promise<Stylesheet | undefined> {
    const { styleSheet, isDeepLinkOurs } = database;
    if (!styleSheet || 'builtin' in styleSheet) return styleSheet && loadBuiltin(styleSheet.builtin, editions);
    const loaded = loading.get(styleSheet.path) ?? load(styleSheet.path);
    loading.set(styleSheet.path, loaded);
    const { stylesheet, failure } = await loaded;
    if (failure && isDeepLinkOurs)
      errors
        .get(database)
        ?.push(`${styleSheet.place} ${failure} Mend it, or remove the setting to get the built-in page.`);
    else if (failure)
      log.warn(`${styleSheet.place} ${failure} The sitemaps work without it, since the deep links lead elsewhere.`);
    return stylesheet;
  }

  async function checkLocation(database: DatabaseSettings): Promise<void> {
    await waitAtMost(SHARE_PATIENCE_MS, readRanges(database)).catch((error: unknown) => {
      if (hasCode(error, 'bad-input')) errors.get(database)?.push(`${database.location?.place} ${messageOf(error)}`);
    });
  }

  await Promise.all(settings.databases.map(checkLocation));
  const stylesheets = await Promise.all(settings.databases.map(checkStylesheet));
  const messages = [...(await new PublicFiles(settings).exposures()), ...[...errors.values()].flat()];
  if (messages.length > 0) throw new SitemapperError('settings', messages.join('\n'));
  return stylesheets;
}
