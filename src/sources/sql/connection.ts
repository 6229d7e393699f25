import { isIP } from 'node:net';
import knex, { type Knex } from 'knex';
import type { Inf } from '../../axiell/inf.js';
import { SitemapperError } from '../../platform/errors.js';
import { readAuthority } from '../../platform/files/authority.js';
import type { Memory } from '../../platform/recall.js';
import type { SqlSourceSettings } from '../../settings/source-settings.js';
import { parseServerAddress, type SqlServer, type SqlTls } from '../../settings/sql-url.js';
import { splitAccount } from '../accounts.js';
import { LoginGuard } from '../login-guard.js';
import { explainFailure } from './failures.js';
import { mendSqlServerDriver } from './sql-server-driver.js';

/** Where and how to connect. It holds the password. */
export type Connection = SqlServer & SqlSourceSettings['access'];

const OTHER_WAYS = 'Use <Source type="webapi" …/>, or export the records and use <Source type="file" …/>.';
const CONNECTIONS = 4;
const CONNECT_MS = 15_000;
// PostgreSQL's numbers for types.
const [TEXT_ARRAY_TYPE, FIRST_OWN_TYPE] = [1009, 16_384];

/** The settings' server, else the one that the .inf names. The .inf's login never goes to another server. */
export function connectionFor({ server, access }: SqlSourceSettings, inf: Inf | undefined): Connection {
  if (server?.dialect === 'mssql' && !access.user) throw needsAccount('<Source> names no user, which means');
  if (server) return { ...server, ...access };
  const { storage, server: address = '', database = '', user, password } = inf?.connection ?? {};
  if (storage !== 'sqlserver') {
    const place =
      storage === 'oracle'
        ? 'Oracle'
        : storage === 'unknown'
          ? 'a store that is unknown to us'
          : "Adlib's own files (CBF)";
    throw new SitemapperError(
      'bad-input',
      `The .inf says that the records are in ${place}, which cannot be read.`,
      OTHER_WAYS,
    );
  }
  const place = parseServerAddress(address || '.');
  if (!place || !database) {
    throw new SitemapperError(
      'bad-input',
      'The .inf names no SQL Server database that can be reached over TCP.',
      'Add <Source type="sql" url="mssql://host/database" user="…" password="…"/>.',
    );
  }
  // Axiell goes by the password: a user without one is not a SQL login.
  if (!access.user && !(user && (access.password ?? password))) throw needsAccount('The .inf asks for');
  return {
    dialect: 'mssql',
    ...place,
    database,
    ...access,
    user: access.user ?? user,
    password: access.password ?? (access.user ? undefined : password),
  };
}

function needsAccount(opening: string): SitemapperError {
  return new SitemapperError(
    'bad-input',
    `${opening} Windows authentication, and the service cannot use its own account for that.`,
    String.raw`Write <Source type="sql" user="DOMAIN\name" password="…"/>, or name a SQL login there.`,
  );
}

export async function openPool(connection: Connection, memory?: Memory): Promise<Knex> {
  const { dialect, host, port, instance, database, user, password } = connection;
  const pool = knex(await knexConfigFor(connection, memory));
  if (dialect === 'mssql') mendSqlServerDriver(pool, { mustEncrypt: tlsOf(connection) === 'verify' });
  else pool.client.connectionSettings.types = withOwnArrays(pool.client.driver.types);
  // The pool logs in whenever it sees fit, so the guard is around that, and not around a statement.
  const guard = new LoginGuard({ credentials: [host.toLowerCase(), port, instance, user, password], target: database });
  const connect: () => Promise<unknown> = pool.client.acquireRawConnection.bind(pool.client);
  pool.client.acquireRawConnection = () =>
    guard.logIn(() => connect().catch((error: unknown) => Promise.reject(explainFailure(error, connection))));
  // A statement that came while the pool was closing would wait for a connection until its time ran out.
  pool.client.pool.on('poolDestroyRequest', () => {
    pool.client.acquireConnection = () => Promise.reject(new Error('the connection is being closed'));
  });
  return pool;
}

interface PostgresTypes {
  getTypeParser(type: number, format?: string): (text: string) => unknown;
}

/** The driver leaves an array of one of the database's own types, such as an enumeration, as one text: `{a,b}`. */
function withOwnArrays(types: PostgresTypes): PostgresTypes {
  const parseArray = types.getTypeParser(TEXT_ARRAY_TYPE);
  const parseOwn = (text: string): unknown => (/^\{.*\}$/s.test(text) ? parseArray(text) : text);
  return { getTypeParser: (type, format) => (type < FIRST_OWN_TYPE ? types.getTypeParser(type, format) : parseOwn) };
}

/** SQL Server makes its own certificate when it is installed, and PostgreSQL may have none. */
function tlsOf({ tls, ca, dialect }: Connection): SqlTls {
  return tls ?? (ca ? 'verify' : dialect === 'mssql' ? 'trust' : 'off');
}

export async function knexConfigFor(connection: Connection, memory: Memory = new Map()): Promise<Knex.Config> {
  const { dialect, host, port, instance, database, user = '', password, timeoutSeconds } = connection;
  const ca = connection.ca && (await readAuthority(connection.ca, memory));
  const tls = tlsOf(connection);
  const timeoutMs = timeoutSeconds * 1000;
  const connectMs = Math.min(CONNECT_MS, timeoutMs);
  const silent = (): void => {};
  const shared = {
    client: dialect,
    compileSqlOnError: false,
    acquireConnectionTimeout: connectMs + timeoutMs,
    log: { warn: silent, error: silent, deprecate: silent, debug: silent },
    pool: { min: 0, max: CONNECTIONS },
  };

  if (dialect === 'pg') {
    const ssl = tls !== 'off' && { ca, rejectUnauthorized: tls === 'verify' };
    const limits = {
      connectionTimeoutMillis: connectMs,
      statement_timeout: timeoutMs,
      query_timeout: timeoutMs + 1000,
    };
    const options = '-c default_transaction_read_only=on';
    return {
      ...shared,
      // Spares a query on every new connection; nothing that we send depends on the version.
      version: '12',
      connection: { host, port, database, user, password, ssl, options, application_name: 'sitemapper', ...limits },
    };
  }
  const { domain, name } = splitAccount(user);
  const options = {
    instanceName: instance,
    encrypt: tls !== 'off',
    trustServerCertificate: tls !== 'verify',
    serverName: isIP(host) ? tlsNameFor(host, tls === 'verify') : undefined,
    cryptoCredentialsDetails: { ca },
    appName: 'sitemapper',
    // Tedious would repeat some refused logins by itself.
    maxRetriesOnTransientErrors: 0,
  };
  const login = { userName: name, password, ...(domain && { type: 'ntlm', domain }) };
  const limits = { connectionTimeout: connectMs, requestTimeout: timeoutMs };
  return {
    ...shared,
    connection: { server: host, port, database, ...login, ...limits, options } as Knex.MsSqlConnectionConfig,
  };
}

/**
 * The driver would give TLS an IP address as the server name, which Node 26 refuses. With a final dot it passes as a
 * name, and Node drops the dot before it looks for the address in the certificate. Unverified, any proper name will do.
 */
function tlsNameFor(address: string, isVerified: boolean): string {
  return isVerified ? `${address}.` : 'sql-server.invalid';
}
