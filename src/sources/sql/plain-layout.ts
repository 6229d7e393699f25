import { DateTime } from 'luxon';
import type { XmlElement } from '../../adlib/record.js';
import { buildRecord, element } from '../record-builder.js';
import { dateOf, type Layout, numberOf } from './layout.js';
import { DATE, NUMBER, type Table } from './queries.js';

/** Any table or view: each column is a field of that name. */
export function plainLayout(table: Table, ruleFields: string[], isDriverUtc: boolean): Layout {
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

  return {
    table,
    version: '',
    columns: (fields) => (fields === 'all' ? ['*'] : ruleFields),
    // A view with a join gives a record several rows, which become the occurrences of its fields.
    async toRecords(rows) {
      const records = new Map<number, { date?: string; fields: Map<string, XmlElement> }>();
      for (const row of rows) {
        const record = records.get(numberOf(row)) ?? { date: undefined, fields: new Map() };
        records.set(numberOf(row), record);
        if ((dateOf(row) ?? '') > (record.date ?? '')) record.date = dateOf(row);
        for (const field of Object.entries(row).flatMap(([name, value]) => toFields(name, value)))
          record.fields.set(`${field.name} ${field.text}`, field);
      }
      return [...records].map(([priref, { date, fields }]) => buildRecord(priref, date, [...fields.values()]));
    },
  };
}
