import { DateTime } from 'luxon';

// The days that rules on dates compare.

/** As the number yyyymmdd, so that days compare as numbers and a year earlier is `YEAR` less. */
export type Day = number;
const YEAR = 10_000;

/** All the days that a date may stand for. */
interface Period {
  first: Day;
  last: Day;
}

const TIME = String.raw`(?:[T ]\d\d?:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d| ?[AP]M)?)?`;
// A year AD needs four digits: a shorter number could be a year of any century, or a number of years.
const YEAR_FIRST = new RegExp(String.raw`^(-\d{1,4}|\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)${TIME})?)?$`);
const YEAR_LAST = new RegExp(String.raw`^(\d\d?)[-/.](\d\d?)[-/.](\d{4})${TIME}$`);
const MONTH_NAMED = /^(?:(\d\d?)[- ])?([a-z]{3,})[- ](\d{4})$/i;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MOVING = /^(?:today|(\d{1,4}) years? ago)$/;

export function dayAt(milliseconds: number, zone = 'UTC'): Day {
  const { year, month, day } = DateTime.fromMillis(milliseconds, { zone });
  return year * YEAR + month * 100 + day;
}

export function formatDay(day: Day): string {
  return String(day).replace(/(\d\d)(\d\d)$/, '-$1-$2');
}

export function daysBetween(earlier: Day, later: Day): number {
  const dateOf = (day: Day): DateTime => DateTime.fromISO(formatDay(day), { zone: 'UTC' });
  return dateOf(later).diff(dateOf(earlier), 'days').days;
}

/** Undefined for what is no date. One with the year last may have the day or the month first, and stands for both. */
export function periodOf(text: string): Period | undefined {
  const [, year, month = 0, day = 0] = YEAR_FIRST.exec(text)?.map((part) => Number(part ?? 0)) ?? [];
  if (year !== undefined) return periodIn(year, month, day);
  const [, dayOfMonth = '0', name = '', itsYear] = MONTH_NAMED.exec(text) ?? [];
  const named = monthNamed(name);
  if (named > 0) return periodIn(Number(itsYear), named, Number(dayOfMonth));
  const [, one = 0, other = 0, lastYear = 0] = YEAR_LAST.exec(text)?.map(Number) ?? [];
  const readings = [periodIn(lastYear, one, other), periodIn(lastYear, other, one)].filter((each) => !!each);
  if (readings.length === 0) return undefined;
  return {
    first: Math.min(...readings.map(({ first }) => first)),
    last: Math.max(...readings.map(({ last }) => last)),
  };
}

/** The number of the month whose English name begins so, or 0. */
export function monthNamed(name: string): number {
  return name === '' ? 0 : MONTHS.findIndex((each) => each.startsWith(name.toLowerCase())) + 1;
}

/** Adlib writes 00 for a month or day that is not known, and 0000 for no date. */
function periodIn(year: number, month: number, day: number): Period | undefined {
  const length = month === 0 ? 0 : new Date(Date.UTC(2000 + (year % 400), month, 0)).getUTCDate();
  if (year === 0 || month > 12 || day > length) return undefined;
  return {
    first: year * YEAR + (month || 1) * 100 + (day || 1),
    last: year * YEAR + (month || 12) * 100 + (day || length || 31),
  };
}

/** The one spelling of a rule's `today`, `70 years ago`, `1925` or `1925-06-01`; undefined for anything else. */
export function parseBound(written: string): string | undefined {
  const bound = written.toLowerCase().replace(/\s+/g, ' ');
  return MOVING.test(bound) || (/^\d{4}(-\d\d){0,2}$/.test(bound) && periodOf(bound)) ? bound : undefined;
}

/** How far a bound lies behind today, if it moves with it. */
export function lagOf(bound: string): Day | undefined {
  const moving = MOVING.exec(bound);
  return moving ? Number(moving[1] ?? 0) * YEAR : undefined;
}

/** A year or a month counts from its first day. */
export function dayOfBound(bound: string, today: Day): Day {
  return periodOf(bound)?.first ?? today - (lagOf(bound) ?? 0);
}
