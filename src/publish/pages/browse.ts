import type { Validators } from '../../catalogue/editions.js';
import type { CatalogueReader } from '../../catalogue/reader.js';
import { BLOCK_SIZE } from '../../catalogue/schema.js';
import type { BrowsableRecords, Titled } from '../../catalogue/summaries.js';
import { MAX_PRIREF } from '../../domain/limits.js';
import { browseUrl } from '../../domain/links.js';
import type { Range } from '../../domain/ranges.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { type DatabaseSettings, titleOf } from '../../settings/settings.js';
import { layOut } from './layout.js';
import { html, type Markup } from './markup.js';
import type { Site } from './site.js';
import { wordsIn } from './words.js';

// The lists form a tree over the record numbers: a block has 80 smaller ones, down to blocks of 80 numbers. Five
// levels cover every number, so a record is at most six clicks from the front page, and a block's address never changes.

/** A record, or a block with the title of its first record. */
type BrowseEntry = Titled & { block?: Range; url?: string };

const EVERY_BLOCK: Range = { lower: 1, upper: BLOCK_SIZE ** 5 };

export function isBlock({ lower, upper }: Range): boolean {
  const size = upper - lower + 1;
  return [1, 2, 3, 4].some((level) => size === BLOCK_SIZE ** level) && lower % size === 1;
}

/** What a block's page lists: its records if they fit, else its parts, past any level that has only one. */
function entriesIn(records: BrowsableRecords, block: Range): BrowseEntry[] {
  const few = records.firstIn(block, BLOCK_SIZE + 1);
  const [first] = few;
  if (!first || few.length <= BLOCK_SIZE) return few;

  const last = records.lastIn(block) ?? first.priref;
  let size = (block.upper - block.lower + 1) / BLOCK_SIZE;
  while (blockAround(first.priref, size).upper >= last) size /= BLOCK_SIZE;

  const entries: BrowseEntry[] = [];
  for (let { lower } = block; lower <= last; ) {
    const [head = first, next] = records.firstIn({ lower, upper: last }, 2);
    const part = blockAround(head.priref, size);
    entries.push(next && next.priref <= part.upper ? { ...head, block: part } : head);
    lower = part.upper + 1;
  }
  return entries;
}

function blockAround(priref: number, size: number): Range {
  const lower = priref - ((priref - 1) % size);
  return { lower, upper: lower + size - 1 };
}

export interface BrowseList extends Validators {
  write(): string;
}

/** A block's list, or without one the database's. A block without a public record has none. */
export function describeBrowseList(
  { settings, catalogue, edition }: { settings: DatabaseSettings; catalogue: CatalogueReader; edition: Validators },
  site: Site,
  block: Range | undefined,
): BrowseList | undefined {
  const range = block ?? EVERY_BLOCK;
  const { browsable } = catalogue;
  const { entries, changedAt } = catalogue.atOnce(() => ({
    entries: entriesIn(browsable, range).map((entry) => ({
      ...entry,
      url: catalogue.urlsOf(settings, entry.priref)[0],
    })),
    changedAt: browsable.changedAt(range),
  }));
  if (block && entries.length === 0) return undefined;
  return {
    etag: fingerprint(edition.etag, range, entries),
    changedAt: Math.max(edition.changedAt, changedAt),
    write: () => browsePage(site, settings, block, entries),
  };
}

/**
 * A list has no links to its neighbours: a crawler that goes deep first would reach blocks along them, and drop
 * their records for lying too deep.
 */
function browsePage(site: Site, database: DatabaseSettings, block: Range | undefined, entries: BrowseEntry[]): string {
  const { language } = database.versions[0];
  const say = wordsIn(language);
  const root = browseUrl(site.publicUrl, database.name);
  const collection = titleOf(database, language);
  const nameOf = ({ lower, upper }: Range): string => say('Records {0}–{1}', lower, Math.min(upper, MAX_PRIREF));

  function item({ priref, title, url, block: part }: BrowseEntry): Markup {
    if (part)
      return html`<li class="block"><a href="${root}/${part.lower}-${part.upper}">${nameOf(part)}</a> <span>${title ? `${title}, …` : ''}</span></li>`;
    return html`<li><a href="${url}">${title || say('Record {0}', priref)}</a> <span>${priref}</span></li>`;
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
