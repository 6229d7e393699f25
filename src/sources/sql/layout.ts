import type { AdlibRecord } from '../../adlib/record.js';
import { DATE, NUMBER, type Table } from './queries.js';

export type Row = Record<string, unknown>;

/** How records are kept in a table. */
export interface Layout {
  table: Table;
  /** Changes when the same rows would be judged differently. */
  version: string;
  columns(fields: 'rules' | 'all'): string[];
  toRecords(rows: Row[], fields: 'rules' | 'all'): Promise<AdlibRecord[]>;
}

export function numberOf(row: Row): number {
  return Number(row[NUMBER]);
}

export function dateOf(row: Row): string | undefined {
  return (row[DATE] as string | null | undefined) ?? undefined;
}
