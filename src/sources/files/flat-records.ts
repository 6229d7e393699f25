import type { FieldDefinition } from '../../adlib/common-fields.js';
import { type AdlibRecord, parsePriref } from '../../adlib/record.js';
import { buildRecord, type FieldValue, groupFields } from '../record-builder.js';

/** What it takes to name the values in a tagged or CSV file. */
export interface Naming {
  definitions: FieldDefinition[];
  ruleFields: string[];
}

/** Adlib can write a number as `%0 12`, and a spreadsheet as `12.0`. */
export function toFlatRecord(number: string, values: FieldValue[]): AdlibRecord {
  return buildRecord(
    parsePriref(number.replace(/^\s*%0\s|[.,]0\s*$/g, '')),
    modificationIn(values),
    groupFields(values),
  );
}

/** The latest of its edits, else when it was entered. */
function modificationIn(values: FieldValue[]): string | undefined {
  function latest(dateField: string, timeField?: string): string | undefined {
    const dates = values.filter(({ field, text }) => field.name === dateField && /^\d{4}-\d\d-\d\d/.test(text));
    const timeAt = (at: number): string =>
      values.find(({ field, occurrence }) => field.name === timeField && occurrence === at)?.text ?? '';
    return dates
      .map(({ text, occurrence }) => `${text} ${timeAt(occurrence)}`.trim())
      .sort()
      .at(-1);
  }
  return latest('modification') ?? latest('edit.date', 'edit.time') ?? latest('input.date', 'input.time');
}
