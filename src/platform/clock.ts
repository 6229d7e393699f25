export const SECONDS_A_DAY = 86_400;
export const MS_A_DAY = SECONDS_A_DAY * 1000;

/** A clock that is set back by more than this was wrong. For less, we wait until it has caught up. */
export const WRONG_CLOCK_MS = MS_A_DAY;

let latest = 0;

/**
 * The time, or the latest that was read here if the clock has since been set back. A change is dated by this,
 * because a date before that of a crawler's last visit would give it a 304 for what it has not seen.
 */
export function latestTime(): number {
  const now = Date.now();
  if (now > latest || latest - now > WRONG_CLOCK_MS) latest = now;
  // One more, so that a change made while we wait for the clock is later than the last visit.
  return latest > now ? latest + 1 : now;
}
