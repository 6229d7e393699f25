import { messageOf, SitemapperError } from '../../platform/errors.js';
import { withoutSecrets } from '../../platform/wording.js';
import type { SqlServer } from '../../settings/sql-url.js';
import { Refusal } from '../login-guard.js';
import type { ServerError } from './sql-server-driver.js';

type Place = SqlServer & { user?: string; password?: string };

/** What tedious, pg and knex put on their errors. */
interface DriverError extends Partial<ServerError> {
  name?: string;
  code?: string;
  routine?: string;
  errors?: DriverError[];
  cause?: DriverError;
}

interface Facts extends Place {
  /** Whether the error, or one behind it, has any of these names, codes, or numbers of SQL Server's. */
  is(...codes: (string | number)[]): boolean;
  words: string;
}

interface Diagnosis {
  cause?: string;
  cure: string;
  refusalOf?: Refusal['of'];
}

const SCAN_DISTURBED = 601;
const ENABLE_TCP =
  'In SQL Server Configuration Manager, enable TCP/IP for the instance and restart it: SQL Server Express has that off.';

/** A read without locks can lose its place when rows move under it. The next try is likely to work. */
export function isWorthRetrying(error: unknown): boolean {
  return codesOf(error as DriverError).includes(SCAN_DISTURBED);
}

/** A driver's error with its cause and cure, and without the password. */
export function explainFailure(error: unknown, place: Place): SitemapperError {
  if (error instanceof SitemapperError) return error;
  const codes = codesOf(error as DriverError);
  const words = withoutSecrets(wordsOf(error), [place.password]);
  const facts: Facts = { ...place, words, is: (...wanted) => wanted.some((code) => codes.includes(code)) };
  const diagnosis = ofLogin(facts) ?? ofStatement(facts) ?? ofTls(facts) ?? ofNetwork(facts);
  const { cause, cure = "If it goes on, see the database server's own log.", refusalOf } = diagnosis ?? {};
  const server = place.instance ? `${place.host}\\${place.instance}` : place.host;
  // Every database that shares the login gets this message, so it names only the server.
  const subject =
    refusalOf === 'credentials' ? `The SQL server ${server}` : `The database ${place.database} on ${server}`;
  const problem = `${subject} cannot be read${cause ? `: ${cause}` : ''} (${words}).`;
  return refusalOf ? new Refusal(refusalOf, problem, cure) : new SitemapperError('unreachable', problem, cure);
}

function ofLogin({ is, user }: Facts): Diagnosis | undefined {
  // SQL Server follows this with 18456, as if the password were wrong.
  if (is(4060, '3D000')) {
    return {
      cause: `it does not exist, is offline, or is not open to ${user}`,
      cure: 'Check its name in the .inf or in <Source url>, and that the login is a user in it who may read.',
      refusalOf: 'target',
    };
  }
  if (is(18470, 18486, 18487, 18488)) {
    return {
      cause: `the account ${user} is disabled or locked, or its password has expired`,
      cure: 'Have it mended on the server.',
      refusalOf: 'credentials',
    };
  }
  // 18452 is for a Windows account. PostgreSQL has no code of its own for a password that LDAP or PAM refused.
  if (is(18452, 18456, '28P01', 'auth_failed')) {
    return {
      cause: `it refuses the login of ${user}`,
      cure: 'Check the user and password in <Source>, or else in the .inf.',
      refusalOf: 'credentials',
    };
  }
  if (!is('ELOGIN')) return undefined;
  return {
    cause: 'the server takes no logins just now',
    cure: "If it goes on, see SQL Server's log.",
    refusalOf: 'target',
  };
}

function ofStatement({ is, user, words }: Facts): Diagnosis | undefined {
  if (is(207, 208, '42703', '42P01'))
    return { cure: 'Check the names of the table and its columns: in the .inf, in <Source>, and in the rules.' };
  if (is(229, 230, '42501')) return { cure: `Give ${user} the right to SELECT from it.` };
  if (is(SCAN_DISTURBED)) {
    return {
      cause: 'rows moved while they were read, at each try',
      cure: 'If it goes on while nobody edits, have the database checked with DBCC CHECKDB.',
    };
  }
  if (is('57014') || /^(Timeout: Request|Query read timeout)/.test(words)) {
    return {
      cause: 'a statement took too long',
      cure: 'Raise <Source timeout>, or put an index on the column with the modification date.',
    };
  }
  return undefined;
}

function ofTls({ is, words, dialect }: Facts): Diagnosis | undefined {
  if (is('EENCRYPT')) return { cause: 'the server insists on TLS', cure: 'Remove tls="off" from <Source>.' };
  if (is('ENOTLS')) return { cure: 'Give the server a certificate, or write tls="off" in <Source> and remove ca.' };
  if (/certificate|altnames/i.test(words)) {
    return {
      cause: 'its certificate is not accepted',
      cure: 'Use the host name that is in it, and name its authority\'s PEM file in <Source ca>; or write tls="trust".',
    };
  }
  // Some old servers just hang up. Tedious begins with these words only before the handshake has ended.
  const hasHungUp = /^Failed to connect.* - .*(ECONNRESET|hang up|unexpected end)/.test(words);
  if (dialect !== 'mssql' || !(hasHungUp || /SSL routines/.test(words))) return undefined;
  return {
    cause: 'TLS could not be agreed on, as happens with a server that has nothing newer than TLS 1.1',
    cure: 'Install the TLS 1.2 update for SQL Server 2014 or older. Or, on a network that you trust, write <Source type="sql" tls="off"/>.',
  };
}

function ofNetwork({ is, words, dialect, instance }: Facts): Diagnosis | undefined {
  if (is('ENOTFOUND', 'EAI_AGAIN'))
    return { cause: 'that host name is not known here', cure: 'Give its full name or its address in <Source url>.' };
  const isSilent = is('ETIMEOUT', 'ETIMEDOUT', 'KnexTimeoutError') || words === 'timeout expired';
  if (instance && (is('EINSTLOOKUP') || isSilent)) {
    return {
      cause: 'the instance is not found on any TCP port',
      cure: `${ENABLE_TCP} Then start the SQL Server Browser service and open UDP port 1434, or give the instance's port in <Source url>.`,
    };
  }
  if (is('ECONNREFUSED')) {
    const cure = 'Check that the server is running, and its port.';
    return { cause: 'nothing listens on that port', cure: dialect === 'mssql' ? `${cure} ${ENABLE_TCP}` : cure };
  }
  if (!isSilent) return undefined;
  return { cause: 'the server does not answer', cure: 'Check its name and port, and any firewall on the way.' };
}

function codesOf({ name, code, number, routine, errors = [], cause }: DriverError): unknown[] {
  return [name, code, number, routine, ...[...errors, ...(cause ? [cause] : [])].flatMap(codesOf)];
}

/** The first error's message, without Knex's copy of the statement or OpenSSL's ever-changing error number. */
function wordsOf(error: unknown): string {
  const words = (error as DriverError).errors?.[0]?.message ?? messageOf(error);
  return words
    .replace(/^select .*? - /s, '')
    .replace(/\w+:error:\w+:(SSL routines):\w*:([^:]+).*/s, '$1: $2')
    .replace(/\.$/, '');
}
