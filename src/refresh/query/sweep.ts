import type { Sweep } from '../../catalogue/checkpoints.js';
import { MAX_PRIREF } from '../../domain/limits.js';
import type { QuerySource } from '../../sources/source.js';
import type { Reading } from '../strategy.js';
import type { Verdicts } from './verdicts.js';

/**
 * Compares the catalogue with the source, for what has neither a date nor a count. It changes nothing itself: what
 * differs is loaded at the end and all together, so that the gate sees the whole of it.
 * It stops early, to go on in the next refresh, when its time is up.
 */
export async function continueSweep(
  source: QuerySource,
  { plan, catalogue: { stored } }: Reading,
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
