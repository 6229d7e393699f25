import { MAX_PRIREF, MAX_URL_LENGTH } from '../domain/limits.js';
import { type DeepLink, isOurs, linkTo, parseDeepLink } from '../domain/links.js';
import type { Element } from './document.js';
import type { Values } from './values.js';

/** One `RedirectUrl` or `BaseUrl`. */
export function readDeepLink(element: Element, publicUrl: string, values: Values): DeepLink | undefined {
  const { problems } = values;
  const template = values.url(element);
  if (template === undefined) return undefined;

  // The URL is not quoted, because a wrong one may hold a password.
  const deepLink = parseDeepLink(template);
  if (!deepLink) {
    return problems.error(
      element,
      'must be a full URL without a password, such as https://collection.example.org/details/collect/{0}.',
    );
  }
  if (/[{}]/.test(template.replaceAll('{0}', ''))) {
    return problems.error(
      element,
      'has braces that are not {0}. Write {0} for the record number, and %7B or %7D for a brace.',
    );
  }
  if (linkTo(deepLink, MAX_PRIREF).length > MAX_URL_LENGTH) {
    return problems.error(element, `is too long: search engines take ${MAX_URL_LENGTH} characters. Shorten it.`);
  }
  if (deepLink[0]?.includes('#')) {
    const report = isOurs(deepLink, publicUrl) ? 'error' : 'warn';
    problems[report](
      element,
      'has the record number after a #, where no server or search engine sees it. Put it in the path or query.',
    );
  }
  const inOurScheme = deepLink.with(0, (deepLink[0] ?? '').replace(/^https?:/, new URL(publicUrl).protocol));
  if (isOurs(inOurScheme, publicUrl) && !isOurs(deepLink, publicUrl)) {
    problems.error(
      element,
      'differs from PublicUrl only in http and https, so it would redirect to itself. Give both the same.',
    );
  }
  if (!template.includes('{0}') && /[a-z0-9]$/i.test(deepLink[0] ?? '')) {
    problems.warn(
      element,
      `has no {0}, so record 7 is at ${linkTo(deepLink, 7)}. If that is wrong, write {0} where the number goes.`,
    );
  }
  return deepLink;
}
