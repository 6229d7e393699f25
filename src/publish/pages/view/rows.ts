import type { ShownValue, ShownValues } from '../../../axiell/shown-values.js';
import { translationIn } from '../../../domain/languages.js';
import type { Heading, ShownField } from '../../../domain/shown-fields.js';

/** The values that are shown under one label. */
export interface Row {
  heading: string;
  /** The administrator's own, if there is one. */
  label?: string;
  element?: string;
  values: ShownValue[];
}

/** Fields that are shown as a part of another's value. They get a row only with a label or element of their own. */
const PART_OF = new Map([
  ['lead_word', 'title'],
  ['creator.role', 'creator'],
  ['production.date.end', 'production.date.start'],
  ['dating.date.end', 'dating.date.start'],
  ['dimension.type', 'dimension.value'],
  ['dimension.unit', 'dimension.value'],
]);

export function rowsOf(record: ShownValues, fields: ShownField[], language: string): Row[] {
  const rows = new Map<string, Row>();
  for (const { name, heading, labels = [], element } of fields) {
    if (PART_OF.has(name) && labels.length === 0 && element === undefined) continue;
    const label = translationIn(labels, language);
    const key = JSON.stringify([heading, label, element]);
    const row = rows.get(key) ?? { heading, label, element, values: [] };
    rows.set(key, row);
    row.values = [...row.values, ...valuesOf(record, name)];
  }
  return [...rows.values()]
    .map((row) => ({ ...row, values: [...new Map(row.values.map((value) => [value.text, value])).values()] }))
    .filter(({ values }) => values.length > 0);
}

export function textsUnder(rows: Row[], heading: Heading): string[] {
  return rows.filter((row) => row.heading === heading).flatMap(({ values }) => values.map(({ text }) => text));
}

function valuesOf(record: ShownValues, field: string): ShownValue[] {
  switch (field) {
    case 'title':
      return record.titles;
    case 'creator':
      return record.withCompanions(field, ['creator.role']).map(({ text, language, companions: [role] }) => ({
        text: role ? `${text} (${role})` : text,
        language,
      }));
    case 'production.date.start':
    case 'dating.date.start':
      return periodsOf(record, field, field.replace(/start$/, 'end'));
    case 'dimension.value':
      return record
        .withCompanions(field, ['dimension.type', 'dimension.unit'])
        .map(({ text, companions: [type, unit] }) => ({ text: [type, text, unit].filter(Boolean).join(' ') }));
    default:
      return record.of(field);
  }
}

/** An end without a start is open at its beginning. */
function periodsOf(record: ShownValues, start: string, end: string): ShownValue[] {
  const starts = record.withCompanions(start, [end]);
  const ends = record.of(end);
  if (starts.length === 0) return ends.map(({ text }) => ({ text: `–${text}` }));
  return starts.map(({ text, companions: [until = text] }) => ({ text: until === text ? text : `${text}–${until}` }));
}
