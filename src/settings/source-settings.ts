import { unescape as percentDecode } from 'node:querystring';
import type { z } from 'zod';
import type { Spot } from './problems.js';
import { parseSqlUrl, type SqlServer, type SqlTls } from './sql-url.js';
import type * as values from './values.js';

export type SourceSettings = FileSourceSettings | WebApiSourceSettings | OaiSourceSettings | SqlSourceSettings;
export type SourceType = SourceSettings['type'];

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
  access: { user?: string; password?: string; tls?: SqlTls; ca?: string; timeoutSeconds: number };
}

type Values = typeof values;
type Written<Attributes extends z.ZodRawShape> = z.output<z.ZodObject<Attributes>>;

/** What lies around a `Source` in mapper.xml. */
interface Surroundings {
  spot: Spot;
  /** Whether an .inf can name the server and the table. */
  hasInf: boolean;
  toPath(text: string): string;
}

interface SourceKind<Source, Attributes extends z.ZodRawShape> {
  /** The kinds of value are handed in, so that a thread which only asks about a source does not load zod. */
  attributes(is: Values): Attributes;
  /** Stored fingerprints depend on the order of the keys outside `access`. */
  resolve(written: Written<Attributes>, surroundings: Surroundings): Source;
  isLive: boolean;
  search?(source: Source): string | undefined;
  exportPath?(source: Source): string;
}

function kind<Source, Attributes extends z.ZodRawShape>(
  definition: SourceKind<Source, Attributes>,
): SourceKind<Source, Attributes> {
  return definition;
}

// Only fields and their directions count as an order: to cut off a condition would publish what it keeps out.
const SORT_FIELD = String.raw`(?!(?:and|x?or|not|when|sort)\b)(?:->|[\w.%[\]-])+`;
const SORT_KEY = String.raw`${SORT_FIELD}(?:\s+(?:text|numeric|date))?(?:\s+(?:asc|desc)(?:ending)?)?`;
const NEXT_KEY = String.raw`(?:\s*,\s*|\s+sort\s+|(?<=scending)\s+)${SORT_KEY}`;
const SORT_ORDER = new RegExp(String.raw`(?:\s+|(?<=\)))sort\s+${SORT_KEY}(?:${NEXT_KEY})*$`, 'i');

export const SOURCE_KINDS = {
  file: kind({
    attributes: (is) => ({
      path: is.required(is.text, 'export.xml'),
      pick: is.limiting(is.choice('all', 'newest')).prefault('all'),
      number: is.text.optional(),
      occurrences: is.textOrEmpty.prefault('$'),
      encoding: is.encoding.optional(),
      maxAge: is.integer(0, 36_500).optional(),
    }),
    resolve: (written, { toPath }): FileSourceSettings => ({
      type: 'file',
      path: toPath(written.path),
      pick: written.pick,
      numberHeading: written.number,
      occurrenceMark: written.occurrences,
      encoding: written.encoding,
      access: { maxAgeDays: written.maxAge },
    }),
    isLive: false,
    exportPath: ({ path }) => path,
  }),

  webapi: kind({
    attributes: (is) => ({
      ...httpAttributes(is),
      database: is.required(is.text, 'collect'),
      search: is.limiting(is.text).prefault('all'),
      dates: is.choice('iso', 'yyyymmdd').prefault('iso'),
    }),
    resolve(written, surroundings): WebApiSourceSettings {
      // Our own conditions go at the end, where an order would be in their way. And `all` is no condition.
      const search = written.search.replace(SORT_ORDER, '');
      return {
        type: 'webapi',
        url: withoutLogin(written.url),
        database: written.database,
        search: search.toLowerCase() === 'all' ? undefined : search,
        access: { ...httpAccessOf(written, surroundings), searchesTimes: written.dates === 'iso' },
      };
    },
    isLive: true,
    search: ({ search }) => search,
  }),

  oai: kind({
    attributes: (is) => ({
      ...httpAttributes(is),
      set: is.limiting(is.text).optional(),
      prefix: is.text.prefault('oai_dc'),
    }),
    resolve: (written, surroundings): OaiSourceSettings => ({
      type: 'oai',
      url: withoutLogin(written.url),
      set: written.set,
      prefix: written.prefix,
      access: httpAccessOf(written, surroundings),
    }),
    isLive: false,
    search: ({ set }) => set,
  }),

  sql: kind({
    attributes: (is) => ({
      url: is
        .url(
          String.raw`is not usable. Write postgres://user@host:port/database, mssql://user@host:port/database or mssql://user@host\instance/database, and give the password in password="…".`,
          parseSqlUrl,
        )
        .optional(),
      table: is.text.optional(),
      number: is.text.optional(),
      date: is.text.optional(),
      rights: is.choice('respect', 'ignore').prefault('respect'),
      tls: is.choice('verify', 'trust', 'off').optional(),
      ...connectionAttributes(is),
    }),
    resolve(
      { url, table, number, date, rights, user, password, tls, ca, timeout },
      { spot, hasInf, toPath },
    ): SqlSourceSettings {
      if (!url && !hasInf) spot.lacks('url', 'postgres://reader@host/database');
      if (!number && spot.find('date')) spot.lacks('number', 'id');
      if (!table && (number || !hasInf)) spot.lacks('table', 'collect');
      return {
        type: 'sql',
        server: url?.server,
        table,
        columns: number === undefined ? undefined : { number, date },
        ignoresRights: rights === 'ignore',
        access: {
          user: user ?? url?.user,
          password: password ?? url?.password,
          tls: tls ?? url?.tls,
          ca: ca && toPath(ca),
          timeoutSeconds: timeout,
        },
      };
    },
    isLive: true,
  }),
} satisfies Record<SourceType, unknown>;

export function kindOf({ type }: { type: SourceType }): SourceKind<SourceSettings, z.ZodRawShape> {
  return SOURCE_KINDS[type];
}

/** Whether the source is asked for each record page, so that the catalogue keeps no XML. */
export function isFetchedLive(source: SourceSettings): boolean {
  return kindOf(source).isLive;
}

/** What the source itself is asked to choose the public records by. */
export function searchOf(source: SourceSettings): string | undefined {
  return kindOf(source).search?.(source);
}

/** The file or folder that holds its records, if it has one. */
export function exportPathOf(source: SourceSettings): string | undefined {
  return kindOf(source).exportPath?.(source);
}

function connectionAttributes(is: Values) {
  return {
    user: is.text.optional(),
    password: is.text.optional(),
    ca: is.text.optional(),
    timeout: is.integer(1, 3600).prefault('60'),
  };
}

function httpAttributes(is: Values) {
  return {
    url: is.required(is.serverUrl, 'https://api.example.org/wwwopac.ashx'),
    ...connectionAttributes(is),
    auth: is.choice('basic', 'ntlm').optional(),
    token: is.text.optional(),
    tokenHeader: is.text.regex(/^[\w-]+$/, 'Write the name of a header.').prefault('Token'),
    tokenUrl: is.serverUrl.optional(),
    clientId: is.text.optional(),
    clientSecret: is.text.optional(),
    scope: is.text.optional(),
    retries: is.integer(0, 10).prefault('3'),
  };
}

type WrittenHttp = Written<ReturnType<typeof httpAttributes>>;

function withoutLogin({ origin, pathname, search }: URL): string {
  return origin + pathname + search;
}

function httpAccessOf(written: WrittenHttp, { spot, toPath }: Surroundings): HttpAccess {
  const { ca, timeout, retries } = written;
  return { login: loginOf(written, spot), ca: ca && toPath(ca), timeoutSeconds: timeout, retries };
}

function loginOf(written: WrittenHttp, spot: Spot): Login | undefined {
  const { url, auth, password, tokenHeader, tokenUrl, scope } = written;
  const needed = (name: 'user' | 'token' | 'clientId' | 'clientSecret', example: string): string =>
    written[name] ?? spot.lacks(name, example) ?? '';
  // An empty attribute counts too, so that a login which is half filled in is reported and not skipped.
  const hasAny = (...names: (keyof WrittenHttp)[]): boolean => spot.all(...names).length > 0;
  const asUser = hasAny('user', 'password', 'auth') || url.username !== '';
  const byToken = hasAny('token', 'tokenHeader');
  const asClient = hasAny('tokenUrl', 'clientId', 'clientSecret', 'scope');
  if ([asUser, byToken, asClient].filter(Boolean).length > 1)
    return spot.error('has more than one way to log in. Keep one of user, token and clientId.');

  if (asUser) {
    const user = url.username && !hasAny('user') ? percentDecode(url.username) : needed('user', 'sitemapper');
    return {
      kind: auth ?? (user.includes('\\') ? 'ntlm' : 'basic'),
      user,
      password: password ?? percentDecode(url.password),
    };
  }
  if (byToken) return { kind: 'token', header: tokenHeader, token: needed('token', '…') };
  if (!asClient) return undefined;
  return {
    kind: 'oauth2',
    tokenUrl: tokenUrl?.href ?? spot.lacks('tokenUrl', 'https://login.example.org/token') ?? '',
    clientId: needed('clientId', 'sitemapper'),
    clientSecret: needed('clientSecret', '…'),
    scope,
  };
}
