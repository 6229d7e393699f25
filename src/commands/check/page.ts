import { isPrivateName } from '../../axiell/private-fields.js';
import type { XmlElement } from '../../axiell/record.js';
import { createEditions } from '../../catalogue/editions.js';
import { messageOf } from '../../platform/errors.js';
import { escapeXml } from '../../platform/escape.js';
import { grouped } from '../../platform/wording.js';
import { pageInputOf } from '../../publish/pages/page-input.js';
import { NO_RELATIVES } from '../../publish/pages/relatives.js';
import { siteOf } from '../../publish/pages/site.js';
import { type CompiledStylesheet, compileStylesheet } from '../../publish/xslt/compile.js';
import type { Renderer } from '../../publish/xslt/renderer.js';
import { loadBuiltin } from '../../publish/xslt/stylesheet.js';
import type { DatabaseSettings, Settings, StyleSheetSettings } from '../../settings/settings.js';
import { about, type Finding } from './finding.js';
import { checkProspects, checkTitles } from './prospects.js';
import { publicRecords, type Trial } from './trial-load.js';

const { ok, warning, problem } = about('page');
// A shorter value could be on the page by chance.
const SHORTEST_TELLING_VALUE = 5;
// How many records are read, by the kind of source. A live one is asked for each singly.
const TO_RENDER = { export: 3, harvest: 3, query: 3 };
const TO_COMPARE = { export: 200, harvest: 200, query: 20 };
const TO_JUDGE = { export: 20_000, harvest: 1000, query: 20 };

/** Compiles the stylesheet, runs it on a few records if there are any, and says how its pages will fare. */
export async function checkPage(
  database: DatabaseSettings,
  settings: Settings,
  trial: Trial | undefined,
  renderer: Renderer,
): Promise<Finding[]> {
  const { styleSheet, isDeepLinkOurs } = database;
  if (!styleSheet)
    return isDeepLinkOurs
      ? [
          problem(
            'Every record page would answer 503, because the built-in page is off until <Publish> says what is public.',
          ),
        ]
      : [];
  const name = 'path' in styleSheet ? styleSheet.path : `builtin:${styleSheet.builtin}`;
  const fault = (message: string): Finding =>
    isDeepLinkOurs
      ? problem(message)
      : warning(`${message} The sitemaps work without it, since the deep links lead elsewhere.`);
  let compiled: CompiledStylesheet | undefined;
  try {
    compiled = await compile(styleSheet, settings);
  } catch (error) {
    return [fault(messageOf(error))];
  }
  const untried = ok(`${name} compiles. There was no public record to try it on.`);
  if (!compiled || !trial) return [untried];

  const isOwn = 'path' in styleSheet;
  const isForSearch = isDeepLinkOurs && (isOwn || styleSheet.builtin === 'page');
  const pages: { priref: number; title?: string }[] = [];
  const leaked = new Set<string>();
  const toRender = isOwn && isForSearch ? TO_COMPARE : TO_RENDER;
  for await (const { priref, xml, element, urls } of publicRecords(database, settings, trial, toRender)) {
    const subject = { priref, xml, urls, version: database.versions[0], images: [], relatives: NO_RELATIVES };
    const outcome = await renderer.render(compiled, pageInputOf(siteOf(settings), database, subject, compiled));
    if ('failure' in outcome) return [fault(`${name} fails on record ${priref}: ${outcome.failure}`)];
    if (outcome.body.replace(/<[^>]*>/g, '').trim() === '')
      return [
        fault(`${name} makes a page without text for record ${priref}. Its input is adlibXML/recordList/record.`),
      ];
    if (isOwn) for (const field of privateFieldsIn(element, outcome.body)) leaked.add(field);
    pages.push({ priref, title: outcome.contentType.startsWith('text/html') ? titleIn(outcome.body) : undefined });
  }
  if (pages.length === 0) return [untried];

  const total = trial.numbers.length;
  const named = pages.slice(0, TO_RENDER.export).map(({ priref }) => priref);
  const others = pages.length > named.length ? ` and ${grouped(pages.length - named.length)} more` : '';
  const titles = pages.flatMap(({ title }) => title ?? []);
  const leak = `It shows ${[...leaked].join(', ')}, which may be private. Let it select only what anyone may read.`;
  return [
    ok(`${name} makes a page for record ${named.join(', ')}${others}.`),
    ...(leaked.size > 0 ? [warning(leak)] : []),
    ...(isForSearch && isOwn ? checkTitles(titles, total) : []),
    ...(isForSearch && compiled.usesView && titles.length > 0
      ? await checkProspects(database, publicRecords(database, settings, trial, TO_JUDGE), total)
      : []),
  ];
}

function titleIn(page: string): string {
  return /<title[^>]*>([^<]*)/i.exec(page)?.[1]?.trim() ?? '';
}

async function compile(
  styleSheet: StyleSheetSettings,
  { pathMaps, stateDir }: Settings,
): Promise<CompiledStylesheet | undefined> {
  if ('path' in styleSheet) return compileStylesheet(styleSheet.path, { pathMaps });
  return (await (await loadBuiltin(styleSheet.builtin, createEditions(stateDir, Date.now))).current())?.compiled;
}

/** The private fields whose value is on the page, and in no other field. */
function privateFieldsIn(record: XmlElement, page: string): string[] {
  const leavesOf = ({ name, text, children }: XmlElement, within?: string): { field?: string; text: string }[] => {
    const field = isPrivateName(name) ? name : within;
    return children.length > 0 ? children.flatMap((child) => leavesOf(child, field)) : [{ field, text: text.trim() }];
  };
  const leaves = leavesOf(record);
  const harmless = leaves.flatMap(({ field, text }) => (field ? [] : text)).join('\n');
  const isShown = (text: string): boolean => page.includes(text) || page.includes(escapeXml(text));
  return leaves.flatMap(({ field, text }) =>
    field && text.length >= SHORTEST_TELLING_VALUE && !harmless.includes(text) && isShown(text) ? field : [],
  );
}
