import type { Editions } from '../catalogue/editions.js';
import { hasCode, messageOf, SitemapperError } from '../platform/errors.js';
import { fingerprint } from '../platform/fingerprint.js';
import type { Log } from '../platform/log.js';
import { waitAtMost } from '../platform/timers.js';
import { FileStylesheet, loadBuiltin, type Stylesheet } from '../publish/xslt/stylesheet.js';
import { readRanges } from '../refresh/ranges.js';
import { holdingsOf } from '../settings/invalidation.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { createSource } from '../sources/descriptors.js';
import type { Source } from '../sources/source.js';
import { PublicFiles } from './public-files.js';

// What is tried before settings are put to use.

const SHARE_PATIENCE_MS = 3000;

interface Loaded {
  stylesheet: Stylesheet;
  failure?: string;
}

/**
 * Checks the files that the settings name, and returns each database's stylesheet.
 * What is wrong stops the start, all of it in one error; what is merely unreachable does not.
 */
export async function checkFiles(
  settings: Settings,
  editions: Editions,
  log: Log,
): Promise<(Stylesheet | undefined)[]> {
  // Kept by database, so that they are reported in the order of mapper.xml, whichever check ends first.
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

// A source that takes longer is taken to be slow, and not to be mistyped.
const SOURCE_PATIENCE_MS = 8000;

/**
 * Tries each source and .inf that an edit adds or changes, since a mistyped one would take a working database down.
 * This is not done at start-up: there are no earlier settings to keep, and a source that is down may come back.
 * Throws one error with a line for each that cannot be reached.
 */
export async function tryNewSources(settings: Settings, previous: Settings): Promise<void> {
  const known = previous.databases.map((database) => fingerprint(holdingsOf(database)));
  const changed = settings.databases.filter((database) => !known.includes(fingerprint(holdingsOf(database))));
  const failures = await Promise.all(changed.map((database) => failureOf(database, settings)));
  if (failures.some(Boolean)) throw new SitemapperError('settings', failures.filter(Boolean).join('\n'));
}

async function failureOf(database: DatabaseSettings, { pathMaps }: Settings): Promise<string | undefined> {
  const failureIn = (work: Promise<unknown>): Promise<string | undefined> =>
    waitAtMost(
      SOURCE_PATIENCE_MS,
      work.then(() => undefined, messageOf),
    );
  const ofInf = await failureIn(readRanges(database));
  if (ofInf) return `${database.location?.place ?? database.sourcePlace} ${ofInf}`;

  const source = await createSource(database, pathMaps);
  const failure = await failureIn(touch(source)).finally(() => source.close());
  return failure && `${database.sourcePlace} ${failure}`;
}

/** The cheapest request that shows that the source exists, and its database, table, search or format too. */
async function touch(source: Source): Promise<unknown> {
  if (source.kind === 'harvest') return source.harvest()[Symbol.asyncIterator]().next();
  await source.look();
  return source.kind === 'query' && source.countIn({ lower: 1, upper: 1 });
}
