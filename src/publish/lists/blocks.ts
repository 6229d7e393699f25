import { BLOCK_SIZE } from '../../catalogue/schema.js';
import type { BrowsableRecords } from '../../catalogue/summaries.js';
import type { Range } from '../../domain/ranges.js';
import { shortened } from '../../platform/wording.js';
import { html, type Markup } from '../pages/markup.js';
import { entriesOf, type List, type ListContext, type ListEntry, MAX_LINKS } from './list-page.js';
import { searchForm } from './search.js';
import { largestTopics } from './topics.js';

// The lists form a tree over the record numbers: a block has 80 smaller ones, down to blocks of 80 numbers. Five
// levels cover every number, so a record is at most six clicks from the front page, and a block's address never changes.
// Only its parent links to a block: a crawler that goes deep first would else reach it along a longer way, and drop
// its records for lying too deep.

/** A record, or a block with its first records. */
type Entry = { numbers: number[]; block?: Range };

const EVERY_BLOCK: Range = { lower: 1, upper: BLOCK_SIZE ** 5 };
const NAMED_RECORDS = 3;
const MAX_NAME_CHARACTERS = 40;

export function isBlock({ lower, upper }: Range): boolean {
  const size = upper - lower + 1;
  return [1, 2, 3, 4].some((level) => size === BLOCK_SIZE ** level) && lower % size === 1;
}

/** The database's own list: the ways in for a visitor, and then all its records. */
export function rootList(context: ListContext): List {
  const { say, collection, catalogue } = context;
  const entries = entriesIn(catalogue.browsable, EVERY_BLOCK);
  const topics = largestTopics(context, MAX_LINKS - context.frameLinks - entries.length);
  const hasCards = entries.some(({ numbers: [first = 0] }) => context.mentions.card(first));
  const content =
    entries.length > 0
      ? html`${hasCards && searchForm(context)}\n${topics}\n<h2>${say('All records')}</h2>\n${listOf(context, entries)}`
      : html`<p>${say('Public records: {0}', 0)}</p>`;
  const changedAt = catalogue.browsable.changedAt(EVERY_BLOCK);
  return { heading: collection, content, urlIn: (urls) => urls.root(), changedAt };
}

/** Undefined for a block without a public record. */
export function blockList(context: ListContext, block: Range): List | undefined {
  const { browsable } = context.catalogue;
  const entries = entriesIn(browsable, block);
  if (entries.length === 0) return undefined;
  return {
    heading: nameOf(context, block),
    trail: [],
    content: listOf(context, entries),
    urlIn: (urls) => urls.block(block),
    changedAt: browsable.changedAt(block),
  };
}

/** A block's records if they fit on a page, or else its smaller blocks, skipping any level that has only one. */
function entriesIn(records: BrowsableRecords, block: Range): Entry[] {
  const few = records.firstIn(block, BLOCK_SIZE + 1);
  const [first] = few;
  if (!first || few.length <= BLOCK_SIZE) return few.map((priref) => ({ numbers: [priref] }));

  const last = records.lastIn(block) ?? first;
  let size = (block.upper - block.lower + 1) / BLOCK_SIZE;
  while (blockAround(first, size).upper >= last) size /= BLOCK_SIZE;

  const entries: Entry[] = [];
  for (let { lower } = block; lower <= last; ) {
    const heads = records.firstIn({ lower, upper: last }, NAMED_RECORDS);
    const part = blockAround(heads[0] ?? last, size);
    const numbers = heads.filter((priref) => priref <= part.upper);
    entries.push({ numbers, block: numbers.length > 1 ? part : undefined });
    lower = part.upper + 1;
  }
  return entries;
}

function blockAround(priref: number, size: number): Range {
  const lower = priref - ((priref - 1) % size);
  return { lower, upper: lower + size - 1 };
}

function listOf(context: ListContext, entries: Entry[]): Markup {
  return entriesOf(
    entries.flatMap(({ numbers, block }): ListEntry | ListEntry[] => {
      const records = context.mentions.ofAll(numbers);
      if (!block) return records;
      const names = new Set(records.map(({ name }) => shortened(name, MAX_NAME_CHARACTERS)));
      return {
        url: context.urls.block(block),
        name: [...names, '…'].join('; '),
        facts: nameOf(context, block),
        picture: records.find(({ picture }) => picture)?.picture,
      };
    }),
  );
}

/** Names a block by its first and last record, which say more than its bounds. */
function nameOf({ say, catalogue: { browsable } }: ListContext, block: Range): string {
  return say('Records {0}–{1}', browsable.firstIn(block, 1)[0] ?? block.lower, browsable.lastIn(block) ?? block.upper);
}
