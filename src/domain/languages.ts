import type { DeepLink } from './links.js';

/** A record's page in one language. */
export interface Version {
  language: string;
  /** The language, or `x-default` for the deep link that names none. */
  hreflang: string;
  deepLink: DeepLink;
}

/** A setting that may be given once for each language. */
export type Translated<T> = { language?: string; value: T }[];

export const FALLBACK = 'x-default';

/** What every version links to: all of them, and the first as the fallback. One version alone needs none. */
export function alternatesOf(versions: readonly Version[]): Version[] {
  const [first, second] = versions;
  if (!first || !second) return [];
  return first.hreflang === FALLBACK ? [...versions] : [...versions, { ...first, hreflang: FALLBACK }];
}

export function translationIn<T>(translated: Translated<T>, wanted: string): T | undefined {
  const [primary] = wanted.split('-');
  const found =
    translated.find(({ language }) => language === wanted) ??
    translated.find(({ language }) => language?.split('-')[0] === primary) ??
    translated.find(({ language }) => language === undefined);
  return (found ?? translated[0])?.value;
}
