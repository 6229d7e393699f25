import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { decodeText } from '../adlib/encoding.js';
import { hasCode, messageOf, SitemapperError } from '../model/errors.js';
import { normaliseUrl } from '../model/links.js';
import { readDatabase, type SharedSettings } from './database.js';
import { childOf, childrenOf, type Element, parseDocument } from './document.js';
import { readIndexNow } from './index-now.js';
import { linkToPages } from './pages.js';
import { isInside } from './paths.js';
import { Problems, type Spot } from './problems.js';
import type { DatabaseSettings, Settings } from './settings.js';
import { readSite } from './site.js';
import { readTrustProxy } from './trust-proxy.js';
import { type Environment, Values } from './values.js';

export interface LoadOptions {
  file: string;
  environment: Environment;
  /** For our own name while there is no PublicUrl. */
  port: number;
  /** These two come from a flag or variable, and beat the file. */
  publicUrl?: string;
  stateDir?: string;
}

const MAX_SETTINGS_BYTES = 1024 * 1024;

export const PUBLIC_URL_CURE =
  'Write the address at which the world reaches the service, such as https://collection.example.org, without a query or password.';

export const NO_PUBLIC_URL =
  'PublicUrl is not set, so sitemaps are served to this machine only and no robots.txt is written.';

export interface LoadedSettings {
  settings: Settings;
  warnings: string[];
}

/** Throws one error with a line for each thing that is wrong. */
export async function loadSettings(options: LoadOptions): Promise<LoadedSettings> {
  return parseSettings(await readSettingsText(options.file), options);
}

export function parseSettings(text: string, options: LoadOptions): LoadedSettings {
  const problems = new Problems(options.file);
  if (text.trim() === '')
    throw new SitemapperError('settings', `${options.file} is empty. Start from mapper.example.xml.`);
  const root = parseDocument(text, problems);
  const values = new Values(problems, path.dirname(path.resolve(options.file)), options.environment);
  const settings = readSettings(root, options, values);
  if (problems.hasErrors) throw problems.toError();
  return { settings, warnings: problems.warnings };
}

export function parsePublicUrl(text: string): string | undefined {
  const url = normaliseUrl(text);
  return url === undefined || /[?#]/.test(url) ? undefined : url.replace(/(?<!\/)\/+$/, '');
}

export function publicFolderOf(folder: string): string {
  return path.join(folder, 'public');
}

export async function readSettingsText(file: string): Promise<string> {
  try {
    if ((await stat(file)).size > MAX_SETTINGS_BYTES)
      throw new Error('it is over 1 MB long. Name your mapper.xml with --config.');
    return decodeText(await readFile(file));
  } catch (error) {
    const reason = hasCode(error, 'ENOENT')
      ? 'does not exist. Name your mapper.xml with --config, make one with "sitemapper init", or try "sitemapper demo" first.'
      : `cannot be read: ${messageOf(error)}`;
    throw new SitemapperError('settings', `${file} ${reason}`);
  }
}

function readSettings(root: Element, options: LoadOptions, values: Values): Settings {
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

function readPublicUrl(element: Element | undefined, values: Values): string | undefined {
  const text = values.url(element);
  if (!element || text === undefined) return undefined;
  return parsePublicUrl(text) ?? values.problems.error(element, `is not a usable URL. ${PUBLIC_URL_CURE}`);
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

/** In any letter case, because that is how files are found. */
function refuseInPublicFolder(spot: Spot, file: string, values: Values): void {
  if (path.isAbsolute(file) && isInside(publicFolderOf(values.folder).toLowerCase(), file.toLowerCase())) {
    values.problems.error(spot, 'lies in the public folder, whose files anyone can download. Move it out.');
  }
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
