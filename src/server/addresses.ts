import type { FastifyInstance } from 'fastify';
import { isOwnRoute, keyOf, PLAIN_PATH, type Place, parsePlace } from '../domain/addressing.js';
import type { Version } from '../domain/languages.js';
import type { DeepLink } from '../domain/links.js';
import { rememberLast } from '../platform/caches.js';
import { hasCode } from '../platform/errors.js';
import type { WantedPage } from '../publish/pages/record-page.js';
import type { Collection } from '../runtime/collection.js';
import type { Service } from '../runtime/service.js';
import { createLinkMatcher, type LinkMatcher, parameterCountOf, withoutBase } from './link-matcher.js';

/** A record that an address may stand for. */
export interface Candidate extends WantedPage {
  collection: Collection;
}

interface Link {
  collection: Collection;
  version: Version;
  place: Place;
  match: LinkMatcher;
}

/** What the settings make of a URL: PublicUrl's path in front, the databases' names, and the deep links. */
class Addresses {
  private readonly base: string;
  private readonly byName: Map<string, Collection>;
  private readonly byNumber: Omit<Link, 'place'>[];
  /** The deep links of our own pages that have a field, and the collections that have such links. */
  private readonly byField: Link[];
  private readonly addressed: Collection[];

  constructor({ settings, databases }: Service) {
    this.base = parsePlace(settings.publicUrl).path;
    this.byName = new Map(databases.map((collection) => [collection.settings.name.toLowerCase(), collection]));
    const ours = databases.filter(({ settings }) => settings.isDeepLinkOurs);
    this.addressed = ours.filter(({ settings }) => settings.addressing);
    this.byField = this.addressed.flatMap((collection) => this.linksOf(collection));
    const detailsLinks = databases.map((collection) => ({
      collection,
      version: collection.settings.versions[0],
      match: createLinkMatcher([`/details/${collection.settings.name}/`, ''], ''),
    }));
    this.byNumber = [
      ...ours.flatMap((collection) => this.linksOf(collection, collection.settings.addressing?.fallbacks)),
      ...detailsLinks,
    ];
  }

  /**
   * The URL that Fastify routes by: without PublicUrl's path, and with a deep link turned into the `/details` route.
   * Its path is in lower case. The router's own `caseSensitive: false` misses ".XML" after a parameter, and any name with an İ.
   */
  rewrite(url: string, router: Pick<FastifyInstance, 'findRoute'>): string {
    // The router answers this with 400.
    if (hasBrokenEscape(url)) return url;
    const place = parsePlace(url);
    const inner = { ...place, path: withoutBase(place.path, this.base) };
    if (this.recordsAt(place).length > 0 || this.fieldLinksFor(inner).some(({ match }) => match(inner)))
      return '/details/-/1';

    const whole = routableUrl(place);
    if (inner.path === place.path) return whole;
    // If PublicUrl ends in /SiteMapper, /sitemapper/collect may be our own route, with that path already taken off by
    // a proxy. So a path that names a database as it stands is left whole.
    const name = router.findRoute({ method: 'GET', url: whole })?.params.collection;
    return name !== undefined && this.collection(name) ? whole : routableUrl(inner);
  }

  /** By its name in lower case, as a route's `:collection` has it. */
  collection(name: string): Collection | undefined {
    return this.byName.get(name);
  }

  /** There can be several, since the databases for several datasets can share one deep link. */
  recordsAt(place: Place): Candidate[] {
    const inner = withoutBase(place.path, this.base);
    const found = this.matching({ path: inner, query: place.query });
    return found.length > 0 || inner === place.path ? found : this.matching(place);
  }

  /** Throws `unavailable` if this URL could be a record's address in a catalogue that cannot be read just now. */
  requireKnown(url: string): void {
    const place = { ...parsePlace(url), path: this.pathOf(url) };
    if (!isOwnRoute(place)) for (const collection of this.addressed) collection.recordAt([keyOf(place)]);
  }

  /** The path below PublicUrl's, in the request's own letter case. */
  pathOf(url: string): string {
    return withoutBase(parsePlace(url).path, this.base);
  }

  /** The most exact comes first, because ?id=7&lang=nl also has all that ?id=7 asks for. */
  private linksOf(collection: Collection, others?: DeepLink[]): Link[] {
    return collection.settings.versions
      .map((version, at) => ({ version, deepLink: others?.[at] ?? version.deepLink }))
      .sort((a, b) => parameterCountOf(b.deepLink) - parameterCountOf(a.deepLink))
      .map(({ version, deepLink }) => ({
        collection,
        version,
        place: parsePlace(deepLink.join('1')),
        match: createLinkMatcher(deepLink, this.base),
      }));
  }

  private fieldLinksFor(place: Place): Link[] {
    return this.byField.length === 0 || isOwnRoute(place) ? [] : this.byField;
  }

  /** An address that a record has or had counts before a number that can be read from it. */
  private matching(asked: Place): Candidate[] {
    const fieldLinks = this.fieldLinksFor(asked);
    const found = fieldLinks.length > 0 ? this.addressed.flatMap((each) => this.storedAt(each, asked) ?? []) : [];
    for (const { collection, version, match } of fieldLinks.length > 0
      ? [...fieldLinks, ...this.byNumber]
      : this.byNumber) {
      const priref = match(asked)?.priref;
      if (priref !== undefined && !found.some((earlier) => earlier.collection === collection))
        found.push({ collection, version, priref, asked });
    }
    return found;
  }

  private storedAt(collection: Collection, asked: Place): Candidate | undefined {
    const { versions } = collection.settings;
    const keys = [
      keyOf(asked),
      ...this.byField.filter((link) => link.collection === collection).map(({ place }) => keyOf(asked, place)),
    ];
    try {
      const found = collection.recordAt(keys);
      const version = versions.find(({ hreflang }) => hreflang === found?.hreflang) ?? versions[0];
      return found && { collection, version, priref: found.priref, asked };
    } catch (error) {
      // A public file may have this name. If none has, `requireKnown` meets the same fault.
      if (hasCode(error, 'unavailable')) return undefined;
      throw error;
    }
  }
}

/** Worked out again when an edit to the settings has given the host a new service. */
export const addressesOf = rememberLast((service: Service) => new Addresses(service));

function routableUrl({ path, query }: Place): string {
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
