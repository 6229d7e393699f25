import type { Knex } from 'knex';
import { isAmong, isSameName } from '../../axiell/fields.js';
import type { AdlibRecord } from '../../axiell/record.js';
import { EVERY_NUMBER, type Range } from '../../domain/ranges.js';
import { hasCode } from '../../platform/errors.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { recall } from '../../platform/recall.js';
import type { SqlSourceSettings } from '../../settings/source-settings.js';
import type { QuerySource, Wanted } from '../source.js';
import { dateOf, numberOf, type Row, type RowFilter, type TableLayout } from './queries.js';
import { type SessionContext, Sessions } from './sessions.js';

const PAGE_ROWS = 1000;

/** A table in SQL Server or PostgreSQL, in Axiell's layout or a plain one. */
export class SqlSource implements QuerySource {
  readonly kind = 'query';
  readonly mayOmitFields = false;
  private readonly known: { dates: QuerySource['dates']; hasSeenDate: boolean; lookupColumns?: string[] };
  private readonly sessions: Sessions;
  private readonly lookupFields: string[];

  constructor(
    private readonly settings: SqlSourceSettings,
    context: SessionContext,
  ) {
    this.lookupFields = context.summary.lookup ?? [];
    this.sessions = new Sessions(settings, context);
    const dates = settings.columns && !settings.columns.date ? 'none' : 'seconds';
    this.known = recall(context.memory, 'date column', { dates, hasSeenDate: false });
  }

  get dates(): QuerySource['dates'] {
    return this.known.dates;
  }

  async look(): ReturnType<QuerySource['look']> {
    const { connection, layout, queries } = await this.sessions.reopen();
    if (this.settings.columns?.date && !this.known.hasSeenDate) {
      const [row] = await this.sessions.run(queries.page(layout.table, { range: EVERY_NUMBER, since: 0 }, [], 1));
      this.known.hasSeenDate = row !== undefined;
      if (row && dateOf(row)?.length === '2024-01-31'.length) this.known.dates = 'days';
    }
    if (this.settings.columns) this.known.lookupColumns ??= await this.findLookupColumns();
    const { host, port, instance, database } = connection;
    return { version: fingerprint(host, port, instance, database, layout.version), notes: layout.notes };
  }

  countIn(range: Range): Promise<number> {
    return this.count({ range });
  }

  countSince(since: number): Promise<number> {
    return this.count({ range: EVERY_NUMBER, since });
  }

  listIn(range: Range, wanted?: Wanted): ReturnType<QuerySource['listIn']> {
    return this.list({ range }, PAGE_ROWS, wanted);
  }

  async listSince(since: number, atMost: number): ReturnType<QuerySource['listSince']> {
    const records: AdlibRecord[] = [];
    for await (const part of this.list({ range: EVERY_NUMBER, since }, Math.min(PAGE_ROWS, atMost + 1))) {
      records.push(...part.records);
      if (records.length > atMost) return { count: await this.countSince(since) };
    }
    return { count: records.length, records };
  }

  async fetch(priref: number, wanted: Wanted): Promise<AdlibRecord | undefined> {
    const { queries, layout } = await this.sessions.openRecent();
    const rows = await this.read(layout, wanted, (columns) => queries.byNumbers(layout.table, [priref], columns));
    return (await layout.toRecords(rows, wanted))[0];
  }

  close(): Promise<void> {
    return this.sessions.close();
  }

  /** Undefined while the table is empty. A login may be allowed only some of the columns. */
  private async findLookupColumns(): Promise<string[] | undefined> {
    const { queries, layout } = await this.sessions.open();
    const [row] = await this.sessions
      .run(queries.page(layout.table, { range: EVERY_NUMBER }, ['*'], 1))
      .catch((error: unknown) => (hasCode(error, 'login') ? Promise.reject(error) : [{}]));
    return row && Object.keys(row).filter((name) => isAmong(name, this.lookupFields));
  }

  private async read(
    layout: TableLayout,
    wanted: Wanted,
    query: (columns: string[]) => Knex.QueryBuilder,
  ): Promise<Row[]> {
    const needed = layout.columns(wanted);
    const isNew = (column: string): boolean => !needed.some((name) => name === '*' || isSameName(name, column));
    try {
      return await this.sessions.run(query([...needed, ...(this.known.lookupColumns ?? []).filter(isNew)]));
    } catch (error) {
      // A lookup column may have been dropped, so the next refresh looks for them again.
      this.known.lookupColumns = undefined;
      throw error;
    }
  }

  private async count(filter: RowFilter): Promise<number> {
    const { queries, layout } = await this.sessions.open();
    return Number((await this.sessions.run(queries.count(layout.table, filter)))[0]?.count);
  }

  private async *list(
    { range, since }: RowFilter,
    limit: number,
    wanted: Wanted = 'rules',
  ): AsyncGenerator<{ range: Range; records: AdlibRecord[] }> {
    const { queries, layout } = await this.sessions.open();
    const { table } = layout;
    for (let { lower } = range; lower <= range.upper; ) {
      let rows = await this.read(layout, wanted, (columns) =>
        queries.page(table, { range: { ...range, lower }, since }, columns, limit),
      );
      const last = rows[limit - 1];
      // A page of a view may end between two rows of one record.
      if (!table.isNumberUnique && last) {
        const numbers = [...new Set(rows.map(numberOf))];
        rows = await this.read(layout, wanted, (columns) => queries.byNumbers(table, numbers, columns));
      }
      const upper = last ? numberOf(last) : range.upper;
      yield { range: { lower, upper }, records: await layout.toRecords(rows, wanted) };
      lower = upper + 1;
    }
  }
}
