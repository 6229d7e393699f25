import { dayOf, formatLastmod, type Lastmod } from '../../domain/dates.js';
import { SECONDS_A_DAY } from '../../platform/clock.js';

// Entries are copied from a blank form, and then stamped with their digits, four at a time.

const ZERO = 0x30;
/** The four digits of each number below 10,000, the first in the lowest byte. */
const FOUR_DIGITS = Uint32Array.from({ length: 10_000 }, (_, number) =>
  Buffer.from(String(number).padStart(4, '0')).readUInt32LE(),
);
/** A cache of dates in the form 20240131, by days since 1970. It reaches to the year 2149. */
const dates = new Int32Array(2 ** 16);

/** For no date, a date alone, and a date with its time. */
export const BLANK_DATES = ['', '<lastmod>0000-00-00</lastmod>', '<lastmod>0000-00-00T00:00:00Z</lastmod>'];

/** The index in `BLANK_DATES`. A negative lastmod is a date alone, and NaN is no date. */
export function dateFormOf(lastmod: Lastmod): number {
  return lastmod >= 0 ? 2 : lastmod < 0 ? 1 : 0;
}

/** `at` is where its blank begins. */
export function stampDate(view: DataView, at: number, lastmod: Lastmod): void {
  const day = dayOf(lastmod);
  const date = dates[day] || learnDate(day, lastmod);
  const start = at + '<lastmod>'.length;
  view.setUint32(start, FOUR_DIGITS[(date / 10_000) | 0] ?? 0, true);
  stampPairs(view, start + '0000-'.length, date % 10_000);
  if (lastmod < 0) return;

  const seconds = (lastmod - day * SECONDS_A_DAY) | 0;
  const minutes = (seconds / 60) | 0;
  stampPairs(view, start + '0000-00-00T'.length, ((minutes / 60) | 0) * 100 + (minutes % 60));
  view.setUint16(start + '0000-00-00T00:00:'.length, (FOUR_DIGITS[seconds % 60] ?? 0) >>> 16, true);
}

/** Its digits end just before `end`. */
export function stampNumber(view: DataView, end: number, number: number): void {
  let rest = number | 0;
  for (; rest >= 1000; rest = (rest / 10_000) | 0) {
    end -= 4;
    view.setUint32(end, FOUR_DIGITS[rest % 10_000] ?? 0, true);
  }
  for (; rest > 0; rest = (rest / 10) | 0) view.setUint8(--end, ZERO + (rest % 10));
}

/** Writes two digits on each side of a separator that is already there, as in 01-31 and 23:59. */
function stampPairs(view: DataView, at: number, number: number): void {
  const digits = FOUR_DIGITS[number] ?? 0;
  view.setUint16(at, digits & 0xffff, true);
  view.setUint16(at + 3, digits >>> 16, true);
}

function learnDate(day: number, lastmod: Lastmod): number {
  const date = Number(formatLastmod(lastmod).slice(0, 10).replaceAll('-', ''));
  dates[day] = date;
  return date;
}

export function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}
