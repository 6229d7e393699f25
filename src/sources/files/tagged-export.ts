import { isSameName } from '../../axiell/fields.js';
import type { AdlibRecord } from '../../axiell/record.js';
import { type FieldValue, fieldsFor, isTag } from '../../axiell/record-builder.js';
import { readTaggedRecords, type TaggedRecord } from '../../axiell/tagged.js';
import { SitemapperError } from '../../platform/errors.js';
import { type Naming, toFlatRecord } from './flat-records.js';

export async function* readTaggedExport(
  file: string,
  texts: AsyncIterable<string>,
  naming: Naming,
): AsyncGenerator<AdlibRecord[]> {
  const { definitions, ruleFields } = naming;
  const unknown = ruleFields.find((field) => !isTag(field) && !definitions.some(({ name }) => isSameName(field, name)));
  if (unknown) {
    throw new SitemapperError(
      'bad-input',
      `${file} has tags, and the tag of ${unknown} is not known, so its rule cannot be judged. Name the .inf in <Location>, or write the tag in the rule.`,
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
