import { DateTime } from 'luxon';
import { isSameName } from '../../axiell/fields.js';
import { rightsFieldsOf } from '../../axiell/image-rights.js';
import { fieldsForParents } from '../../axiell/parents.js';
import type { XmlElement } from '../../axiell/record.js';
import { buildRecord, element } from '../../axiell/record-builder.js';
import { imageFieldsOf } from '../../domain/images.js';
import { SitemapperError } from '../../platform/errors.js';
import type { Wanted } from '../source.js';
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
  function toFields(name: string, value: unknown): XmlElement[] {
    if (value === null || value === undefined || Buffer.isBuffer(value) || name === NUMBER || name === DATE) return [];
    if (Array.isArray(value)) return value.flatMap((each) => toFields(name, each));
    if (typeof value === 'boolean') return [element(name, String(value), { boolean: String(value) })];
    if (value instanceof Date) {
      const wall = DateTime.fromJSDate(value, { zone: isDriverUtc ? 'utc' : 'system' });
      return [element(name, wall.toFormat("yyyy-MM-dd'T'HH:mm:ss").replace('T00:00:00', ''))];
    }
    return [element(name, typeof value === 'object' ? JSON.stringify(value) : String(value))];
  }

  /** An image and its rules' fields belong together by their row, so for a summary they become a group. */
  function fieldsIn(row: Row, wanted: Wanted): XmlElement[] {
    const fields = Object.entries(row).flatMap(([name, value]) => toFields(name, value));
    if (wanted === 'all') return withRightsGrouped(fields);
    const grouped = wanted === 'summary' ? imageFieldsOf(summary.images) : [];
    const ofImage = fields.filter(({ name }) => grouped.some((field) => isSameName(field, name)));
    if (grouped.length < 2 || ofImage.length === 0) return fields;
    return [...fields.filter((field) => !ofImage.includes(field)), element('Media', ofImage)];
  }

  /**
   * Groups a row's image with its credit and licence. Those are copied, since the page may show them for the record
   * too.
   */
  function withRightsGrouped(fields: XmlElement[]): XmlElement[] {
    const names = imageRights ? rightsFieldsOf(imageRights) : [];
    const named = (wanted: string): XmlElement[] => fields.filter(({ name }) => isSameName(name, wanted));
    const images = imageRights ? named(imageRights.choice.field) : [];
    // Several images in one row come from an array column, and are matched with their rights by position.
    if (names.length === 0 || images.length !== 1) return fields;
    const rights = names.flatMap((name) => (named(name).length > 0 ? named(name) : element(name, '')));
    return [...fields.filter((field) => !images.includes(field)), element('Media', [...images, ...rights])];
  }

  /** With a rule on parents the query selects `*`, so the server does not report a missing column and we have to. */
  function requireColumnsIn(row: Row): void {
    const isKnown = (field: string): boolean => Object.keys(row).some((name) => isSameName(field, name));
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
