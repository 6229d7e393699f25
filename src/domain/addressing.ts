import { unescape as percentDecode } from 'node:querystring';
import { fingerprint } from '../platform/fingerprint.js';
import { folded } from '../platform/wording.js';
import type { Version } from './languages.js';
import { type DeepLink, linkTo } from './links.js';
import { fillLink, linkFieldsOf } from './record-links.js';

// Where a deep link has a field, a record's URLs cannot be made from its number, so the catalogue keeps them. A
// record's address is their paths, one for each language and with spaces between them.

export interface Addressing {
  /** What the paths follow: PublicUrl where the pages are ours, and otherwise the site's origin. */
  base: string;
  versions: Version[];
  /** Only where the pages are ours: for each language, the link of a record that has no address of its own. */
  fallbacks?: DeepLink[];
}

/** A request's or link's path and query. */
export interface Place {
  /** Decoded, without a closing slash. */
  path: string;
  query: string;
}

// A path with no query and nothing to decode, as nearly every request has.
export const PLAIN_PATH = /^\/[\w/.-]*\w$/;
const OWN_ROUTE = /^\/((browse|images|sitemapper(\.ashx)?)\/.*|sitemap(-.*)?\.xml(\.gz)?|[^/]+\.txt|healthz|readyz)$/i;

/** Undefined if the record has no URL in one of the languages, or one that is taken by the service itself. */
export function addressOf(
  addressing: Addressing,
  priref: number,
  valueIn: (field: string, language: string) => string | undefined,
): string | undefined {
  const { base, versions, fallbacks } = addressing;
  const paths = versions.map(({ deepLink, language }) =>
    fillLink(deepLink, priref, (field) => valueIn(field, language))?.slice(base.length),
  );
  if (!paths.every((path) => path !== undefined)) return undefined;
  const [details] = fallbacks?.[0] ?? [];
  if (details && paths.some((path) => isTaken(parsePlace(path), parsePlace(details.slice(base.length)))))
    return undefined;
  const address = paths.join(' ');
  return paths.length === 1 || new Set(keysOf(addressing, address)).size === paths.length ? address : undefined;
}

/** Whether the service's own routes use this path. `details` is the path under which records are served by number. */
function isTaken(place: Place, details: Place): boolean {
  return isOwnRoute(place) || folded(place.path).replace(/\d+$/, '') === `${folded(details.path)}/`;
}

export function addressFieldsOf(addressing: Addressing | undefined): string[] {
  return linkFieldsOf(addressing?.versions.map(({ deepLink }) => deepLink) ?? []);
}

export function fallbackAddressOf({ base, fallbacks }: Addressing, priref: number): string | undefined {
  return fallbacks?.map((link) => linkTo(link, priref).slice(base.length)).join(' ');
}

/** All that a stored address depends on. A new PublicUrl is no part of it. */
export function patternOf(addressing: Addressing | undefined): string | undefined {
  if (!addressing) return undefined;
  const { base, versions, fallbacks } = addressing;
  const pathOf = (link: DeepLink): string => link.join('{0}').slice(base.length);
  return fingerprint(
    versions.map(({ language, deepLink }) => [language, pathOf(deepLink)]),
    fallbacks?.map(pathOf),
  );
}

/**
 * A digest of each path, equal for two paths that lead to the same page. Our own pages ignore letter case,
 * percent-encoding and doubled slashes; another site may not, so its paths are compared exactly.
 */
export function keysOf({ fallbacks }: Addressing, address: string): string[] {
  return address.split(' ').map((path) => (fallbacks ? keyOf(parsePlace(path)) : fingerprint(path)));
}

/** With `like`, only the query parameters that `like` has count, since a request may carry others too. */
export function keyOf({ path, query }: Place, like?: Place): string {
  const nameOf = (parameter: string): string => parameter.slice(0, parameter.indexOf('='));
  const names = like && parametersIn(like.query).map(folded).map(nameOf);
  const parameters = parametersIn(query).map(folded);
  return fingerprint(
    folded(path).replace(/\/+(?=\/|$)/g, ''),
    parameters.filter((parameter) => names?.includes(nameOf(parameter)) ?? true).sort(),
  );
}

export function isOwnRoute({ path, query }: Place): boolean {
  return path === '' ? query === '' : OWN_ROUTE.test(path);
}

export function parsePlace(url: string): Place {
  if (PLAIN_PATH.test(url)) return { path: url, query: '' };
  const [, path = '', query = ''] = /^(?:https?:\/\/[^/?#]*)?([^?#]*)(?:\?([^#]*))?/i.exec(url) ?? [];
  return { path: percentDecode(path).normalize().replace(/\/$/, ''), query };
}

/** Each decoded, as `name=value`. */
export function parametersIn(query: string): string[] {
  return query === '' ? [] : [...new URLSearchParams(query)].map(([name, value]) => `${name}=${value}`);
}
