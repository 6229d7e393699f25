import type { AdlibRecord } from '../../axiell/record.js';
import type { SummaryFields, Wanted } from '../source.js';
import { DATE, NUMBER, type Table } from './queries.js';

export type Row = Record<string, unknown>;

export interface NeededFields {
  ruleFields: string[];
  summary: SummaryFields;
}

/** How records are kept in a table. */
export interface Layout {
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
