import type { Knex } from 'knex';
import type { RightsSettings } from '../../axiell/image-rights.js';
import type { AdlibRecord } from '../../axiell/record.js';
import type { Range } from '../../domain/ranges.js';
import type { ParentFields } from '../../domain/rules.js';
import type { SummaryFields, Wanted } from '../source.js';

export interface Table {
  name: string;
  number: string;
  date?: string;
  /** False for a view, which may have a number twice. */
  isNumberUnique: boolean;
}

/** Which rows: those in a range of numbers, and optionally only those changed since a time. */
export interface RowFilter {
  range: Range;
  since?: number;
}

/** The number and date come under these names, whatever the table calls them. */
export const NUMBER = 'sitemapper_number';
export const DATE = 'sitemapper_date';
const ROWS = 'records';

/** Every statement that we send. All are SELECTs, with values as parameters and names quoted. */
export class Queries {
  private readonly isSqlServer: boolean;

  constructor(private readonly knex: Knex) {
    this.isSqlServer = knex.client.dialect === 'mssql';
  }

  count(table: Table, filter: RowFilter): Knex.QueryBuilder {
    const rows = this.where(table, filter);
    return table.isNumberUnique ? rows.count({ count: '*' }) : rows.countDistinct({ count: table.number });
  }

  /** Paged by key: the caller moves the range's lower limit on. */
  page(table: Table, filter: RowFilter, columns: string[], limit: number): Knex.QueryBuilder {
    const chosen = this.where(table, filter);
    // A change may date only one of a record's rows, and all of them are needed to judge it.
    const isPartial = !table.isNumberUnique && filter.since !== undefined;
    const rows = isPartial ? this.from(table).whereIn(table.number, chosen.select(table.number)) : chosen;
    return this.select(rows, table, columns).orderBy(`${ROWS}.${table.number}`).limit(limit);
  }

  byNumbers(table: Table, numbers: number[], columns: string[]): Knex.QueryBuilder {
    return this.select(this.from(table).whereIn(table.number, numbers), table, columns);
  }

  // NOLOCK, so that no cataloguer waits for us. PostgreSQL's readers never block its writers.
  private from({ name }: Table): Knex.QueryBuilder {
    return this.knex.from(this.knex.raw(this.isSqlServer ? '?? as ?? with (nolock)' : '?? as ??', [name, ROWS]));
  }

  private where(table: Table, { range, since }: RowFilter): Knex.QueryBuilder {
    // Without the cast, PostgreSQL takes the limits for the column's type, which may be too small for them.
    const rows = this.from(table).whereRaw(this.isSqlServer ? '?? between ? and ?' : '?? between ?::int and ?::int', [
      table.number,
      range.lower,
      range.upper,
    ]);
    if (since === undefined || table.date === undefined) return rows;
    const time = new Date(since * 1000).toISOString().slice(0, 19);
    return rows.whereRaw(this.isSqlServer ? '?? >= convert(datetime, ?, 126)' : '?? >= ?::timestamp', [
      table.date,
      time,
    ]);
  }

  /** The date comes as text, because a driver would take a time without a zone for one in ours. */
  private select(rows: Knex.QueryBuilder, { number, date }: Table, columns: string[]): Knex.QueryBuilder {
    const asText = this.isSqlServer ? 'convert(varchar(40), ??, 126) as ??' : "to_json(??) #>> '{}' as ??";
    return rows.select(
      { [NUMBER]: number },
      ...(date ? [this.knex.raw(asText, [date, DATE])] : []),
      // Knex would take a dot in a column's name for the end of a table's.
      ...columns.map((column) => this.knex.raw(`??.${this.knex.client.wrapIdentifier(column)}`, [ROWS])),
    );
  }
}

export type Row = Record<string, unknown>;

export interface NeededFields {
  ruleFields: string[];
  parentIn?: ParentFields;
  summary: SummaryFields;
  /** What a page says of each picture. */
  imageRights?: RightsSettings;
}

/** How records are kept in a table. */
export interface TableLayout {
  table: Table;
  /** Changes when the same rows would be judged differently. */
  version: string;
  /** What the administrator should know about it. */
  notes: string[];
  columns(wanted: Wanted): string[];
  toRecords(rows: Row[], wanted: Wanted): Promise<AdlibRecord[]>;
}

export function numberOf(row: Row): number {
  return Number(row[NUMBER]);
}

export function dateOf(row: Row): string | undefined {
  return (row[DATE] as string | null | undefined) ?? undefined;
}
