import { MAX_PRIREF } from '../../domain/limits.js';
import { browseUrl, linkTo } from '../../domain/links.js';
import type { Range } from '../../domain/ranges.js';
import { type DatabaseSettings, titleOf } from '../../settings/settings.js';
import type { BrowseEntry } from './browse.js';
import { layOut } from './layout.js';
import { html, type Markup } from './markup.js';
import type { Site } from './site.js';
import { wordsIn } from './words.js';

/**
 * A list has no links to its neighbours: a crawler that goes deep first would reach blocks along them, and drop
 * their records for lying too deep.
 */
export function browsePage(
  site: Site,
  database: DatabaseSettings,
  block: Range | undefined,
  entries: BrowseEntry[],
): string {
  const { language, deepLink } = database.versions[0];
  const say = wordsIn(language);
  const root = browseUrl(site.publicUrl, database.name);
  const collection = titleOf(database, language);
  const nameOf = ({ lower, upper }: Range): string => say('Records {0}–{1}', lower, Math.min(upper, MAX_PRIREF));

  function item({ priref, title, block: part }: BrowseEntry): Markup {
    if (part)
      return html`<li class="block"><a href="${root}/${part.lower}-${part.upper}">${nameOf(part)}</a> <span>${title ? `${title}, …` : ''}</span></li>`;
    return html`<li><a href="${linkTo(deepLink, priref)}">${title || say('Record {0}', priref)}</a> <span>${priref}</span></li>`;
  }

  const kicker = block ? html`<a href="${root}">${collection}</a>` : say('Browse the collection');
  const list =
    entries.length > 0
      ? html`<ul class="list">\n${entries.map(item)}\n</ul>`
      : html`<p>${say('Public records: {0}', 0)}</p>`;
  return layOut(site, {
    title: block ? `${collection}: ${nameOf(block)}` : collection,
    language,
    head: html`<meta name="robots" content="noindex,follow">`,
    content: html`<p class="kicker">${kicker}</p>\n<h1>${block ? nameOf(block) : collection}</h1>\n${list}`,
  });
}
