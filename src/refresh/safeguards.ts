import { HELD, PUBLIC } from '../catalogue/schema.js';
import type { Staging } from '../catalogue/staging.js';
import type { LoadSummary } from '../catalogue/state.js';
import type { Rule } from '../model/publish.js';

// A changed export profile looks like a valid file. These are the two ways in which it shows.

/** Up to this many records, a sweeping change is taken for a cataloguer's work. */
const PLAUSIBLE_RECORDS = 100;

/** The Exclude fields that were in many records and are now in none. While there are any, nothing new is published. */
export function guardAgainstVanishedFields(
  staging: Staging,
  exclude: Rule[],
  before: LoadSummary,
  filledIn: Record<string, number>,
): string[] {
  const vanished = [...new Set(exclude.map(({ field }) => field))].filter(
    (field) => filledIn[field] === 0 && (before.filledIn[field] ?? 0) > PLAUSIBLE_RECORDS,
  );
  if (vanished.length > 0) staging.withholdNewcomers();
  return vanished;
}

/** Holds the records that would be dropped if they are over half of the public ones, and those held before. */
export function guardAgainstMassLoss(staging: Staging, before: LoadSummary, haveRulesChanged: boolean): void {
  // What a new rule withholds was meant to go, unless it leaves nothing, which is how a misspelt field looks.
  const kind = haveRulesChanged && staging.counts().public > 0 ? 'missing' : 'any';
  const losses = staging.countLosses(kind);
  if (losses > PLAUSIBLE_RECORDS && losses > before.counts.public / 2) staging.hold(kind, PUBLIC);
  if (before.counts.held > 0) staging.hold(kind, HELD);
}
