import { parseLocation } from '../adlib/location.js';
import { percentEncode } from '../model/escape.js';
import { MAX_PRIREF, MAX_SITEMAP_ENTRIES } from '../model/limits.js';
import { isOurs } from '../model/links.js';
import type { Dataset } from '../model/ranges.js';
import { readDeepLink } from './deep-link.js';
import { childOf, childrenOf, type Element } from './document.js';
import { readPublishRules } from './publish-rules.js';
import type { DatabaseSettings, SourceSettings, StyleSheetSettings } from './settings.js';
import type { Values } from './values.js';

const SOURCE_ATTRIBUTES = {
  file: ['path', 'pick'],
  webapi: ['url', 'database', 'search'],
  oai: ['url', 'set', 'prefix'],
  sql: ['url', 'table'],
};
const SOURCE_TYPES = ['file', 'webapi', 'oai', 'sql'] as const;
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
  return {
    name,
    deepLink,
    isDeepLinkOurs,
    location: readLocation(child('Location'), values),
    datasets: childrenOf(element, 'Dataset').flatMap((dataset) => readDataset(dataset, values) ?? []),
    source: readSource(child('Source'), values),
    publish: readPublishRules(child('Publish'), values),
    styleSheet: readStyleSheet(child('StyleSheet'), values) ?? (isDeepLinkOurs ? { builtin: 'page' } : undefined),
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

function readSource(element: Element | undefined, values: Values): SourceSettings {
  const type = element && values.choice(values.required(element, 'type', 'file'), SOURCE_TYPES);
  // Without a Source, the records are in the SQL Server that the .inf names.
  if (!element || !type) return { type: 'sql' };

  const allowed = SOURCE_ATTRIBUTES[type];
  for (const [name, value] of Object.entries(element.attributes)) {
    if (value && name !== 'type' && !allowed.includes(name)) {
      values.problems.error(value, `does not apply to type="${type}", which takes ${allowed.join(', ')}. Remove it.`);
    }
  }
  if (type !== 'file') return { type };
  return {
    type,
    path: values.path(values.required(element, 'path', 'export.xml')) ?? '',
    pick: values.choice(element.attributes.pick, ['all', 'newest'] as const) ?? 'all',
  };
}

function readStyleSheet(element: Element | undefined, values: Values): StyleSheetSettings | undefined {
  const text = values.text(element);
  if (!element || text === undefined) return undefined;
  if (/^builtin:/i.test(text)) return values.choice(element, ['builtin:page']) && { builtin: 'page' };
  return { path: values.resolve(text), place: values.problems.placeOf(element) };
}
