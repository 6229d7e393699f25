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
  const judgedFields = [...ruleFields, ...imageFieldsOf(summary.images).slice(1)];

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

  /** An image belongs with the fields of its rules or rights by their row, so they become a group. */
  function fieldsIn(row: Row, wanted: Wanted): XmlElement[] {
    const toAllFields = (each: Row): XmlElement[] =>
      Object.entries(each).flatMap(([name, value]) => toFields(name, value));
    const [imageField, ...others] =
      wanted === 'summary'
        ? imageFieldsOf(summary.images)
        : wanted === 'all' && imageRights
          ? [imageRights.choice.field, ...rightsFieldsOf(imageRights)]
          : [];
    if (imageField === undefined || others.length === 0) return toAllFields(row);
    const { rows, placed } = splitByImage(row, imageField, others);
    if (wanted === 'all') return rows.flatMap((each) => withRightsGrouped(toAllFields(each), imageField, placed));
    const fields = rows.flatMap((each) => withRulesGrouped(toAllFields(each), imageField, placed));
    // A copy in a group of its own is a doubt for every image, also where NULLs have left as many values as images.
    const unplaced = fields.filter(({ name }) => isAmong(name, others));
    return unplaced.length > 0 ? [...fields, element('Unplaced', unplaced)] : fields;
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

/**
 * A row that has an array of images, as the rows that a join would give. An array of another length is not among the
 * `placed` fields, since nobody can tell whose its values are.
 */
function splitByImage(row: Row, imageField: string, others: string[]): { rows: Row[]; placed: string[] } {
  const columns = Object.entries(row);
  const arrayIn = (field: string): unknown[] => {
    const [, value] = columns.find(([name]) => isSameName(name, field)) ?? [];
    return Array.isArray(value) ? value : [];
  };
  const images = arrayIn(imageField);
  if (images.length === 0) return { rows: [row], placed: others };
  const placed = others.filter((field) => [0, images.length].includes(arrayIn(field).length));
  const isSplit = (name: string): boolean => isAmong(name, [imageField, ...placed]);
  const split = columns.filter(([name]) => isSplit(name));
  // The other columns are needed only once.
  const rows = images.map((_, at) =>
    Object.fromEntries(
      (at === 0 ? columns : split).map(([name, value]) => [
        name,
        Array.isArray(value) && isSplit(name) ? value[at] : value,
      ]),
    ),
  );
  return { rows, placed };
}

function withRulesGrouped(fields: XmlElement[], imageField: string, ruleFields: string[]): XmlElement[] {
  const ofImage = fields.filter(({ name }) => isAmong(name, [imageField, ...ruleFields]));
  if (ofImage.length === 0) return fields;
  return [...fields.filter((field) => !ofImage.includes(field)), element('Media', ofImage)];
}

/** The credit and licence are copied, since the page may show them for the record too. */
function withRightsGrouped(fields: XmlElement[], imageField: string, rightsFields: string[]): XmlElement[] {
  const named = (wanted: string): XmlElement[] => fields.filter(({ name }) => isSameName(name, wanted));
  const images = named(imageField);
  if (images.length === 0) return fields;
  const rights = rightsFields.flatMap((name) => (named(name).length > 0 ? named(name) : element(name, '')));
  return [...fields.filter((field) => !images.includes(field)), element('Media', [...images, ...rights])];
}

function isAmong(name: string, fields: string[]): boolean {
  return fields.some((field) => isSameName(field, name));
}
