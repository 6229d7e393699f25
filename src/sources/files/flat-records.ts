import type { FieldDefinition } from '../../axiell/common-fields.js';
import { isSameName } from '../../axiell/fields.js';
import { fieldsForParents } from '../../axiell/parents.js';
import { type AdlibRecord, MAX_RECORD_ELEMENTS, parsePriref, unreadableRecord } from '../../axiell/record.js';
import { buildRecord, type FieldValue, fieldsFor, groupFields, isTag } from '../../axiell/record-builder.js';
import { readTaggedRecords, type TaggedRecord } from '../../axiell/tagged.js';
import type { ParentFields } from '../../domain/rules.js';
import { SitemapperError } from '../../platform/errors.js';
import { DATE_ORDERS, type DateOrder, isIsoDate, narrowed, readingsOf } from './flat-dates.js';

/** What it takes to name the values in a tagged or CSV file. */
export interface FieldNaming {
  definitions: FieldDefinition[];
  ruleFields: string[];
  parentIn?: ParentFields;
  /** The rules' fields that withhold. */
  excludeFields: string[];
}

/** A record of a tagged or CSV file. It has no values if they cannot be trusted. */
export interface FlatRow {
  number: string;
  values?: FieldValue[];
}

/** `readAgain` is used only once a date turns up that could be read in more than one way. */
export async function* toFlatRecords(
  batches: AsyncIterable<FlatRow[]>,
  readAgain: () => AsyncIterable<FlatRow[]>,
): AsyncGenerator<AdlibRecord[]> {
  let orders: readonly DateOrder[] | undefined;
  for await (const rows of batches) {
    const records = rows.map((row) => toFlatRecord(row, orders ?? DATE_ORDERS));
    if (orders || !records.some(hasAmbiguousDate)) yield records;
    else {
      const settled = yield* settleOrders(readAgain());
      orders = settled;
      yield rows.map((row) => toFlatRecord(row, settled));
    }
  }
}

function hasAmbiguousDate({ modification }: AdlibRecord): boolean {
  return modification !== undefined && !isIsoDate(modification) && readingsOf(modification, DATE_ORDERS).length > 1;
}

/**
 * Finds the orders that fit all of a file's dates. It yields empty batches, so that the caller can report progress or
 * stop.
 */
async function* settleOrders(batches: AsyncIterable<FlatRow[]>): AsyncGenerator<never[], readonly DateOrder[]> {
  let orders = DATE_ORDERS;
  for await (const rows of batches) {
    for (const { field, text } of rows.flatMap(({ values = [] }) => values))
      if (DATE_FIELDS.some(({ date }) => date === field.name)) orders = narrowed(orders, text);
    // In a file that mixes them, each date has to speak for itself.
    if (orders.length === 0) return DATE_ORDERS;
    yield [];
  }
  return orders;
}

function toFlatRecord({ number, values }: FlatRow, orders: readonly DateOrder[]): AdlibRecord {
  const priref = numberIn(number);
  if (!values || values.length > MAX_RECORD_ELEMENTS) return unreadableRecord(priref);
  return buildRecord(priref, modificationIn(values, orders), groupFields(values));
}

export function numberIn(text: string): number | undefined {
  return parsePriref(withoutFormatting(text));
}

/** Adlib can write a number as `%0 1200`, and a spreadsheet as `1200.0`, `1,200` or `1.200E+03`. */
function withoutFormatting(number: string): string {
  const plain = number
    .normalize('NFKC')
    .trim()
    .replace(/^%0\s+|[.,]00?$/g, '');
  const [, first, fraction = '', exponent] = /^(\d)(?:[.,](\d+))?e\+?(\d\d?)$/i.exec(plain) ?? [];
  // With fewer digits it may have been rounded, to another record's number.
  if (fraction.length >= Number(exponent)) return String(Number(`${first}.${fraction}e${exponent}`));
  return /^\d{1,3}([.,' ]\d{3})+$/.test(plain) ? plain.replace(/\D/g, '') : plain;
}

const DATE_FIELDS = [
  { date: 'modification' },
  { date: 'edit.date', time: 'edit.time' },
  { date: 'input.date', time: 'input.time' },
];

/** The latest of its edits, else when it was entered. A date that stays ambiguous could be the latest, and is kept as written. */
function modificationIn(values: FieldValue[], orders: readonly DateOrder[]): string | undefined {
  for (const { date, time } of DATE_FIELDS) {
    const dates = values.filter(({ field, text }) => field.name === date && text !== '');
    if (dates.length === 0) continue;
    const times = new Map(
      values.filter(({ field }) => field.name === time).map(({ occurrence, text }) => [occurrence, text]),
    );
    const written = dates.map(({ text, occurrence }) => `${text} ${times.get(occurrence) ?? ''}`.trim());
    const readings = written.map((text) => (isIsoDate(text) ? [text] : readingsOf(text, orders)));
    const ambiguous = written.find((_, at) => readings[at]?.[1] !== undefined);
    return ambiguous ?? readings.flat().sort().at(-1) ?? written[0];
  }
  return undefined;
}

export async function* readTaggedExport(
  file: string,
  texts: AsyncIterable<string>,
  naming: FieldNaming,
): AsyncGenerator<FlatRow[]> {
  const { definitions, parentIn } = naming;
  const isKnown = (field: string): boolean => isTag(field) || definitions.some(({ name }) => isSameName(field, name));
  const ruleFields = [...naming.ruleFields, ...fieldsForParents(parentIn, isKnown)];
  const unknown = ruleFields.find((field) => !isKnown(field));
  if (unknown) {
    throw new SitemapperError(
      'bad-input',
      `${file} has tags, and the tag of ${unknown} is not known, so the rule or link that names it cannot work.`,
      'Name the .inf in <Location>, or write the tag in the rule.',
    );
  }
  const byTag = new Map(definitions.map((definition) => [definition.tag, definition]));

  function toRow(tagged: TaggedRecord): FlatRow {
    const counts = new Map<string, number>();
    const values = tagged
      .filter(({ tag }) => tag !== '%0')
      .flatMap(({ tag, value }): FieldValue[] => {
        const occurrence = (counts.get(tag) ?? 0) + 1;
        counts.set(tag, occurrence);
        return fieldsFor(tag, byTag.get(tag), ruleFields).map((field) => ({ field, occurrence, text: value.trim() }));
      });
    return { number: tagged.find(({ tag }) => tag === '%0')?.value ?? '', values };
  }

  for await (const records of readTaggedRecords(texts)) yield records.map(toRow);
}
