import type { Calendar } from '../catalogue/state.js';
import { dayAt, daysBetween, formatDay } from '../domain/calendar.js';
import { movingBoundsOf } from '../domain/rules.js';
import { acceptCommand } from './gate/describe-hold.js';
import type { Criteria, RefreshOptions } from './plan.js';

// Longer than any holiday for which a server is switched off.
const LONGEST_LEAP_DAYS = 31;

/**
 * The day by which dates are judged, where a rule depends on it. A clock that is a year ahead would open a year's
 * embargoes, so after a leap the rules stay at the day before it, until the new one is accepted like a hold.
 */
export function calendarOf(
  { database, layout }: Criteria,
  last: Calendar | undefined,
  now: number,
  accept: RefreshOptions['accept'],
): { calendar?: Calendar; problems: string[] } {
  const bounds = [database.publish, layout.summary?.images?.rules].flatMap(movingBoundsOf);
  if (bounds.length === 0) return { problems: [] };
  const today = dayAt(now, database.timeZone);
  if (!last || accept === String(today) || daysBetween(last.latest, today) <= LONGEST_LEAP_DAYS)
    return { calendar: { today, latest: Math.max(today, last?.latest ?? 0) }, problems: [] };
  return {
    calendar: last,
    problems: [
      `The clock has leapt to ${formatDay(today)}, so the rules on dates still go by ${formatDay(last.today)}. Check the clock. If it is right, say so with: ${acceptCommand(database.name, String(today))}`,
    ],
  };
}
