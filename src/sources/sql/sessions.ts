import type { Knex } from 'knex';
import type { Inf } from '../../axiell/inf.js';
import type { PathMap } from '../../platform/files/paths.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { type Memory, recall } from '../../platform/recall.js';
import { backOff, pause } from '../../platform/timers.js';
import type { SqlSourceSettings } from '../../settings/source-settings.js';
import { readInf } from '../inf-file.js';
import { axiellLayout, axiellTable } from './axiell-layout.js';
import { type Connection, connectionFor, openPool } from './connection.js';
import { explainFailure, isWorthRetrying } from './failures.js';
import { plainLayout } from './plain-layout.js';
import { type NeededFields, Queries, type Row, type TableLayout } from './queries.js';

export interface SessionContext extends NeededFields {
  infPath?: string;
  pathMaps: PathMap[];
  memory: Memory;
}

interface Session {
  connection: Connection;
  pool: Knex;
  queries: Queries;
  layout: TableLayout;
  openedAt: number;
  wasRefused?: boolean;
}

const INF_LIFE_MS = 60_000;
// The .inf may have the new password already.
const INF_LIFE_AFTER_REFUSAL_MS = 1000;
const TRIES = 3;
const RETRY_MS = 50;

/** Keeps a connection and a layout that agree with the settings and the .inf, and sends statements over it. */
export class Sessions {
  private isClosed = false;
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

  /** Reads the .inf again if it is old. Pages need this, since no refresh reopens their session. */
  openRecent(): Promise<Session> {
    const { openedAt = 0, wasRefused } = this.session ?? {};
    const lifeMs = wasRefused ? INF_LIFE_AFTER_REFUSAL_MS : INF_LIFE_MS;
    return performance.now() - openedAt > lifeMs ? this.reopen() : this.open();
  }

  /** All of a statement's rows, or an error: never those that came before it broke off. */
  async run(query: Knex.QueryBuilder): Promise<Row[]> {
    const session = await this.open();
    for (let tries = 1; ; tries++) {
      try {
        return await query;
      } catch (error) {
        if (tries < TRIES && isWorthRetrying(error)) {
          await pause(backOff(tries, RETRY_MS, Infinity));
          continue;
        }
        const failure = explainFailure(error, session.connection);
        session.wasRefused = failure.code === 'login';
        throw failure;
      }
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.session?.pool.destroy();
  }

  private async connect(): Promise<Session> {
    const { settings, session: old } = this;
    const { infPath = '', memory } = this.context;
    const last = recall<{ infs?: Map<string, Inf> }>(memory, 'session', {});
    // A share that is away must not keep a withdrawal in the database from being seen.
    const infs = await this.readInfs().catch((error: unknown) => last.infs ?? Promise.reject(error));
    if (old && infs === last.infs) return Object.assign(old, { openedAt: performance.now() });

    const inf = infs.get(infPath);
    const connection = connectionFor(settings, inf);
    const layout = this.layoutFor(inf, infs, connection);
    const isSameServer = old !== undefined && fingerprint(old.connection) === fingerprint(connection);
    const pool = isSameServer ? old.pool : await openPool(connection, memory);
    this.session = { connection, pool, queries: new Queries(pool), layout, openedAt: performance.now() };
    last.infs = infs;
    if (!isSameServer) await old?.pool.destroy();
    // Closed while the .inf was being read.
    if (this.isClosed) await pool.destroy();
    return this.session;
  }

  /**
   * Reads this database's .inf, unless the settings give the server and the columns. Linked ones are read when needed.
   */
  private async readInfs(): Promise<Map<string, Inf>> {
    const { server, columns } = this.settings;
    const { infPath } = this.context;
    return new Map(infPath && (!server || !columns) ? [[infPath, await readInf(infPath)]] : []);
  }

  private layoutFor(inf: Inf | undefined, infs: Map<string, Inf>, { dialect }: Connection): TableLayout {
    const { context } = this;
    const { table, columns, ignoresRights } = this.settings;
    const name = table ?? inf?.name ?? '';
    if (columns) return plainLayout({ name, ...columns, isNumberUnique: false }, context, dialect === 'mssql');

    const rowsOf = async (linked: Inf, numbers: number[]): Promise<Row[]> => {
      const { queries } = await this.open();
      return this.run(queries.byNumbers(axiellTable(linked === inf ? name : linked.name), numbers, ['data']));
    };
    const { infPath, pathMaps } = context;
    return axiellLayout(
      name,
      context,
      inf && infPath ? { inf, infPath, infs, pathMaps, ignoresRights, rowsOf } : undefined,
    );
  }
}
