import { FALLBACK, type Version } from '../domain/languages.js';
import { isOurs, originOf } from '../domain/links.js';
import { readDeepLink } from './deep-link.js';
import { childrenOf, type Element } from './document.js';
import type { Values } from './values.js';

// Every entry links to every version, so a URL set grows with the square of their number.
const MAX_VERSIONS = 20;

/** The deep links of a `DatabaseLocation`, the fallback first. One that names no language is in `language`. */
export function readVersions(
  database: Element,
  { publicUrl, language }: { publicUrl: string; language: string },
  values: Values,
): Version[] {
  const accepted: (Version & { line: number })[] = [];
  for (const element of childrenOf(database, 'RedirectUrl', 'BaseUrl').filter(({ text }) => text.trim())) {
    const { lang } = element.attributes;
    const named = lang?.text.trim().toLowerCase() === FALLBACK ? undefined : values.language(lang);
    const deepLink = readDeepLink(element, publicUrl, values);
    if (!deepLink) continue;
    const version = { language: named ?? language, hreflang: named ?? FALLBACK, deepLink };
    const conflict = accepted.map((other) => conflictOf(version, other, publicUrl)).find(Boolean);
    if (conflict) values.problems.error(element, conflict);
    else accepted.push({ ...version, line: element.line });
  }
  if (accepted.length > MAX_VERSIONS)
    values.problems.error(database, `has ${accepted.length} deep links. Keep at most ${MAX_VERSIONS}.`);
  return accepted
    .map(({ line: _, ...version }) => version)
    .sort((a, b) => Number(b.hreflang === FALLBACK) - Number(a.hreflang === FALLBACK));
}

function conflictOf(
  { hreflang, deepLink }: Version,
  other: Version & { line: number },
  publicUrl: string,
): string | undefined {
  const theOther = `the one on line ${other.line}`;
  if (hreflang === other.hreflang)
    return `is a second deep link, after ${theOther}. Keep one of them, or give each its own lang="…".`;
  if (deepLink.join().toLowerCase() === other.deepLink.join().toLowerCase())
    return `is the same URL as ${theOther}. Give each language a URL of its own.`;
  if (originOf(deepLink) !== originOf(other.deepLink))
    return `is on another site than ${theOther}, and a sitemap may list only one. Give each site a <DatabaseLocation>.`;
  if (isOurs(deepLink, publicUrl) !== isOurs(other.deepLink, publicUrl))
    return `and ${theOther} must both lie under PublicUrl, or neither. Give each a <DatabaseLocation>.`;
  return undefined;
}
