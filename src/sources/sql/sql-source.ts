import type { Knex } from 'knex';
import type { AdlibRecord } from '../../adlib/record.js';
import { hasCode, messageOf, SitemapperError } from '../../model/errors.js';
import { fingerprint } from '../../model/fingerprint.js';
import { EVERY_NUMBER, type Range } from '../../model/ranges.js';
import type { PathMap } from '../../settings/paths.js';
import type { SqlSourceSettings } from '../../settings/source-settings.js';
import { readInf } from '../inf-file.js';
import { LOCKOUT_PAUSE_MS, withoutSecrets } from '../secrets.js';
import type { QuerySource, SummaryFields, Wanted } from '../source.js';
import { axiellLayout, axiellTable } from './axiell-layout.js';
import { type Connection, connectionFor, openPool } from './connection.js';
import { dateOf, type Layout, numberOf, type Row } from './layout.js';
import { plainLayout } from './plain-layout.js';
import { Queries, type Selection } from './queries.js';

const PAGE_ROWS = 1000;
// Pages go by an .inf that was read at most this long ago.
const INF_LIFE_MS = 60_000;

interface Session {
  connection: Connection;
  pool: Knex;
  queries: Queries;
  layout: Layout;
  openedAt: number;
}

/** A table in SQL Server or PostgreSQL, in Axiell's layout or a plain one. */
export class SqlSource implements QuerySource {
  readonly kind = 'query';
  readonly mayOmitFields = false;
  dates: QuerySource['dates'];
  private hasSeenDate = false;
  private refusedLogin?: { error: Error; until: number };
  private session?: Session;
  private opening?: Promise<Session>;

  constructor(
    private readonly settings: SqlSourceSettings,
    private readonly context: { infPath?: string; pathMaps: PathMap[]; ruleFields: string[]; summary: SummaryFields },
  ) {
    this.dates = settings.columns && !settings.columns.date ? 'none' : 'seconds';
  }

  /** Reads the .inf again, which may name another server, other tags or other rights. */
  async version(): Promise<string> {
    const { connection, layout, queries } = await this.reopen();
    if (this.settings.columns?.date && !this.hasSeenDate) {
      const [row] = await this.run(queries.page(layout.table, { range: EVERY_NUMBER, since: 0 }, [], 1));
      this.hasSeenDate = row !== undefined;
      if (row && dateOf(row)?.length === '2024-01-31'.length) this.dates = 'days';
    }
    return fingerprint(connection.host, connection.port, connection.instance, connection.database, layout.version);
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
    const isStale = this.session !== undefined && Date.now() - this.session.openedAt > INF_LIFE_MS;
    const { queries, layout } = await (isStale ? this.reopen() : this.open());
    const rows = await this.run(queries.byNumbers(layout.table, [priref], layout.columns(wanted)));
    return (await layout.toRecords(rows, wanted))[0];
  }

  async close(): Promise<void> {
    await this.session?.pool.destroy();
  }

  private async count(selection: Selection): Promise<number> {
    const { queries, layout } = await this.open();
    return Number((await this.run(queries.count(layout.table, selection)))[0]?.count);
  }

  private async *list(
    { range, since }: Selection,
    limit: number,
    wanted: Wanted = 'rules',
  ): AsyncGenerator<{ range: Range; records: AdlibRecord[] }> {
    const { queries, layout } = await this.open();
    const { table } = layout;
    for (let { lower } = range; lower <= range.upper; ) {
      let rows = await this.run(
        queries.page(table, { range: { ...range, lower }, since }, layout.columns(wanted), limit),
      );
      const last = rows[limit - 1];
      // A page of a view may end between two rows of one record.
      if (!table.isNumberUnique && last) {
        rows = await this.run(queries.byNumbers(table, [...new Set(rows.map(numberOf))], layout.columns(wanted)));
      }
      const upper = last ? numberOf(last) : range.upper;
      yield { range: { lower, upper }, records: await layout.toRecords(rows, wanted) };
      lower = upper + 1;
    }
  }

  private async open(): Promise<Session> {
    return this.session ?? this.reopen();
  }

  private reopen(): Promise<Session> {
    this.opening ??= this.connect().finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  private async connect(): Promise<Session> {
    const { settings, session: old } = this;
    const { infPath, pathMaps, ruleFields, summary } = this.context;
    // A share that is away must not keep a withdrawal in the database from being seen.
    const inf =
      infPath && (!settings.server || !settings.columns)
        ? await readInf(infPath).catch((error: unknown) => (old ? null : Promise.reject(error)))
        : undefined;
    if (inf === null) return Object.assign(old as Session, { openedAt: Date.now() });

    const connection = connectionFor(settings, inf);
    const name = settings.table ?? inf?.name ?? '';
    const rowsOf = async (linked: typeof inf, numbers: number[]): Promise<Row[]> =>
      this.run(
        (await this.open()).queries.byNumbers(axiellTable(linked === inf ? name : (linked?.name ?? '')), numbers, [
          'data',
        ]),
      );
    const layout = settings.columns
      ? plainLayout(
          { name, ...settings.columns, isNumberUnique: false },
          { ruleFields, summary },
          connection.dialect === 'mssql',
        )
      : axiellLayout(
          name,
          { ruleFields, summary },
          inf && infPath ? { inf, infPath, pathMaps, ignoresRights: settings.ignoresRights, rowsOf } : undefined,
        );

    const isSameServer = old !== undefined && fingerprint(old.connection) === fingerprint(connection);
    const pool = isSameServer ? old.pool : await openPool(connection);
    this.session = { connection, pool, queries: new Queries(pool), layout, openedAt: Date.now() };
    if (!isSameServer) await old?.pool.destroy();
    return this.session;
  }

  private async run(query: Knex.QueryBuilder): Promise<Row[]> {
    if (this.refusedLogin && Date.now() < this.refusedLogin.until) throw this.refusedLogin.error;
    try {
      return await query;
    } catch (error) {
      const { host, database, user, password } = this.session?.connection ?? {};
      // The driver puts the statement in front of its message.
      const reason = messageOf(error).replace(/^select .*? - /s, '') || String((error as { code?: string }).code);
      const failure = new SitemapperError(
        'unreachable',
        `The database ${database} on ${host} cannot be read (${withoutSecrets(reason, [password])}). If it goes on, check the login and the names in <Source>.`,
      );
      if (hasCode(error, 'ELOGIN') && user?.includes('\\'))
        this.refusedLogin = { error: failure, until: Date.now() + LOCKOUT_PAUSE_MS };
      throw failure;
    }
  }
}
