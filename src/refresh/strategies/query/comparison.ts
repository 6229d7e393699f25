import type { Sweep } from '../../../catalogue/checkpoints.js';
import type { StoredRecords } from '../../../catalogue/stored.js';
import { MAX_PRIREF } from '../../../domain/limits.js';
import { EVERY_NUMBER, type Range } from '../../../domain/ranges.js';
import type { QuerySource } from '../../../sources/source.js';
import type { RefreshContext } from '../../strategy.js';
import type { Verdicts } from './verdicts.js';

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

/**
 * Compares the catalogue with the source, for what has neither a date nor a count. It changes nothing itself: what
 * differs is loaded at the end and all together, so that the gate sees the whole of it.
 * It stops early, to go on in the next refresh, when its time is up.
 */
export async function continueSweep(
  source: QuerySource,
  { plan, catalogue: { stored } }: RefreshContext,
  verdicts: Verdicts,
  sweep: Sweep,
): Promise<void> {
  if (sweep.next > MAX_PRIREF) return;
  const deadline = performance.now() + (plan.options.sweepMilliseconds ?? Infinity);
  for await (const { range, records } of source.listIn({ lower: sweep.next, upper: MAX_PRIREF })) {
    const entries = await verdicts.of(records);
    if (entries.length !== stored.countIn(range) || !entries.every((entry) => stored.agreesWith(entry))) {
      const last = sweep.suspects.at(-1);
      if (last?.upper === range.lower - 1) last.upper = range.upper;
      else sweep.suspects.push({ ...range });
    }
    sweep.next = range.upper + 1;
    if (performance.now() >= deadline) return;
  }
}
