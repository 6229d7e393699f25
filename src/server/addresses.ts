import { unescape as percentDecode } from 'node:querystring';
import type { FastifyInstance } from 'fastify';
import type { DeepLink } from '../domain/links.js';
import { rememberLast } from '../platform/caches.js';
import type { WantedPage } from '../publish/pages/record-page.js';
import type { Collection } from '../runtime/collection.js';
import type { Service } from '../runtime/service.js';

/** A request's or link's path and query. */
interface Address {
  /** Decoded, without a closing slash. */
  path: string;
  query: string;
}

/** A record that an address may stand for. */
export interface Candidate extends WantedPage {
  collection: Collection;
}

/** The pattern of a record number, also for a route's parameter. */
export const RECORD_NUMBER = '([1-9]\\d{0,9})';
// Stands for the record number in a deep link. No URL of ours holds this character.
const NUMBER_MARK = '\ue000';
// Nearly every request is one, and has nothing to decode.
const PLAIN_PATH = /^\/[\w/.-]*\w$/;

/** What the settings make of a URL: PublicUrl's path in front, the databases' names, and the deep links. */
class Addresses {
  private readonly base: string;
  private readonly byName: Map<string, Collection>;
  private readonly links: (Omit<Candidate, 'priref'> & { match: LinkMatcher })[];

  constructor({ settings, databases }: Service) {
    this.base = parseAddress(settings.publicUrl).path;
    this.byName = new Map(databases.map((collection) => [collection.settings.name.toLowerCase(), collection]));
    const deepLinks = databases
      .filter(({ settings }) => settings.isDeepLinkOurs)
      .flatMap((collection) =>
        collection.settings.versions
          // The most exact comes first, because ?id=7&lang=nl also has all that ?id=7 asks for.
          .toSorted((a, b) => parameterCountOf(b.deepLink) - parameterCountOf(a.deepLink))
          .map((version) => ({ collection, version, match: createLinkMatcher(version.deepLink, this.base) })),
      );
    const detailsLinks = databases.map((collection) => ({
      collection,
      version: collection.settings.versions[0],
      match: createLinkMatcher([`/details/${collection.settings.name}/`, ''], ''),
    }));
    this.links = [...deepLinks, ...detailsLinks];
  }

  /**
   * The URL that Fastify routes by: without PublicUrl's path, and with a deep link turned into the `/details` route.
   * Its path is in lower case. The router's own `caseSensitive: false` misses ".XML" after a parameter, and any name with an İ.
   */
  rewrite(url: string, router: Pick<FastifyInstance, 'findRoute'>): string {
    // The router answers this with 400.
    if (hasBrokenEscape(url)) return url;
    const address = parseAddress(url);
    const [record] = this.recordsAt(address);
    if (record) return `/details/-/${record.priref}`;

    const whole = routableUrl(address);
    const inner = withoutBase(address.path, this.base);
    if (inner === address.path) return whole;
    // With a PublicUrl that ends in /SiteMapper, /sitemapper/collect is a route from which a proxy took that path off.
    const name = router.findRoute({ method: 'GET', url: whole })?.params.collection;
    return name !== undefined && this.collection(name) ? whole : routableUrl({ ...address, path: inner });
  }

  /** By its name in lower case, as a route's `:collection` has it. */
  collection(name: string): Collection | undefined {
    return this.byName.get(name);
  }

  /** There can be several, since the databases for several datasets can share one deep link. */
  recordsAt(address: Address): Candidate[] {
    const inner = withoutBase(address.path, this.base);
    const found = this.matching({ path: inner, query: address.query });
    return found.length > 0 || inner === address.path ? found : this.matching(address);
  }

  /** The path below PublicUrl's, in the request's own letter case. */
  pathOf(url: string): string {
    return withoutBase(parseAddress(url).path, this.base);
  }

  private matching(address: Address): Candidate[] {
    const found: Candidate[] = [];
    for (const { collection, version, match } of this.links) {
      const priref = match(address);
      if (priref !== undefined && !found.some((earlier) => earlier.collection === collection))
        found.push({ collection, version, priref });
    }
    return found;
  }
}

/** Worked out again when an edit to the settings has given the host a new service. */
export const addressesOf = rememberLast((service: Service) => new Addresses(service));

export function parseAddress(url: string): Address {
  if (PLAIN_PATH.test(url)) return { path: url, query: '' };
  const [, path = '', query = ''] = /^(?:https?:\/\/[^/?#]*)?([^?#]*)(?:\?([^#]*))?/i.exec(url) ?? [];
  return { path: percentDecode(path).normalize().replace(/\/$/, ''), query };
}

function routableUrl({ path, query }: Address): string {
  const lower = path.toLowerCase();
  const encoded = PLAIN_PATH.test(lower) ? lower : encodeURI(lower || '/').replace(/[?#]/g, encodeURIComponent);
  return query === '' ? encoded : `${encoded}?${query}`;
}

function hasBrokenEscape(url: string): boolean {
  try {
    if (url.includes('%')) decodeURI(url.replace(/[?#].*/s, ''));
    return false;
  } catch {
    return true;
  }
}

/** The rest of a path that begins with `base` in any letter case, or else the path as it is. */
function withoutBase(path: string, base: string): string {
  if (base === '' || path.slice(0, base.length).toLowerCase() !== base.toLowerCase()) return path;
  return path.length === base.length || path[base.length] === '/' ? path.slice(base.length) : path;
}

type LinkMatcher = (address: Address) => number | undefined;

/** Reads the record number from addresses of a deep link's shape. Their parameters may come in any order, among others. */
function createLinkMatcher(deepLink: DeepLink, base: string): LinkMatcher {
  const template = parseAddress(deepLink.join(NUMBER_MARK));
  const pathPattern = toPattern(withoutBase(template.path, base));
  const parameterPatterns = parametersIn(template.query).map(toPattern);
  return ({ path, query }) => {
    const pathMatch = pathPattern.exec(path);
    if (!pathMatch) return undefined;
    const parameters = parametersIn(query);
    const matches = [
      pathMatch,
      ...parameterPatterns.map((pattern) => parameters.map((parameter) => pattern.exec(parameter)).find(Boolean)),
    ];
    const [number, ...others] = new Set(matches.flatMap((match) => match?.slice(1) ?? []));
    return matches.every(Boolean) && number !== undefined && others.length === 0 ? Number(number) : undefined;
  };
}

/** Each decoded, as `name=value`. */
function parametersIn(query: string): string[] {
  return [...new URLSearchParams(query)].map(([name, value]) => `${name}=${value}`);
}

function parameterCountOf(deepLink: DeepLink): number {
  return parametersIn(parseAddress(deepLink.join('1')).query).length;
}

function toPattern(template: string): RegExp {
  const literal = template.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`^${literal.replaceAll(NUMBER_MARK, RECORD_NUMBER)}$`, 'i');
}
