import type { Spelling } from '../model/links.js';
import type { Database } from '../service/database.js';
import type { Service } from '../service/service.js';
import type { Sitemap } from '../sitemaps/sitemap.js';
import { type Address, createLinkMatcher, parseAddress, withoutBase } from './address.js';

export interface SitemapRoute {
  kind: 'sitemap';
  /** Absent for a sitemap address that names no database of ours. */
  describe?: () => Sitemap;
  /** A `.gz` file, which is compressed whatever the request accepts. */
  isGzipFile?: boolean;
}

export interface RecordRoute {
  kind: 'record';
  /** Databases for several datasets can share one deep link. */
  candidates: { database: Database; priref: number }[];
}

export type Route =
  SitemapRoute | RecordRoute | { kind: 'front' | 'robots' | 'health' | 'readiness' } | { kind: 'file'; path: string };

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
  const named = (name: string | undefined, among = databases): Database | undefined =>
    among.find((database) => database.settings.name.toLowerCase() === name);
  const recordLinks = [
    ...databases
      .filter((database) => database.settings.isDeepLinkOurs)
      .map((database) => ({ database, match: createLinkMatcher(database.settings.deepLink, base) })),
    ...databases.map((database) => ({
      database,
      match: createLinkMatcher([`/details/${database.settings.name}/`, ''], ''),
    })),
  ];

  function databaseSitemap(path: string): Route | undefined {
    const [, spelling, name, start] = /^\/(sitemapper(?:\.ashx)?)\/([^/]+)(?:\/sitemap\/(\d{1,10}))?$/.exec(path) ?? [];
    const database = named(name);
    if (!database) return undefined;
    return {
      kind: 'sitemap',
      describe: () => (start === undefined ? database.index(spelling as Spelling) : database.urlSet(Number(start))),
    };
  }

  function rootSitemap(path: string): Route | undefined {
    const [isMatch, name, start, gz] = /^\/sitemap(?:-([^/]+)-(\d{1,10}))?\.xml(\.gz)?$/.exec(path) ?? [];
    if (!isMatch) return undefined;
    const database = named(name, rootDatabases);
    const describe = name === undefined ? rootIndex : database && (() => database.urlSet(Number(start)));
    return describe && { kind: 'sitemap', describe, isGzipFile: gz !== undefined };
  }

  function record(address: Address): Route | undefined {
    const candidates = recordLinks.flatMap(({ database, match }) => {
      const priref = match(address);
      return priref === undefined ? [] : { database, priref };
    });
    // The default deep link is the /details route, so a database can match twice.
    const distinct = candidates.filter(
      ({ database }, at) => candidates.findIndex((other) => other.database === database) === at,
    );
    return distinct.length > 0 ? { kind: 'record', candidates: distinct } : undefined;
  }

  function known(address: Address): Route | undefined {
    const path = address.path.toLowerCase();
    return databaseSitemap(path) ?? rootSitemap(path) ?? record(address) ?? FIXED.get(path);
  }

  return (url) => {
    const whole = parseAddress(url);
    const inner = { ...whole, path: withoutBase(whole.path, base) ?? whole.path };
    // With a base of /SiteMapper, /sitemapper/collect may be a route with the base already taken off.
    const route = known(inner) ?? (inner.path === whole.path ? undefined : known(whole));
    if (route) return route;
    return /^\/sitemapper(\.ashx)?\//i.test(inner.path) ? { kind: 'sitemap' } : { kind: 'file', path: inner.path };
  };
}
