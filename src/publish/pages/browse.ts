import type { BrowsableRecords, Titled } from '../../catalogue/browsable.js';
import { BLOCK_SIZE } from '../../catalogue/schema.js';
import type { Range } from '../../domain/ranges.js';

// The lists form a tree over the record numbers: a block has 80 smaller ones, down to blocks of 80 numbers. Five
// levels cover every number, so a record is at most six clicks from the front page, and a block's address never changes.

/** A record, or a block with the title of its first record. */
export type BrowseEntry = Titled & { block?: Range };

export const EVERY_BLOCK: Range = { lower: 1, upper: BLOCK_SIZE ** 5 };

export function isBlock({ lower, upper }: Range): boolean {
  const size = upper - lower + 1;
  return [1, 2, 3, 4].some((level) => size === BLOCK_SIZE ** level) && lower % size === 1;
}

/** What a block's page lists: its records if they fit, else its parts, past any level that has only one. */
export function entriesIn(records: BrowsableRecords, block: Range): BrowseEntry[] {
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
