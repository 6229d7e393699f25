import { monthNamed } from '../../domain/calendar.js';

// A spreadsheet writes dates as its region does, and 01/02/2020 does not say which that is. Other dates in the same
// file may: 13/02/2020 can only begin with its day.

export type DateOrder = 'day first' | 'month first' | 'year first';
export const DATE_ORDERS: readonly DateOrder[] = ['day first', 'month first', 'year first'];

const ISO = /^\d{4}-\d\d-\d\d(?:$|[T ]\d\d:[^apm]*$)/i;
const DATE = /^(\d{1,4}|[a-z]{3,9})[-/. ]+(\d\d?|[a-z]{3,9})[-/., ]+(\d{1,4})(?:[T, ]+(.*))?$/i;
const TIME = /^(\d\d?)[:.](\d\d)(?:[:.](\d\d))?\s*(?:([ap])\.?m\.?)?$/i;

export function isIsoDate(text: string): boolean {
  return ISO.test(text);
}

/** The different dates that a text can be in these orders, each as ISO 8601 with the text's time. */
export function readingsOf(text: string, orders: readonly DateOrder[]): string[] {
  const [, first = '', second = '', third = '', time = ''] = DATE.exec(text) ?? [];
  const readers: Record<DateOrder, () => string | undefined> = {
    'day first': () => isoDate(third, second, first),
    'month first': () => isoDate(third, first, second),
    'year first': () => isoDate(first, second, third),
  };
  const dates = new Set((ordersByForm(text) ?? orders).flatMap((order) => readers[order]() ?? []));
  return [...dates].map((date) => `${date} ${isoTime(time)}`.trim());
}

/** A date that begins with its century or names its month is the same in every region, and tells nothing of the others. */
function ordersByForm(text: string): DateOrder[] | undefined {
  if (/^\d{4}/.test(text)) return ['year first'];
  return /^[\d/. -]{0,4}[a-z]{3}/i.test(text) ? ['day first', 'month first'] : undefined;
}

/** The orders that are left once this text has been seen. What is no date in any order leaves them all. */
export function narrowed(orders: readonly DateOrder[], text: string): readonly DateOrder[] {
  const fitting = orders.filter((order) => readingsOf(text, [order]).length > 0);
  return fitting.length > 0 || readingsOf(text, DATE_ORDERS).length > 0 ? fitting : orders;
}

function isoDate(writtenYear: string, writtenMonth: string, day: string): string | undefined {
  const year = fullYear(writtenYear);
  const month = Number(writtenMonth) || monthNamed(writtenMonth);
  const date = new Date(Date.UTC(year, month - 1, Number(day)));
  // Date.UTC rolls 30 February over into March.
  const isReal = year >= 1970 && day.length <= 2 && date.getUTCMonth() === month - 1;
  return isReal ? date.toISOString().slice(0, 10) : undefined;
}

/** No record was modified in a year to come. */
function fullYear(written: string): number {
  if (written.length !== 2) return Number(written);
  const year = 2000 + Number(written);
  return year > new Date().getFullYear() ? year - 100 : year;
}

function isoTime(written: string): string {
  const [, hour, minute, second = '00', half] = TIME.exec(written) ?? [];
  if (hour === undefined) return written;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  return `${String(hours).padStart(2, '0')}:${minute}:${second}`;
}
