import { parseLocation } from '../axiell/inf.js';
import { FALLBACK } from '../domain/languages.js';
import { MAX_PRIREF, MAX_SITEMAP_ENTRIES } from '../domain/limits.js';
import { isOurs } from '../domain/links.js';
import type { Dataset } from '../domain/ranges.js';
import { SECONDS_A_DAY } from '../platform/clock.js';
import { percentEncode } from '../platform/escape.js';
import { childOf, childrenOf, type Element } from './document.js';
import { readImages } from './images.js';
import { readCatalogueLinks, readStyleSheet, readTitles } from './pages.js';
import { readPublishRules } from './publish-rules.js';
import type { DatabaseSettings } from './settings.js';
import { readShownFields } from './shown-fields.js';
import { readSource } from './source.js';
import { isFetchedLive, searchOf } from './source-settings.js';
import type { Values } from './values.js';
import { readVersions } from './versions.js';

const MAX_REFRESH_SECONDS = 7 * SECONDS_A_DAY;

/** What the databases take from `SiteMapParameters`. */
export interface SharedSettings {
  publicUrl: string;
  timeZone?: string;
  language: string;
  hasIndexNow: boolean;
}

/** Reads one `DatabaseLocation`. Where a value is wrong it is reported, and the result is not to be used. */
export function readDatabase(element: Element, shared: SharedSettings, values: Values): DatabaseSettings {
  const { publicUrl } = shared;
  const child = (name: string): Element | undefined => childOf(element, name);
  const name = readName(element, values) ?? '';
  const language = values.language(child('Language')) ?? shared.language;
  const ownPage = { language, hreflang: FALLBACK, deepLink: [`${publicUrl}/details/${percentEncode(name)}/`, ''] };
  const [first = ownPage, ...others] = readVersions(element, { publicUrl, language }, values);
  const isDeepLinkOurs = isOurs(first.deepLink, publicUrl);
  if (!child('Location')?.text.trim() && !child('Source')) {
    values.problems.error(element, 'has neither <Location> nor <Source>. Add <Source type="file" path="export.xml"/>.');
  }
  const location = readLocation(child('Source') ? values.limiting(child('Location')) : child('Location'), values);
  const source = readSource(child('Source'), location !== undefined, values);
  const saysWhatIsPublic = child('Publish') !== undefined || searchOf(source) !== undefined;
  const showsContent = saysWhatIsPublic || !isFetchedLive(source);
  const imagesElement = child('Images');
  const images = readImages(imagesElement, `${publicUrl}/images/${percentEncode(name)}/`, values);
  if (imagesElement && !showsContent)
    values.problems.warn(imagesElement, 'has no effect until <Publish> says which records are public.');
  const announce = values.boolean(child('Announce')) ?? true;
  return {
    name,
    titles: readTitles(element, values),
    deepLink: first.deepLink,
    versions: [first, ...others],
    isDeepLinkOurs,
    location,
    datasets: childrenOf(element, 'Dataset').flatMap((dataset) => readDataset(dataset, values) ?? []),
    source,
    sourcePlace: values.problems.placeOf(child('Source') ?? child('Location') ?? element),
    publish: readPublishRules(child('Publish'), values),
    hasPublish: child('Publish') !== undefined,
    saysWhatIsPublic,
    showsContent,
    styleSheet: readStyleSheet(element, { isDeepLinkOurs, showsContent }, values),
    fields: readShownFields(child('Fields'), values),
    catalogueLinks: readCatalogueLinks(element, values),
    images: showsContent ? images : undefined,
    browse: values.boolean(child('Browse')) ?? isDeepLinkOurs,
    robotsFile: values.localPath(child('RobotsFile')),
    timeZone: values.timeZone(child('TimeZone')) ?? shared.timeZone,
    announce,
    notifies: announce && shared.hasIndexNow,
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
  if (dataset === undefined && text.includes('>')) {
    values.problems.error(element, 'names no dataset after its >. Name one, or remove the > to publish every dataset.');
  }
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
