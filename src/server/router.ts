import type { Spelling } from '../domain/links.js';
import type { Range } from '../domain/ranges.js';
import { isBlock } from '../publish/pages/browse.js';
import type { Sitemap } from '../publish/sitemaps/sitemap.js';
import type { Collection } from '../runtime/collection.js';
import type { Images } from '../runtime/images.js';
import type { Service } from '../runtime/service.js';
import { type Address, parseAddress, withoutBase } from './address.js';
import { type Candidate, createRecordFinder } from './record-links.js';

export interface SitemapRoute {
  kind: 'sitemap';
  /** Absent for a sitemap address that names no database of ours. */
  describe?: () => Sitemap;
  /** A `.gz` file, which is compressed whatever the request accepts. */
  isGzipFile?: boolean;
}

export interface RecordRoute {
  kind: 'record';
  candidates: Candidate[];
}

export interface BrowseRoute {
  kind: 'browse';
  database: Collection;
  block?: Range;
}

export interface ImageRoute {
  kind: 'image';
  images: Images;
  priref: number;
  name: string;
}

export type Route =
  | SitemapRoute
  | RecordRoute
  | BrowseRoute
  | ImageRoute
  | { kind: 'front' | 'robots' | 'health' | 'readiness' }
  | { kind: 'key'; key: string }
  | { kind: 'file'; path: string };

const FIXED = new Map<string, Route>([
  ['', { kind: 'front' }],
  ['/robots.txt', { kind: 'robots' }],
  ['/healthz', { kind: 'health' }],
  ['/readyz', { kind: 'readiness' }],
]);

/**
 * Finds the route for a request's URL. It is not left to Fastify's router, because the paths depend on the settings,
 * deep links can be told apart by their query, and PublicUrl's path may or may not be in front.
 */
export function createRouter({ settings, databases, rootDatabases, rootIndex }: Service): (url: string) => Route {
  const base = parseAddress(settings.publicUrl).path;
  const byName = new Map<string | undefined, Collection>(
    databases.map((database) => [database.settings.name.toLowerCase(), database]),
  );
  const findRecords = createRecordFinder(databases, base);

  function databaseSitemap(path: string): Route | undefined {
    const [, spelling, name, start] = /^\/(sitemapper(?:\.ashx)?)\/([^/]+)(?:\/sitemap\/(\d{1,10}))?$/.exec(path) ?? [];
    const database = byName.get(name);
    if (!database) return undefined;
    return {
      kind: 'sitemap',
      describe: () => (start === undefined ? database.index(spelling as Spelling) : database.urlSet(Number(start))),
    };
  }

  function rootSitemap(path: string): Route | undefined {
    const [isMatch, name, start, gz] = /^\/sitemap(?:-([^/]+)-(\d{1,10}))?\.xml(\.gz)?$/.exec(path) ?? [];
    if (!isMatch) return undefined;
    const database = rootDatabases.find((each) => each === byName.get(name));
    const describe = name === undefined ? rootIndex : database && (() => database.urlSet(Number(start)));
    return describe && { kind: 'sitemap', describe, isGzipFile: gz !== undefined };
  }

  function record(address: Address): Route | undefined {
    const candidates = findRecords(address);
    return candidates.length > 0 ? { kind: 'record', candidates } : undefined;
  }

  function browseList(path: string): Route | undefined {
    const [, name, lower, upper] = /^\/browse\/([^/]+)(?:\/([1-9]\d{0,9})-([1-9]\d{0,9}))?$/.exec(path) ?? [];
    const database = byName.get(name);
    const block = lower === undefined ? undefined : { lower: Number(lower), upper: Number(upper) };
    return database?.settings.browse && (!block || isBlock(block)) ? { kind: 'browse', database, block } : undefined;
  }

  function image(path: string): Route | undefined {
    const [, databaseName, priref, name = ''] = /^\/images\/([^/]+)\/([1-9]\d{0,9})\/(.+)$/i.exec(path) ?? [];
    const images = byName.get(databaseName?.toLowerCase())?.images;
    return images && { kind: 'image', images, priref: Number(priref), name };
  }

  function keyFile(path: string): Route | undefined {
    const key = settings.indexNow?.key;
    return key && path === `/${key.toLowerCase()}.txt` ? { kind: 'key', key } : undefined;
  }

  function known(address: Address): Route | undefined {
    const path = address.path.toLowerCase();
    const listing = databaseSitemap(path) ?? rootSitemap(path) ?? browseList(path);
    return listing ?? record(address) ?? image(address.path) ?? keyFile(path) ?? FIXED.get(path);
  }

  return (url) => {
    const whole = parseAddress(url);
    const inner = base === '' ? whole : { ...whole, path: withoutBase(whole.path, base) ?? whole.path };
    // With a base of /SiteMapper, /sitemapper/collect may be a route with the base already taken off.
    const route = known(inner) ?? (inner.path === whole.path ? undefined : known(whole));
    if (route) return route;
    return /^\/sitemapper(\.ashx)?\//i.test(inner.path) ? { kind: 'sitemap' } : { kind: 'file', path: inner.path };
  };
}
