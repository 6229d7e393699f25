import { lacksCompanion, type ShownValues } from './shown-values.js';

/** When a work was made, in words: "1650", "after 1900", "500–450 BC". */
interface Period {
  text: string;
  /** Only if it is one year, month or day, with no word that makes it less sure. */
  exact?: string;
}

/** The fields in which a period starts. Its end, and the precision of each, have names that follow from these. */
export const PERIOD_STARTS = ['production.date.start', 'dating.date.start'];
export const PUBLICATION_YEAR = 'year_of_publication';

interface Bound {
  date: string;
  /** Such as "circa". */
  precision?: string;
}

const ISO_DATE = /^(?!0000)\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/;
const BEFORE_CHRIST = /^[-−]0*(\d{1,7})(-(0[1-9]|1[0-2])(-[0-3]\d)?)?$/;
// As Dublin Core writes a period. Without the sign, 1900/01 could be a season.
const INTERVAL = /^([-−]\d+)\/([-−]?\d+)$/;

export function periodFieldsOf(start: string): [start: string, ...others: string[]] {
  const end = start.replace(/start$/, 'end');
  return [start, `${start}.prec`, end, `${end}.prec`];
}

export function firstPeriodIn(record: ShownValues): Period | undefined {
  for (const start of PERIOD_STARTS) {
    const [period] = periodsIn(record, start);
    if (period) return period;
  }
  const [year] = record.of(PUBLICATION_YEAR);
  return year && periodOf({ date: year.text }, undefined, record.language);
}

/** Without its "after" or "circa" a date would say what is false, so it is left out where that word is hidden. */
export function periodsIn(record: ShownValues, field: string): Period[] {
  const [start, startPrecision = '', end = '', endPrecision = ''] = periodFieldsOf(field);
  if (!record.shows(start)) return [];
  const starts = record.withCompanions(start, [startPrecision, end, endPrecision]);
  if (starts.length === 0)
    return record
      .withCompanions(end, [endPrecision])
      .filter((value) => !lacksCompanion(value, 0))
      .map(({ text: date, companions: [precision] }) => ({
        text: (precision ? '' : '–') + wordsFor({ date, precision }, record.language),
      }));
  return starts
    .filter((value) => !lacksCompanion(value, 0) && (value.companions[1] === undefined || !lacksCompanion(value, 2)))
    .map(({ text: date, companions: [precision, until, untilPrecision], unfiltered }) => {
      const to = until === undefined ? undefined : { date: until, precision: untilPrecision };
      const period = periodOf({ date, precision }, to, record.language);
      // The end may be hidden, or be only a word such as "or later".
      return (unfiltered[1] ?? unfiltered[2] ?? date) === date ? period : { text: period.text };
    });
}

function periodOf(from: Bound, to: Bound | undefined, language: string): Period {
  const [, first, last] = INTERVAL.exec(from.date) ?? [];
  if (first && last) return periodOf({ ...from, date: first }, to ?? { date: last }, language);
  if (!to || (to.date === from.date && (!to.precision || !from.precision || to.precision === from.precision))) {
    const precision = from.precision ?? to?.precision;
    const isExact = precision === undefined && ISO_DATE.test(from.date);
    return { text: wordsFor({ date: from.date, precision }, language), exact: isExact ? from.date : undefined };
  }
  const [startsBefore, endsBefore] = [from, to].map(({ date }) => BEFORE_CHRIST.test(date));
  const start = wordsFor(endsBefore && !to.precision ? { ...from, date: withoutSign(from.date) } : from, language);
  const era = startsBefore && /^\d+$/.test(to.date) ? ` ${eraIn(language, 1)}` : '';
  const end = wordsFor(to, language);
  // "1914-01-20–1914-02-01" and "circa 1900–circa 1910" are hard to read.
  const dash = to.precision || [from, to].some(({ date }) => /\d-|\s/.test(withoutSign(date))) ? ' – ' : '–';
  return { text: start + dash + end + era };
}

function wordsFor({ date, precision }: Bound, language: string): string {
  const year = BEFORE_CHRIST.test(date) ? `${withoutSign(date)} ${eraIn(language, -1)}` : date;
  if (!precision) return year;
  return /\p{L}/u.test(precision) ? `${precision} ${year}` : `${year} ${precision}`;
}

function withoutSign(date: string): string {
  return date.replace(BEFORE_CHRIST, '$1');
}

const eras = new Map<string, string>();

/** "BC" or "AD". A formatter takes long to make, and a load may ask for every record. */
function eraIn(language: string, sign: 1 | -1): string {
  const key = `${language} ${sign}`;
  if (!eras.has(key)) {
    const format = new Intl.DateTimeFormat([language, 'en'], { era: 'short', calendar: 'gregory' });
    eras.set(key, format.formatToParts(Date.UTC(sign * 1000)).find(({ type }) => type === 'era')?.value ?? '');
  }
  return eras.get(key) ?? '';
}
