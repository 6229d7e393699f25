import { withoutQuery } from '../domain/links.js';

export type SourceSettings = FileSourceSettings | WebApiSourceSettings | OaiSourceSettings | SqlSourceSettings;

// What lies under `access` says how the source is reached. The rest says which records it gives.

export interface FileSourceSettings {
  type: 'file';
  path: string;
  pick: 'all' | 'newest';
  /** For CSV: the heading of the record numbers, and what stands between a field's occurrences. */
  numberHeading?: string;
  occurrenceMark: string;
  encoding?: string;
  access: { maxAgeDays?: number };
}

export interface WebApiSourceSettings {
  type: 'webapi';
  url: string;
  database: string;
  search?: string;
  /** `searchesTimes` is false for old servers, which compare whole days. */
  access: HttpAccess & { searchesTimes: boolean };
}

export interface OaiSourceSettings {
  type: 'oai';
  url: string;
  set?: string;
  prefix: string;
  access: HttpAccess;
}

export interface HttpAccess {
  login?: Login;
  /** A PEM file with the certificate of a private authority. */
  ca?: string;
  timeoutSeconds: number;
  retries: number;
}

export type Login =
  | { kind: 'basic' | 'ntlm'; user: string; password: string }
  | { kind: 'token'; header: string; token: string }
  | { kind: 'oauth2'; tokenUrl: string; clientId: string; clientSecret: string; scope?: string };

export interface SqlSourceSettings {
  type: 'sql';
  /** Absent for the SQL Server that the .inf names. */
  server?: SqlServer;
  table?: string;
  /** For a plain table or view; absent for Axiell's layout. */
  columns?: { number: string; date?: string };
  ignoresRights: boolean;
  access: { user?: string; password?: string; tls?: 'verify' | 'trust' | 'off'; ca?: string; timeoutSeconds: number };
}

export interface SqlServer {
  dialect: 'mssql' | 'pg';
  host: string;
  port?: number;
  instance?: string;
  database: string;
}

/** Whether the source is asked for each record page, so that the catalogue keeps no XML. */
export function isFetchedLive({ type }: SourceSettings): boolean {
  return type === 'webapi' || type === 'sql';
}

/** What the source itself is asked to choose the public records by. */
export function searchOf(source: SourceSettings): string | undefined {
  return source.type === 'webapi' ? source.search : source.type === 'oai' ? source.set : undefined;
}

/** For a sentence. It holds no secret. */
export function describeSource(source: SourceSettings): string {
  if (source.type === 'file') return `the export ${source.path}`;
  if (source.type === 'sql')
    return source.server
      ? `the SQL database ${source.server.database} on ${source.server.host}`
      : 'the SQL Server that the .inf names';
  const address = withoutQuery(source.url);
  return source.type === 'oai'
    ? `the OAI-PMH repository at ${address}`
    : `${source.database} in the WebAPI at ${address}`;
}
