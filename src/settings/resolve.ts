import path from 'node:path';

import { linkMirrorToPages } from './mirror-database.js';
import { Paths } from './paths.js';
import { type Spot, withSpots } from './problems.js';
import { type Context, resolveDatabase } from './resolve-database.js';
import { plainInRoot, plainValues, type WrittenSettings } from './schema.js';
import { type DatabaseSettings, publicFolderOf, type Settings, type SiteSettings } from './settings.js';

/** What comes from the command line, and not from the file. */
export interface Overrides {
  /** For our own name while there is no PublicUrl. */
  port: number;
  /** These two beat the file. */
  publicUrl?: string;
  stateDir?: string;
}

/** Makes paths absolute, hands shared settings down to the databases, and checks the settings against each other. */
export function resolveSettings(written: WrittenSettings, root: Spot, options: Overrides & { file: string }): Settings {
  const { LogFile, RobotsFile, IndexNow, SearchConsole } = written;
  const file = path.resolve(options.file);
  const folder = path.dirname(file);
  const unmapped = new Paths(folder, []);
  const pathMaps = withSpots(written, root, 'PathMap').map(([{ from, to }, spot]) => ({
    from,
    to: unmapped.toWrite(to, spot.at('to')),
  }));
  const paths = new Paths(folder, pathMaps);
  const privatePath = (text: string, spot: Spot): string => paths.keepPrivate(paths.toWrite(text, spot), spot);
  const givenUrl = options.publicUrl ?? written.PublicUrl;
  const publicUrl = givenUrl ?? `http://localhost:${options.port}`;
  return {
    ...plainValues(plainInRoot, written),
    file,
    folder,
    publicUrl,
    hasPublicUrl: givenUrl !== undefined,
    stateDir: options.stateDir
      ? paths.keepPrivate(path.resolve(options.stateDir), root.labelled('--state-dir'))
      : privatePath(written.StateDir, root.at('StateDir')),
    robotsFile: RobotsFile
      ? paths.toWrite(RobotsFile, root.at('RobotsFile'))
      : path.join(publicFolderOf(folder), 'robots.txt'),
    hasRobotsFile: RobotsFile !== undefined,
    log: { file: privatePath(LogFile.text, root.at('LogFile')), maxKilobytes: LogFile.maxSize, keep: LogFile.keep },
    pathMaps,
    pageTimeoutSeconds: written.PageTimeout,
    trustedProxies: written.TrustProxy,
    site: resolveSite(written.Site, publicUrl),
    indexNow: IndexNow,
    searchConsole: SearchConsole && {
      ...SearchConsole,
      keyFile: paths.keepPrivate(paths.toRead(SearchConsole.keyFile), root.at('SearchConsole').at('keyFile')),
    },
    databases: resolveDatabases(root.at('databaseLocationList'), { shared: written, publicUrl, paths }),
  };
}

function resolveDatabases(list: Spot, context: Context): DatabaseSettings[] {
  const resolved = withSpots(context.shared.databaseLocationList, list, 'DatabaseLocation').map(([written, spot]) => ({
    database: resolveDatabase(written, spot, context),
    spot,
  }));
  if (resolved.length === 0) list.error('has no database. Add a <DatabaseLocation> inside <databaseLocationList>.');
  const databases = resolved.map(({ database }) => database);
  const linesByName = new Map<string, number>();
  for (const { database, spot } of resolved) {
    linkMirrorToPages(database, databases, spot);
    warnOfSharedAddresses(database, databases, spot);
    const name = spot.at('Name');
    if (name.isWrong || !name.text.trim()) continue;
    const taken = linesByName.get(database.name.toLowerCase());
    if (taken) name.error(`is already used on line ${taken}. Give each database a name of its own.`);
    linesByName.set(database.name.toLowerCase(), name.line);
  }
  return databases;
}

/**
 * Warns where two databases share a deep link without {0}. Each catalogue knows only its own addresses, so both may
 * give the same one to a record.
 */
function warnOfSharedAddresses(database: DatabaseSettings, all: DatabaseSettings[], spot: Spot): void {
  const { addressing, deepLink } = database;
  const first = all.find((other) => other.deepLink.join() === deepLink.join());
  if (addressing && deepLink.length === 1 && first !== database)
    spot.warn(
      `has the deep link of ${first?.name}, so a value that both have is listed twice and leads to one record. Give each a path of its own.`,
    );
}

function resolveSite({ name, logo, url, colour, accent }: WrittenSettings['Site'], publicUrl: string): SiteSettings {
  const publicFileUrl = (file: string): string => {
    const segments = file.replace(/^\.?[\\/]?(public[\\/])?/i, '').split(/[\\/]/);
    return `${publicUrl}/${segments.map(encodeURIComponent).join('/')}`;
  };
  return { name, logo: typeof logo === 'object' ? publicFileUrl(logo.file) : logo, url, colour, accent };
}
