import { parseLocation } from '../adlib/location.js';
import { percentEncode } from '../model/escape.js';
import { MAX_PRIREF, MAX_SITEMAP_ENTRIES } from '../model/limits.js';
import { isOurs } from '../model/links.js';
import type { Dataset } from '../model/ranges.js';
import { readDeepLink } from './deep-link.js';
import { childOf, childrenOf, type Element } from './document.js';
import { readPublishRules } from './publish-rules.js';
import type { DatabaseSettings, StyleSheetSettings } from './settings.js';
import { readSource } from './source.js';
import { isFetchedLive, type SourceSettings } from './source-settings.js';
import type { Values } from './values.js';

const MAX_REFRESH_SECONDS = 7 * 86_400;

/** Reads one `DatabaseLocation`. Where a value is wrong it is reported, and the result is not to be used. */
export function readDatabase(
  element: Element,
  shared: { publicUrl: string; timeZone?: string },
  values: Values,
): DatabaseSettings {
  const child = (name: string): Element | undefined => childOf(element, name);
  const name = readName(element, values) ?? '';
  const deepLink = readDeepLink(element, shared.publicUrl, values) ?? [
    `${shared.publicUrl}/details/${percentEncode(name)}/`,
    '',
  ];
  const isDeepLinkOurs = isOurs(deepLink, shared.publicUrl);
  if (!child('Location')?.text.trim() && !child('Source')) {
    values.problems.error(element, 'has neither <Location> nor <Source>. Add <Source type="file" path="export.xml"/>.');
  }
  const location = readLocation(child('Location'), values);
  const source = readSource(child('Source'), location !== undefined, values);
  return {
    name,
    deepLink,
    isDeepLinkOurs,
    location,
    datasets: childrenOf(element, 'Dataset').flatMap((dataset) => readDataset(dataset, values) ?? []),
    source,
    publish: readPublishRules(child('Publish'), values),
    styleSheet: choosePages(element, source, isDeepLinkOurs, values),
    robotsFile: values.localPath(child('RobotsFile')),
    timeZone: values.timeZone(child('TimeZone')) ?? shared.timeZone,
    announce: values.boolean(child('Announce')) ?? true,
    refreshSeconds: values.integer(child('Refresh'), 1, MAX_REFRESH_SECONDS) ?? 60,
    pageSize: values.integer(child('PageSize'), 1, MAX_SITEMAP_ENTRIES) ?? MAX_SITEMAP_ENTRIES,
  };
}

/** The name becomes a part of URLs and of a file name. */
function readName(database: Element, values: Values): string | undefined {
  const name = childOf(database, 'Name');
  if (!name?.text.trim())
    return values.problems.error(database, 'has no <Name>. Add one, such as <Name>collect</Name>.');
  return values.parse(name, 'Use up to 64 letters, digits, hyphens, underscores, dots and spaces.', (text) =>
    /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,63}$/u.test(text.normalize()) ? text.normalize() : undefined,
  );
}

function readLocation(element: Element | undefined, values: Values): DatabaseSettings['location'] {
  const text = values.text(element);
  if (!element || text === undefined) return undefined;
  const { path, dataset } = parseLocation(text.replaceAll('"', ''));
  return { path: values.resolve(path), dataset, place: values.problems.placeOf(element) };
}

function readDataset(element: Element, values: Values): Dataset | undefined {
  const lower = values.integer(values.required(element, 'lower', '1'), 0, MAX_PRIREF);
  const upper = values.integer(values.required(element, 'upper', '99999'), 1, MAX_PRIREF);
  if (lower === undefined || upper === undefined) return undefined;
  if (lower > upper)
    return values.problems.error(element, `runs from ${lower} down to ${upper}. Swap lower and upper.`);
  return { name: values.text(element.attributes.name) ?? `${lower}-${upper}`, lower, upper };
}

/** A live source may hold unpublished records, so our own page shows none until someone has said which are public. */
function choosePages(
  database: Element,
  source: SourceSettings,
  isDeepLinkOurs: boolean,
  values: Values,
): StyleSheetSettings | undefined {
  const chosen =
    readStyleSheet(childOf(database, 'StyleSheet'), values) ?? (isDeepLinkOurs ? { builtin: 'page' } : undefined);
  const hasSelection =
    childOf(database, 'Publish') !== undefined || (source.type === 'webapi' && source.search !== undefined);
  if (!chosen || 'path' in chosen || hasSelection || !isFetchedLive(source)) return chosen;
  values.problems.warn(
    database,
    'gets no built-in page, because nothing says which of its records are public. Add <Publish> with a rule, or <Publish all="true"/>.',
  );
  return undefined;
}

function readStyleSheet(element: Element | undefined, values: Values): StyleSheetSettings | undefined {
  const text = values.text(element);
  if (!element || text === undefined) return undefined;
  if (/^builtin:/i.test(text)) return values.choice(element, ['builtin:page']) && { builtin: 'page' };
  return { path: values.resolve(text), place: values.problems.placeOf(element) };
}
