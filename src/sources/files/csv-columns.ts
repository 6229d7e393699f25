import { isAmong, isSameName } from '../../axiell/fields.js';
import { fieldsForParents } from '../../axiell/parents.js';
import { MAX_RECORD_ELEMENTS } from '../../axiell/record.js';
import { type FieldValue, fieldsFor } from '../../axiell/record-builder.js';
import { groupBy } from '../../platform/group-by.js';
import { type FieldNaming, numberIn } from './flat-records.js';

export function fieldsUnder(heading: string, naming: FieldNaming): FieldValue['field'][] {
  const known = naming.definitions.find(({ tag, name, translatedNames }) =>
    isAmong(heading, [tag, name, ...translatedNames]),
  );
  // A CSV file may have an enumeration's label in place of its code, so its values are compared as they stand.
  return fieldsFor(heading, known && { ...known, isEnumeration: false }, naming.ruleFields);
}

/** A missing parent publishes a record just as a missing Exclude field does. */
export function withParentsAmong(headings: string[], naming: FieldNaming): FieldNaming {
  const fields = fieldsForParents(naming.parentIn, (field) =>
    headings
      .flatMap((heading) => fieldsUnder(heading, { ...naming, ruleFields: [field] }))
      .some(({ name }) => isSameName(field, name)),
  );
  return {
    ...naming,
    ruleFields: [...naming.ruleFields, ...fields],
    excludeFields: [...naming.excludeFields, ...fields],
  };
}

/**
 * Turns a row's cells into values. Where headings repeat, as in `image;web;image;web`, each round of them holds further
 * occurrences, and an empty cell keeps its place unless the whole round is empty.
 */
export function createCellReader(
  columns: FieldValue['field'][][],
  occurrenceMark: string | undefined,
  numberFields: string[],
): (cells: string[]) => FieldValue[] {
  const all = columns.flatMap((fields, at) => fields.map((field) => ({ field, at })));
  const targets = all.map((target) => {
    const namesakes = all.filter(({ field }) => isSameName(field.name, target.field.name));
    const isNumber = isAmong(target.field.name, numberFields);
    return { ...target, isNumber, round: namesakes.indexOf(target), isRepeated: namesakes.length > 1 };
  });
  const rounds = [...groupBy(targets, ({ round }) => round).values()];

  return (cells) => {
    const values: FieldValue[] = [];
    let before = 0;
    for (const round of rounds) {
      let longest = 0;
      const isInUse = round.some(({ at, isRepeated }) => isRepeated && cells[at]?.trim());
      for (const { field, at, isNumber, isRepeated } of round) {
        const cell = cells[at]?.trim() ?? '';
        if (cell === '' && !(isRepeated && isInUse)) continue;
        const texts = occurrenceMark ? cell.split(occurrenceMark, MAX_RECORD_ELEMENTS + 1) : [cell];
        for (const [index, text] of texts.entries())
          values.push({
            field,
            occurrence: before + index + 1,
            text: String((isNumber && numberIn(text)) || text.trim()),
          });
        if (isRepeated) longest = Math.max(longest, texts.length);
      }
      before += longest;
    }
    return values;
  };
}
