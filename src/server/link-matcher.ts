import { type Place, parametersIn, parsePlace } from '../domain/addressing.js';
import type { DeepLink } from '../domain/links.js';
import { PLACEHOLDER } from '../domain/record-links.js';

/** Undefined if the path and query do not fit the deep link. One that has only fields gives no number. */
export type LinkMatcher = (place: Place) => { priref?: number } | undefined;

/** The pattern of a record number, also for a route's parameter. */
export const RECORD_NUMBER = '([1-9]\\d{0,9})';
// These stand for the record number and for a field in a deep link. No URL of ours holds these characters.
const NUMBER_MARK = '\ue000';
const FIELD_MARK = '\ue001';

/** Reads the record number from places of a deep link's shape. Their parameters may come in any order, among others. */
export function createLinkMatcher(deepLink: DeepLink, base: string): LinkMatcher {
  const template = templateOf(deepLink);
  const pathPattern = toPattern(withoutBase(template.path, base));
  const parameterPatterns = parametersIn(template.query).map((parameter) => toPattern(parameter));
  return ({ path, query }) => {
    const pathMatch = pathPattern.exec(path);
    if (!pathMatch) return undefined;
    const parameters = parametersIn(query);
    const matches = [
      pathMatch,
      ...parameterPatterns.map((pattern) => parameters.map((parameter) => pattern.exec(parameter)).find(Boolean)),
    ];
    const [number, ...others] = new Set(matches.flatMap((match) => match?.slice(1) ?? []));
    return matches.every(Boolean) && others.length === 0 ? { priref: Number(number) || undefined } : undefined;
  };
}

/** For a deep link with one field: that field's value in this path and query. */
export function fieldValueAt(deepLink: DeepLink, place: Place): string | undefined {
  const partsOf = ({ path, query }: Place): string[] => [path, ...parametersIn(query)];
  const template = partsOf(templateOf(deepLink)).find((part) => part.includes(FIELD_MARK));
  if (template === undefined) return undefined;
  const pattern = toPattern(template, '(?<field>.+?)');
  return partsOf(place)
    .map((part) => pattern.exec(part)?.groups?.field)
    .find(Boolean);
}

export function parameterCountOf(deepLink: DeepLink): number {
  return parametersIn(parsePlace(deepLink.join('1')).query).length;
}

/** The rest of a path that begins with `base` in any letter case, or else the path as it is. */
export function withoutBase(path: string, base: string): string {
  if (base === '' || path.slice(0, base.length).toLowerCase() !== base.toLowerCase()) return path;
  return path.length === base.length || path[base.length] === '/' ? path.slice(base.length) : path;
}

function templateOf(deepLink: DeepLink): Place {
  return parsePlace(deepLink.join(NUMBER_MARK).replace(PLACEHOLDER, FIELD_MARK));
}

/** All from the first field to the last is one wildcard, since several would let a long request take seconds to match. */
function toPattern(template: string, wildcard = '.+?'): RegExp {
  const literal = template.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const fields = new RegExp(`${FIELD_MARK}(.*${FIELD_MARK})?`, 's');
  return new RegExp(`^${literal.replace(fields, wildcard).replaceAll(NUMBER_MARK, RECORD_NUMBER)}$`, 'is');
}
