import { SitemapperError } from '../model/errors.js';
import { normaliseUrl } from '../model/links.js';

// What belongs to one visit or one search, and not to the record.
const PASSING_PARAMETER = /^(utm_\w+|fbclid|gclid|\w*sess(ion)?_?id|sid)=/i;
const SESSION_IN_PATH = /;jsessionid=[^/?]*|\/\([A-Z]\(\w+\)\)/gi;
const WHOLE_NUMBER = /(?<=[/=])[1-9]\d{0,9}(?=$|[/&?]|\.[a-z]{3,4}(?:$|\?))/g;

/** The deep link of which a record's URL is an instance. `known` are record numbers that the source has. */
export function deriveDeepLink(pasted: string, known: ReadonlySet<number>): string {
  const template = pasted.trim().replace(/%7B0%7D/i, '{0}');
  const normal = normaliseUrl(template);
  if (!normal)
    throw new SitemapperError(
      'settings',
      "Give the whole address of a record's page, beginning with https:// and without a password.",
    );
  if (template.includes('{0}')) return template;

  const { origin, pathname, search, hash } = new URL(normal);
  const query = search
    .slice(1)
    .split('&')
    .filter((parameter) => parameter && !PASSING_PARAMETER.test(parameter));
  const rest = pathname.replace(SESSION_IN_PATH, '') + (query.length > 0 ? `?${query.join('&')}` : '');
  const numbers = [...rest.matchAll(WHOLE_NUMBER)];
  const follows =
    (pattern: RegExp) =>
    ({ index }: RegExpExecArray): boolean =>
      pattern.test(rest.slice(0, index));
  const inPath = numbers.filter(follows(/^[^?]*$/));
  const isKnown = ([digits]: RegExpExecArray): boolean => known.has(Number(digits));
  const found =
    numbers.find(follows(/[?&]priref=$/i)) ??
    numbers.find(follows(/[?&](record|object)?_?id=$/i)) ??
    inPath.findLast(isKnown) ??
    inPath.at(-1) ??
    numbers.find(isKnown) ??
    numbers[0];
  if (found) return `${origin}${rest.slice(0, found.index)}{0}${rest.slice(found.index + found[0].length)}`;
  const cure = /\d/.test(hash)
    ? 'What follows the # is never seen by a search engine.'
    : 'If one is there, write {0} in its place.';
  throw new SitemapperError(
    'settings',
    `That address shows no record number (priref). ${cure} Without a record URL, Sitemapper makes the pages itself.`,
  );
}
