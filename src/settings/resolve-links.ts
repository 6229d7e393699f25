import { isPrivateName } from '../axiell/private-fields.js';
import type { Addressing } from '../domain/addressing.js';
import { FALLBACK, type Version } from '../domain/languages.js';
import { type DeepLink, isOurs, linkTo, originOf } from '../domain/links.js';
import { linkFieldsOf, loneFieldIn, wholeUrlLink } from '../domain/record-links.js';
import { percentEncode } from '../platform/escape.js';
import { type Spot, withSpots } from './problems.js';
import type { WrittenDatabase, WrittenLink } from './schema.js';

// Every entry links to every version, so a URL set grows with the square of their number.
const MAX_VERSIONS = 20;

/** Where the service itself has a record by its number. */
export function detailsLink(publicUrl: string, name: string): DeepLink {
  return [`${publicUrl}/details/${percentEncode(name)}/`, ''];
}

/** A `RedirectUrl` or `CatalogueUrl`. Undefined if it is empty or wrong. */
export function resolveLink([{ text, origin }, spot]: [WrittenLink, Spot]): DeepLink | undefined {
  if (!text || spot.at('origin').isWrong) return undefined;
  const field = loneFieldIn(text.template);
  if (field && !origin)
    return spot.error(
      'is only a field. If that holds the whole URL, add origin="https://…" for the site that it is on.',
    );
  if (origin && !field) return spot.error('has origin, which is only for a field that holds the whole URL. Remove it.');
  const link = field && origin ? wholeUrlLink(origin, field) : text.parts;
  const secret = linkFieldsOf(link ? [link] : []).find(isPrivateName);
  if (secret)
    return spot.error(`would publish ${secret}, and a link may hold no valuation, location, donor or file path.`);
  return link;
}

export function resolveAddressing(
  versions: [Version, ...Version[]],
  publicUrl: string,
  name: string,
): Addressing | undefined {
  if (linkFieldsOf(versions.map(({ deepLink }) => deepLink)).length === 0) return undefined;
  if (!isOurs(versions[0].deepLink, publicUrl)) return { base: originOf(versions[0].deepLink), versions };
  const fallbacks = versions.map(({ hreflang }, at) =>
    detailsLink(publicUrl, name).with(1, at === 0 ? '' : `?lang=${hreflang}`),
  );
  return { base: publicUrl, versions, fallbacks };
}

/** The deep links, the fallback first. One that names no language is in `language`. */
export function resolveVersions(
  written: WrittenDatabase,
  database: Spot,
  publicUrl: string,
  language: string,
): Version[] {
  const accepted: { version: Version; line: number }[] = [];
  for (const [link, spot] of withSpots(written, database, 'RedirectUrl', 'BaseUrl')) {
    const { text, lang } = link;
    const deepLink = resolveLink([link, spot]);
    if (!text || !deepLink) continue;
    checkDeepLink(deepLink, text.template, spot, publicUrl);
    const version = { language: lang === FALLBACK ? language : lang, hreflang: lang, deepLink };
    const conflict = accepted.map((other) => conflictOf(version, other.version, other.line, publicUrl)).find(Boolean);
    if (conflict) spot.error(conflict);
    else accepted.push({ version, line: spot.line });
  }
  if (accepted.length > MAX_VERSIONS)
    database.error(`has ${accepted.length} deep links. Keep at most ${MAX_VERSIONS}.`);
  return accepted
    .map(({ version }) => version)
    .sort((a, b) => Number(b.hreflang === FALLBACK) - Number(a.hreflang === FALLBACK));
}

function checkDeepLink(deepLink: DeepLink, template: string, spot: Spot, publicUrl: string): void {
  const [start = ''] = deepLink;
  if (/^[^{]*#/.test(start))
    spot[isOurs(deepLink, publicUrl) ? 'error' : 'warn'](
      'names the record after a #, where no server or search engine sees it. Put it in the path or query.',
    );
  const inOurScheme = deepLink.with(0, start.replace(/^https?:/, new URL(publicUrl).protocol));
  if (isOurs(inOurScheme, publicUrl) && !isOurs(deepLink, publicUrl))
    spot.error('differs from PublicUrl only in http and https, so it would redirect to itself. Give both the same.');
  if (!template.includes('{') && /[a-z0-9]$/i.test(start))
    spot.warn(
      `has no {0}, so record 7 is at ${linkTo(deepLink, 7)}. If that is wrong, write {0} where the number goes.`,
    );
}

function conflictOf(
  { hreflang, deepLink }: Version,
  other: Version,
  line: number,
  publicUrl: string,
): string | undefined {
  const theOther = `the one on line ${line}`;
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
