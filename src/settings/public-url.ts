import { normaliseUrl } from '../domain/links.js';
import type { Element } from './document.js';
import type { Values } from './values.js';

export const PUBLIC_URL_CURE =
  'Write the address at which the world reaches the service, such as https://collection.example.org, without a query or password.';

export const NO_PUBLIC_URL =
  'PublicUrl is not set, so sitemaps are served to this machine only and no robots.txt is written.';

export function parsePublicUrl(text: string): string | undefined {
  const url = normaliseUrl(text);
  return url === undefined || /[?#]/.test(url) ? undefined : url.replace(/(?<!\/)\/+$/, '');
}

export function readPublicUrl(element: Element | undefined, values: Values): string | undefined {
  const text = values.url(element);
  if (!element || text === undefined) return undefined;
  return parsePublicUrl(text) ?? values.problems.error(element, `is not a usable URL. ${PUBLIC_URL_CURE}`);
}
