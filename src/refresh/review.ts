import { isWitnessed } from './gate.js';
import type { Reading, Recall } from './strategy.js';
import { Witnesses } from './witnesses.js';

const PAUSE_MS = 3_600_000;

/**
 * Tells when all of a live source has to be read for the gate's sake. Where its listings and its single records
 * disagree, each would undo what the other found, so a reading that was in vain is not repeated for an hour.
 */
export function createReviewTest(recall: Recall): (reading: Reading) => Promise<boolean> {
  let last: { at: number; since?: number; recovered?: string; wasFirstOfLoss: boolean } | undefined;
  return async (reading) => {
    const { hold, needsReview } = reading.catalogue.state?.history ?? {};
    const now = reading.plan.now();
    const recent = last && Math.abs(now - last.at) < PAUSE_MS ? last : undefined;
    const isWitnessedLoss = hold?.causes.some((cause) => cause.kind === 'loss' && isWitnessed(cause)) ?? false;
    // The last such hold was over as soon as everything was listed, and here is the next.
    if (recent?.wasFirstOfLoss && recent.since !== hold?.since && (isWitnessedLoss || !hold)) return false;
    const mayHaveRecovered = !needsReview && hold !== undefined && recent?.recovered !== hold.id;
    const hasRecovered = mayHaveRecovered && (await new Witnesses(reading, recall).haveRecovered());
    if (!needsReview && !hasRecovered) return false;
    const wasFirstOfLoss = isWitnessedLoss && last?.since !== hold?.since;
    last = { at: now, since: hold?.since, recovered: hasRecovered ? hold?.id : undefined, wasFirstOfLoss };
    return true;
  };
}
