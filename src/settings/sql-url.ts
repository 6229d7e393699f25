import { unescape as percentDecode } from 'node:querystring';

export interface SqlServer {
  dialect: 'mssql' | 'pg';
  host: string;
  port?: number;
  instance?: string;
  database: string;
}

export type SqlTls = 'verify' | 'trust' | 'off';

const URL_PARTS = /^(postgres|postgresql|mssql|sqlserver):\/\/(?:([^:]*)(?::(.*))?@)?([^/@]+)\/([^/?@]+)(?:\?(.*))?$/i;
const TLS_BY_QUERY: Record<string, SqlTls> = {
  'sslmode=disable': 'off',
  'sslmode=require': 'trust',
  'sslmode=verify-full': 'verify',
  'encrypt=false': 'off',
  'trustservercertificate=true': 'trust',
};

/** Not the URL class, which takes neither `host\instance` nor `DOMAIN\user`. */
export function parseSqlUrl(
  text: string,
): { server: SqlServer; user?: string; password?: string; tls?: SqlTls } | undefined {
  const [, scheme, user, password, address, database, query] = URL_PARTS.exec(text) ?? [];
  const place = address && parseServerAddress(percentDecode(address));
  const tls = query ? TLS_BY_QUERY[query.toLowerCase()] : undefined;
  if (!scheme || !place || !database || (query && !tls)) return undefined;
  return {
    server: { dialect: /^postgres/i.test(scheme) ? 'pg' : 'mssql', ...place, database: percentDecode(database) },
    user: user ? percentDecode(user) : undefined,
    password: password ? percentDecode(password) : undefined,
    tls,
  };
}

/** Reads `host`, `host\instance` and `host,port` as SQL Server's tools write them. A port beats an instance. */
export function parseServerAddress(text: string): Pick<SqlServer, 'host' | 'port' | 'instance'> | undefined {
  const [, name, instance, port] =
    /^(?:tcp:)?(\[[^\]]+\]|[^\s\\,:]+)(?:\\([^\s\\,:]+))?(?:\s*[,:]\s*(\d{1,5}))?$/i.exec(text.trim()) ?? [];
  if (!name || Number(port) > 65_535) return undefined;
  const host = name === '.' || name.toLowerCase() === '(local)' ? 'localhost' : name.replace(/^\[|\]$/g, '');
  return port ? { host, port: Number(port) } : instance ? { host, instance } : { host };
}
