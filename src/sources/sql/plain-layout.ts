import { DateTime } from 'luxon';
import { isAmong } from '../../axiell/fields.js';
import { rightsFieldsOf } from '../../axiell/image-rights.js';
import { fieldsForParents } from '../../axiell/parents.js';
import type { XmlElement } from '../../axiell/record.js';
import { buildRecord, element } from '../../axiell/record-builder.js';
import { imageFieldsOf } from '../../domain/images.js';
import { SitemapperError } from '../../platform/errors.js';
import type { Wanted } from '../source.js';
import { groupedForRights, groupedForRules } from './image-columns.js';
import {
  DATE,
  dateOf,
  type NeededFields,
  NUMBER,
  numberOf,
  type Row,
  type Table,
  type TableLayout,
} from './queries.js';

/** Any table or view: each column is a field of that name. */
export function plainLayout(
  table: Table,
  { ruleFields, parentIn, summary, imageRights }: NeededFields,
  isDriverUtc: boolean,
): TableLayout {
  // In both, the image's own field comes first.
  const imageFields = imageFieldsOf(summary.images);
  const rightsFields = imageRights ? [imageRights.choice.field, ...rightsFieldsOf(imageRights)] : [];
  const judgedFields = [...ruleFields, ...imageFields.slice(1)];

  function toFields(name: string, value: unknown): XmlElement[] {
    if (value === null || value === undefined || name === NUMBER || name === DATE) return [];
    if (Buffer.isBuffer(value)) return isAmong(name, judgedFields) ? binaryFields(name, value) : [];
    if (Array.isArray(value)) return value.flatMap((each) => toFields(name, each));
    if (typeof value === 'boolean') return [element(name, String(value), { boolean: String(value) })];
    if (value instanceof Date) {
      const wall = DateTime.fromJSDate(value, { zone: isDriverUtc ? 'utc' : 'system' });
      return [element(name, wall.toFormat("yyyy-MM-dd'T'HH:mm:ss").replace('T00:00:00', ''))];
    }
    return [element(name, typeof value === 'object' ? JSON.stringify(value) : String(value))];
  }

  /** Zeros, or one byte of 1, are a checkbox. Other bytes could be any value, and are never passed on. */
  function binaryFields(name: string, bytes: Buffer): XmlElement[] {
    if (bytes.every((byte) => byte === 0)) return toFields(name, false);
    return bytes.length === 1 && bytes[0] === 1 ? toFields(name, true) : [element(name, [element('binary', '?')])];
  }

  function ungrouped(row: Row): XmlElement[] {
    return Object.entries(row).flatMap(([name, value]) => toFields(name, value));
  }

  function fieldsIn(row: Row, wanted: Wanted): XmlElement[] {
    if (wanted === 'summary') return groupedForRules(row, imageFields, ungrouped);
    return wanted === 'all' ? groupedForRights(row, rightsFields, ungrouped) : ungrouped(row);
  }

  /** With a rule on parents the query selects `*`, so the server does not report a missing column and we have to. */
  function requireColumnsIn(row: Row): void {
    const isKnown = (field: string): boolean => isAmong(field, Object.keys(row));
    const missing = [...ruleFields, ...fieldsForParents(parentIn, isKnown)].find((field) => !isKnown(field));
    if (missing)
      throw new SitemapperError(
        'bad-input',
        `${table.name} has no column ${missing}, so its rule cannot be judged.`,
        'Name the right one in the rule.',
      );
  }

  return {
    table,
    version: '',
    notes: [],
    columns: (wanted) =>
      wanted === 'rules' && !parentIn ? [...new Set([...ruleFields, ...(summary.links ?? [])])] : ['*'],
    // A view with a join gives a record several rows, which become the occurrences of its fields.
    async toRecords(rows, wanted) {
      if (parentIn && rows[0]) requireColumnsIn(rows[0]);
      const records = new Map<number, { date?: string; fields: Map<string, XmlElement> }>();
      for (const row of rows) {
        const record = records.get(numberOf(row)) ?? { date: undefined, fields: new Map() };
        records.set(numberOf(row), record);
        if ((dateOf(row) ?? '') > (record.date ?? '')) record.date = dateOf(row);
        for (const field of fieldsIn(row, wanted)) record.fields.set(JSON.stringify(field), field);
      }
      return [...records].map(([priref, { date, fields }]) => buildRecord(priref, date, [...fields.values()]));
    },
  };
}
