import { normaliseUrl } from '../../domain/links.js';
import { SitemapperError } from '../../platform/errors.js';

// What belongs to one visit or one visitor, and not to the record.
const PASSING_PARAMETER = /^(utm_\w+|fbclid|gclid|\w*sess(ion)?_?id|sid|sig|\w*token|api_?key|password)=/i;
const SESSION_IN_PATH = /;jsessionid=[^/?]*|\/\([A-Z]\(\w+\)\)/gi;
const WHOLE_NUMBER = /(?<=[/=])[1-9]\d{0,9}(?=$|[/&?]|\.[a-z]{3,4}(?:$|\?))/g;

/** The deep link of which a record's URL is an instance. */
export function deriveDeepLink(pasted: string): string {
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
  const following = (pattern: RegExp): RegExpExecArray[] =>
    numbers.filter(({ index }) => pattern.test(rest.slice(0, index)));
  const counters = following(/[/?&](page|view|image|tab)[/=]$/i);
  const [found, rival] =
    [/[?&]priref=$/i, /[?&](record|object)?_?id=$/i, /^[^?]*$/, /=$/]
      .map((pattern) => following(pattern).filter((number) => !counters.includes(number)))
      .find(({ length }) => length > 0) ?? [];
  if (found && rival)
    throw new SitemapperError(
      'settings',
      'That address has several numbers. Write {0} in place of the record number (priref).',
    );
  if (found) return `${origin}${rest.slice(0, found.index)}{0}${rest.slice(found.index + found[0].length)}`;
  const cure = /\d/.test(hash)
    ? 'What follows the # is never seen by a search engine.'
    : 'If one is there, write {0} in its place.';
  throw new SitemapperError(
    'settings',
    `That address shows no record number (priref). ${cure} Without a record URL, Sitemapper makes the pages itself.`,
  );
}
