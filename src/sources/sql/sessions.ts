import type { Knex } from 'knex';
import type { Inf } from '../../axiell/inf.js';
import { hasCode, messageOf, SitemapperError } from '../../platform/errors.js';
import type { PathMap } from '../../platform/files/paths.js';
import { fingerprint } from '../../platform/fingerprint.js';
import type { SqlSourceSettings } from '../../settings/source-settings.js';
import { LOCKOUT_PAUSE_MS, withoutSecrets } from '../accounts.js';
import { readInf } from '../inf-file.js';
import { axiellLayout, axiellTable } from './axiell-layout.js';
import { type Connection, connectionFor, openPool } from './connection.js';
import { plainLayout } from './plain-layout.js';
import { type NeededFields, Queries, type Row, type TableLayout } from './queries.js';

export interface SessionContext extends NeededFields {
  infPath?: string;
  pathMaps: PathMap[];
}

interface Session {
  connection: Connection;
  pool: Knex;
  queries: Queries;
  layout: TableLayout;
  openedAt: number;
}

const INF_LIFE_MS = 60_000;

/** Keeps a connection and a layout that agree with the settings and the .inf, and sends statements over it. */
export class Sessions {
  private refusedLogin?: { error: Error; until: number };
  private session?: Session;
  private opening?: Promise<Session>;

  constructor(
    private readonly settings: SqlSourceSettings,
    private readonly context: SessionContext,
  ) {}

  async open(): Promise<Session> {
    return this.session ?? this.reopen();
  }

  /** Reads the .inf again, which may name another server, other tags or other rights. */
  reopen(): Promise<Session> {
    this.opening ??= this.connect().finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  /** For pages, which no refresh keeps up with the .inf. */
  openRecent(): Promise<Session> {
    return this.session && performance.now() - this.session.openedAt > INF_LIFE_MS ? this.reopen() : this.open();
  }

  async run(query: Knex.QueryBuilder): Promise<Row[]> {
    if (this.refusedLogin && performance.now() < this.refusedLogin.until) throw this.refusedLogin.error;
    try {
      return await query;
    } catch (error) {
      const { host, database, user, password } = this.session?.connection ?? {};
      // The driver puts the statement in front of its message.
      const reason = messageOf(error).replace(/^select .*? - /s, '') || String((error as { code?: string }).code);
      const failure = new SitemapperError(
        'unreachable',
        `The database ${database} on ${host} cannot be read (${withoutSecrets(reason, [password])}).`,
        'If it goes on, check the login and the names in <Source>.',
      );
      if (hasCode(error, 'ELOGIN') && user?.includes('\\'))
        this.refusedLogin = { error: failure, until: performance.now() + LOCKOUT_PAUSE_MS };
      throw failure;
    }
  }

  async close(): Promise<void> {
    await this.session?.pool.destroy();
  }

  private async connect(): Promise<Session> {
    const { settings, session: old } = this;
    const { infPath } = this.context;
    // A share that is away must not keep a withdrawal in the database from being seen.
    const inf =
      infPath && (!settings.server || !settings.columns)
        ? await readInf(infPath).catch((error: unknown) => (old ? null : Promise.reject(error)))
        : undefined;
    if (inf === null) return Object.assign(old as Session, { openedAt: performance.now() });

    const connection = connectionFor(settings, inf);
    const layout = this.layoutFor(inf, connection);
    const isSameServer = old !== undefined && fingerprint(old.connection) === fingerprint(connection);
    const pool = isSameServer ? old.pool : await openPool(connection);
    this.session = { connection, pool, queries: new Queries(pool), layout, openedAt: performance.now() };
    if (!isSameServer) await old?.pool.destroy();
    return this.session;
  }

  private layoutFor(inf: Inf | undefined, { dialect }: Connection): TableLayout {
    const { context } = this;
    const { table, columns, ignoresRights } = this.settings;
    const name = table ?? inf?.name ?? '';
    if (columns) return plainLayout({ name, ...columns, isNumberUnique: false }, context, dialect === 'mssql');

    const rowsOf = async (linked: Inf, numbers: number[]): Promise<Row[]> => {
      const { queries } = await this.open();
      return this.run(queries.byNumbers(axiellTable(linked === inf ? name : linked.name), numbers, ['data']));
    };
    const { infPath, pathMaps } = context;
    return axiellLayout(name, context, inf && infPath ? { inf, infPath, pathMaps, ignoresRights, rowsOf } : undefined);
  }
}
