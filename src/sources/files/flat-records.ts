import type { FieldDefinition } from '../../axiell/common-fields.js';
import { isSameName } from '../../axiell/fields.js';
import { type AdlibRecord, MAX_RECORD_ELEMENTS, parsePriref, unreadableRecord } from '../../axiell/record.js';
import { buildRecord, type FieldValue, fieldsFor, groupFields, isTag } from '../../axiell/record-builder.js';
import { readTaggedRecords, type TaggedRecord } from '../../axiell/tagged.js';
import { SitemapperError } from '../../platform/errors.js';

/** What it takes to name the values in a tagged or CSV file. */
export interface FieldNaming {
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

export async function* readTaggedExport(
  file: string,
  texts: AsyncIterable<string>,
  naming: FieldNaming,
): AsyncGenerator<AdlibRecord[]> {
  const { definitions, ruleFields } = naming;
  const unknown = ruleFields.find((field) => !isTag(field) && !definitions.some(({ name }) => isSameName(field, name)));
  if (unknown) {
    throw new SitemapperError(
      'bad-input',
      `${file} has tags, and the tag of ${unknown} is not known, so its rule cannot be judged.`,
      'Name the .inf in <Location>, or write the tag in the rule.',
    );
  }
  const byTag = new Map(definitions.map((definition) => [definition.tag, definition]));

  function toRecord(tagged: TaggedRecord): AdlibRecord {
    const counts = new Map<string, number>();
    const values = tagged
      .filter(({ tag }) => tag !== '%0')
      .flatMap(({ tag, value }): FieldValue[] => {
        const occurrence = (counts.get(tag) ?? 0) + 1;
        counts.set(tag, occurrence);
        return fieldsFor(tag, byTag.get(tag), ruleFields).map((field) => ({ field, occurrence, text: value.trim() }));
      });
    return toFlatRecord(tagged.find(({ tag }) => tag === '%0')?.value ?? '', values);
  }

  for await (const records of readTaggedRecords(texts)) yield records.map(toRecord);
}
