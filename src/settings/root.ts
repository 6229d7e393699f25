import path from 'node:path';
import { readDatabase, type SharedSettings } from './database.js';
import { childOf, childrenOf, type Element } from './document.js';
import { readIndexNow } from './index-now.js';
import { publicFolderOf, refuseInPublicFolder } from './public-folder.js';
import { readPublicUrl } from './public-url.js';
import { linkToPages } from './second-way.js';
import type { DatabaseSettings, Settings } from './settings.js';
import { readSite } from './site.js';
import { readTrustProxy } from './trust-proxy.js';
import type { Values } from './values.js';

/** What comes from the command line, and not from the file. */
export interface Overrides {
  /** For our own name while there is no PublicUrl. */
  port: number;
  /** These two beat the file. */
  publicUrl?: string;
  stateDir?: string;
}

/** Reads `SiteMapParameters`. */
export function readSettings(root: Element, options: Overrides & { file: string }, values: Values): Settings {
  const child = (name: string): Element | undefined => childOf(root, name);
  readPathMaps(root, values);
  const givenUrl = options.publicUrl ?? readPublicUrl(child('PublicUrl'), values);
  const publicUrl = givenUrl ?? `http://localhost:${options.port}`;
  const robotsFile = values.localPath(child('RobotsFile'));
  const logFile = child('LogFile');
  const language = values.language(child('Language')) ?? 'en';
  const indexNow = readIndexNow(child('IndexNow'), values);
  const timeZone = values.timeZone(child('TimeZone'));
  return {
    file: path.resolve(options.file),
    folder: values.folder,
    publicUrl,
    hasPublicUrl: givenUrl !== undefined,
    stateDir: readStateDir(child('StateDir'), options.stateDir, values),
    robotsFile: robotsFile ?? path.join(publicFolderOf(values.folder), 'robots.txt'),
    hasRobotsFile: robotsFile !== undefined,
    log: {
      file: readPrivatePath(logFile, 'mapper.txt', values),
      maxKilobytes: values.kilobytes(logFile?.attributes.maxSize) ?? 10 * 1024,
      keep: values.integer(logFile?.attributes.keep, 1, 1000) ?? 5,
    },
    pathMaps: values.pathMaps,
    pageTimeoutSeconds: values.integer(child('PageTimeout'), 1, 600) ?? 5,
    trustedProxies: readTrustProxy(child('TrustProxy'), values),
    site: readSite(child('Site'), publicUrl, values),
    language,
    indexNow,
    databases: readDatabases(root, { publicUrl, timeZone, language, hasIndexNow: indexNow !== undefined }, values),
  };
}

function readPathMaps(root: Element, values: Values): void {
  const maps = childrenOf(root, 'PathMap').flatMap((element) => {
    const from = values.text(values.required(element, 'from', String.raw`\\files\axiell`));
    const to = values.localPath(values.required(element, 'to', '/mnt/axiell'));
    return from && to ? [{ from, to }] : [];
  });
  values.pathMaps.push(...maps);
}

function readStateDir(element: Element | undefined, given: string | undefined, values: Values): string {
  if (!given) return readPrivatePath(element, '.sitemapper', values);
  refuseInPublicFolder({ line: element?.line ?? 1, label: '--state-dir' }, path.resolve(given), values);
  return path.resolve(given);
}

function readPrivatePath(element: Element | undefined, fallback: string, values: Values): string {
  const file = values.localPath(element) ?? path.join(values.folder, fallback);
  if (element) refuseInPublicFolder(element, file, values);
  return file;
}

function readDatabases(root: Element, shared: SharedSettings, values: Values): DatabaseSettings[] {
  const list = childOf(root, 'databaseLocationList');
  const elements = childrenOf(list, 'DatabaseLocation');
  if (elements.length === 0) {
    values.problems.error(list ?? root, 'has no database. Add a <DatabaseLocation> inside <databaseLocationList>.');
  }
  const linesByName = new Map<string, number>();
  const read = elements.map((element) => ({ element, database: readDatabase(element, shared, values) }));
  const databases = read.map(({ database }) => database);
  for (const { element, database } of read) {
    const spotOf = (name: string): Element => childOf(element, name) ?? element;
    const taken = linesByName.get(database.name.toLowerCase());
    if (database.name && taken !== undefined) {
      values.problems.error(spotOf('Name'), `is already used on line ${taken}. Give each database a name of its own.`);
    }
    linesByName.set(database.name.toLowerCase(), spotOf('Name').line);
    if (database.source.type === 'file') refuseInPublicFolder(spotOf('Source'), database.source.path, values);
    if (database.location) refuseInPublicFolder(spotOf('Location'), database.location.path, values);
    if (database.images?.folder) refuseInPublicFolder(spotOf('Images'), database.images.folder, values);
    linkToPages(database, databases, element, values);
  }
  return databases;
}
