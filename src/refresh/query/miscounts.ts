import type { StoredRecords } from '../../catalogue/stored.js';
import { EVERY_NUMBER, type Range } from '../../domain/ranges.js';
import type { QuerySource } from '../../sources/source.js';

/** A range with this few records for each one that is amiss is cheaper to list than to narrow further. */
const RECORDS_A_DIFFERENCE = 500;

/**
 * The ranges in which the source has more or fewer records than the catalogue, found by halving. A deletion has no
 * date, so this is how it shows. Counts only say where to look: nothing is removed until a listing lacks it.
 */
export async function findMiscounts(source: QuerySource, stored: StoredRecords, storedCount: number): Promise<Range[]> {
  async function narrow(range: Range, there: number, here: number): Promise<Range[]> {
    if (there === here) return [];
    if (here <= RECORDS_A_DIFFERENCE * Math.abs(there - here)) return [range];
    const lowerHere = Math.floor(here / 2);
    const lowerHalf = { ...range, upper: stored.nthIn(range, lowerHere) };
    const upperHalf = { ...range, lower: lowerHalf.upper + 1 };
    const lowerThere = await source.countIn(lowerHalf);
    return [
      ...(await narrow(lowerHalf, lowerThere, lowerHere)),
      ...(await narrow(upperHalf, there - lowerThere, here - lowerHere)),
    ];
  }
  return narrow(EVERY_NUMBER, await source.countIn(EVERY_NUMBER), storedCount);
}
