import iconv from 'iconv-lite';
import type { Element } from './document.js';
import { readHttpAccess } from './http-access.js';
import type { FileSourceSettings, SourceSettings, SqlSourceSettings } from './source-settings.js';
import { parseSqlUrl } from './sql-url.js';
import type { Values } from './values.js';
import { SOURCE_ATTRIBUTES } from './vocabulary.js';

const SOURCE_TYPES = ['file', 'webapi', 'oai', 'sql'] as const;
const SQL_TIMEOUT_SECONDS = 60;

/** Without a `Source`, the records are in the SQL Server that the .inf names. */
export function readSource(element: Element | undefined, hasLocation: boolean, values: Values): SourceSettings {
  const type = element && values.choice(values.required(element, 'type', 'file'), SOURCE_TYPES);
  if (!element || !type) return { type: 'sql', ignoresRights: false, access: { timeoutSeconds: SQL_TIMEOUT_SECONDS } };

  const allowed = SOURCE_ATTRIBUTES[type];
  const { attributes } = element;
  for (const [name, value] of Object.entries(attributes)) {
    if (value && name !== 'type' && !allowed.includes(name)) {
      values.problems.error(value, `does not apply to type="${type}", which takes ${allowed.join(', ')}. Remove it.`);
    }
  }
  if (type === 'file') return readFileSource(element, values);
  if (type === 'sql') return readSqlSource(element, hasLocation, values);

  const { url, access } = readHttpAccess(element, values);
  if (type === 'oai')
    return {
      type,
      url,
      set: values.text(values.limiting(attributes.set)),
      prefix: values.text(attributes.prefix) ?? 'oai_dc',
      access,
    };
  // We set the order ourselves, and `all` is no condition.
  const search = values
    .text(values.limiting(attributes.search))
    ?.replace(/\s+sort\s+[\w.%]+(\s+(a|de)scending)?$/i, '');
  return {
    type,
    url,
    database: values.text(values.required(element, 'database', 'collect')) ?? '',
    search: search?.toLowerCase() === 'all' ? undefined : search,
    access: { ...access, searchesTimes: values.choice(attributes.dates, ['iso', 'yyyymmdd']) !== 'yyyymmdd' },
  };
}

function readFileSource(element: Element, values: Values): FileSourceSettings {
  const { pick, number, occurrences, encoding, maxAge } = element.attributes;
  return {
    type: 'file',
    path: values.path(values.required(element, 'path', 'export.xml')) ?? '',
    pick: values.choice(values.limiting(pick), ['all', 'newest'] as const) ?? 'all',
    numberHeading: values.text(number),
    occurrenceMark: occurrences ? (values.text(occurrences) ?? '') : '$',
    encoding: values.parse(encoding, 'Write one such as windows-1250 or cp850.', (text) =>
      iconv.encodingExists(text) ? text : undefined,
    ),
    access: { maxAgeDays: values.integer(maxAge, 0, 36_500) },
  };
}

function readSqlSource(element: Element, hasLocation: boolean, values: Values): SqlSourceSettings {
  const { attributes } = element;
  const { problems } = values;
  const urlText = values.url(
    hasLocation ? attributes.url : values.required(element, 'url', 'postgres://reader@host/database'),
  );
  const url = urlText === undefined ? undefined : parseSqlUrl(urlText);
  if (attributes.url && urlText !== undefined && !url) {
    problems.error(
      attributes.url,
      String.raw`is not usable. Write postgres://user@host:port/database, mssql://user@host:port/database or mssql://user@host\instance/database, and give the password in password="…".`,
    );
  }
  const number = values.text(attributes.date ? values.required(element, 'number', 'id') : attributes.number);
  return {
    type: 'sql',
    server: url?.server,
    table: values.text(hasLocation && !number ? attributes.table : values.required(element, 'table', 'collect')),
    columns: number === undefined ? undefined : { number, date: values.text(attributes.date) },
    ignoresRights: values.choice(attributes.rights, ['respect', 'ignore']) === 'ignore',
    access: {
      user: values.text(attributes.user) ?? url?.user,
      password: values.text(attributes.password) ?? url?.password,
      tls: values.choice(attributes.tls, ['verify', 'trust', 'off'] as const) ?? url?.tls,
      ca: values.path(attributes.ca),
      timeoutSeconds: values.integer(attributes.timeout, 1, 3600) ?? SQL_TIMEOUT_SECONDS,
    },
  };
}
