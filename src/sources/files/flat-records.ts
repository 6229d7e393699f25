import type { FieldDefinition } from '../../axiell/common-fields.js';
import { type AdlibRecord, MAX_RECORD_ELEMENTS, parsePriref, unreadableRecord } from '../../axiell/record.js';
import { buildRecord, type FieldValue, groupFields } from '../../axiell/record-builder.js';

/** What it takes to name the values in a tagged or CSV file. */
export interface Naming {
  definitions: FieldDefinition[];
  ruleFields: string[];
  /** Those of them that withhold. */
  excludeFields: string[];
}

export function toFlatRecord(number: string, values: FieldValue[]): AdlibRecord {
  const priref = numberIn(number);
  if (values.length > MAX_RECORD_ELEMENTS) return unreadableRecord(priref);
  return buildRecord(priref, modificationIn(values), groupFields(values));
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

/** The latest of its edits, else when it was entered. */
function modificationIn(values: FieldValue[]): string | undefined {
  function latest(dateField: string, timeField?: string): string | undefined {
    const dates = values.filter(({ field, text }) => field.name === dateField && text !== '');
    const times = new Map(
      values.filter(({ field }) => field.name === timeField).map(({ occurrence, text }) => [occurrence, text]),
    );
    const timeAt = (occurrence: number): string => times.get(occurrence) ?? '';
    return dates
      .map(({ text, occurrence }) => `${text.replace(/^(\d{4})[/.](\d\d)[/.]/, '$1-$2-')} ${timeAt(occurrence)}`.trim())
      .sort()
      .at(-1);
  }
  return latest('modification') ?? latest('edit.date', 'edit.time') ?? latest('input.date', 'input.time');
}
