import { MAX_URL_LENGTH } from './limits.js';
import { type DeepLink, linkTo, normaliseUrl, originOf, parseDeepLink } from './links.js';

// Links that are made from a record's fields. Such a `DeepLink` keeps its `{field}` and `{field|form}` as they were
// written, which is safe because every other brace in it is percent-encoded.

export const FIELD_NAME = String.raw`[\p{L}_][\p{L}\p{N}_.:-]*`;
const AS_WRITTEN = new RegExp(String.raw`\{\s*(${FIELD_NAME})\s*(?:\|\s*(path|slug)\s*)?\}`, 'giu');
export const PLACEHOLDER = /\{([^{}|]+)(?:\|(\w+))?\}/g;
// A browser, and some proxies after decoding, would take these for steps up and down the path.
const DOT_SEGMENT = /(^|\/|%2F|%5C)\.\.?($|\/|%2F|%5C)/;
// Letters whose accent Unicode does not split off.
const PLAIN_LETTERS: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', ħ: 'h', ı: 'i', ß: 'ss', æ: 'ae', œ: 'oe' };

export function slugOf(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[øłđħıßæœ]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize()
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter(Boolean)
    .join('-');
}

/** Encodes the apostrophe too, since a URL parser would do so in a query. */
function encodeSegment(value: string): string {
  return encodeURIComponent(value.replace(/\p{Surrogate}/gu, '\ufffd')).replaceAll("'", '%27');
}

/** How a value is written in a link, by what follows its `|`. */
export const FORMS = {
  segment: encodeSegment,
  path: (value: string): string => value.split('/').map(encodeSegment).join('/'),
  slug: (value: string): string => encodeSegment(slugOf(value)),
};

/** As `parseDeepLink`, but the number is appended only to a template that names no field either. */
export function parseRecordLink(template: string): DeepLink | undefined {
  const placeholders: string[] = [];
  const marked = template.replace(AS_WRITTEN, (_, field: string, form?: string) => {
    placeholders.push(`{${field}${form ? `|${form.toLowerCase()}` : ''}}`);
    return `x0field${placeholders.length - 1}x`;
  });
  const parts = parseDeepLink(marked);
  if (!parts || placeholders.length === 0) return parts;
  if (originOf(parts).includes('x0field')) return undefined;
  return parts
    .slice(0, template.includes('{0}') ? undefined : 1)
    .map((part) => part.replace(/x0field(\d+)x/g, (mark, at: string) => placeholders[Number(at)] ?? mark));
}

/** The field's name, if the template is nothing but one `{field}`. */
export function loneFieldIn(template: string): string | undefined {
  return new RegExp(String.raw`^\{\s*(${FIELD_NAME})\s*\}$`, 'u').exec(template)?.[1];
}

/** For a field that holds the whole URL. */
export function wholeUrlLink(origin: string, field: string): DeepLink {
  return [`${origin}/{${field}|url}`];
}

export function hasStrayBraces(template: string): boolean {
  return /[{}]/.test(template.replaceAll('{0}', '').replace(AS_WRITTEN, ''));
}

export function linkFieldsOf(deepLinks: DeepLink[]): string[] {
  const matches = deepLinks.flatMap((link) => [...link.join('').matchAll(PLACEHOLDER)]);
  return [...new Set(matches.map(([, field = '']) => field))];
}

/** Undefined if a value is missing, or gives no URL that a search engine could use. */
export function fillLink(
  deepLink: DeepLink,
  priref: number,
  valueIn: (field: string) => string | undefined,
): string | undefined {
  let isComplete = true;
  const url = linkTo(deepLink, priref).replace(PLACEHOLDER, (_, field: string, form = 'segment') => {
    const value = valueIn(field) ?? '';
    const written = form === 'url' ? pathOn(originOf(deepLink), value) : FORMS[form as keyof typeof FORMS](value);
    isComplete &&= written !== '' && !DOT_SEGMENT.test(written);
    return written;
  });
  return isComplete && url.length <= MAX_URL_LENGTH ? url : undefined;
}

/** What follows the origin and its slash, or nothing for a URL elsewhere. */
function pathOn(origin: string, value: string): string {
  const url = normaliseUrl(value);
  return url?.startsWith(`${origin}/`) ? url.slice(origin.length + 1) : '';
}
