import { percentEncode } from '../platform/escape.js';

/** An absolute, percent-encoded URL, cut wherever the record number goes. */
export type DeepLink = string[];

// Stands in for {0} while the URL parser, which would encode the braces, does its work.
const NUMBER_MARK = 'x0priref0x';

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** The one spelling of an http(s) URL that we publish, or undefined if the text is no such URL. */
export function normaliseUrl(text: string): string | undefined {
  if (!isHttpUrl(text)) return undefined;
  const url = new URL(text);
  if (url.username || url.password) return undefined;
  return url.origin + percentEncode(url.href.slice(url.origin.length));
}

export function parseDeepLink(template: string): DeepLink | undefined {
  const url = normaliseUrl(template.replaceAll('{0}', NUMBER_MARK));
  if (url === undefined || new URL(url).origin.includes(NUMBER_MARK)) return undefined;
  return url.includes(NUMBER_MARK) ? url.split(NUMBER_MARK) : [url, ''];
}

export function linkTo(deepLink: DeepLink, priref: number): string {
  return deepLink.join(String(priref));
}

export function originOf(deepLink: DeepLink): string {
  return new URL(linkTo(deepLink, 1)).origin;
}

/** Whether the link lies under the public URL, whose path matches in any letter case as our routes do. */
export function isOurs(deepLink: DeepLink, publicUrl: string): boolean {
  const link = linkTo(deepLink, 1).toLowerCase();
  return ['/', '?', '#'].some((separator) => link.startsWith(publicUrl.toLowerCase() + separator));
}

/** `sitemapper.ashx` is the spelling of Axiell's service, kept for URLs that are already submitted. */
export const SPELLINGS = ['sitemapper', 'sitemapper.ashx'] as const;
export type Spelling = (typeof SPELLINGS)[number];

export function indexUrl(publicUrl: string, name: string, spelling: Spelling = 'sitemapper'): string {
  return `${publicUrl}/${spelling}/${percentEncode(name)}`;
}

export function urlSetLink(publicUrl: string, name: string, spelling: Spelling): DeepLink {
  return [`${indexUrl(publicUrl, name, spelling)}/sitemap/`, ''];
}

export function rootIndexUrl(publicUrl: string): string {
  return `${publicUrl}/sitemap.xml`;
}

export function rootUrlSetLink(publicUrl: string, name: string): DeepLink {
  return [`${publicUrl}/sitemap-${percentEncode(name)}-`, '.xml'];
}

export function browseUrl(publicUrl: string, name: string): string {
  return `${publicUrl}/browse/${percentEncode(name)}`;
}

/** An address for a message. Its query may hold a key. */
export function withoutQuery(url: string): string {
  return url.replace(/\?.*/s, '');
}
