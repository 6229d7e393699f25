/** What an element of mapper.xml may contain. */
export interface Shape {
  attributes?: string[];
  children?: string[];
  hasText?: true;
  repeats?: true;
}

export const ROOT = 'SiteMapParameters';

const HTTP_ATTRIBUTES = [
  'url',
  'user',
  'password',
  'auth',
  'token',
  'tokenHeader',
  'tokenUrl',
  'clientId',
  'clientSecret',
  'scope',
  'ca',
  'timeout',
  'retries',
];

export const SOURCE_ATTRIBUTES = {
  file: ['path', 'pick', 'number', 'occurrences', 'encoding', 'maxAge'],
  webapi: ['database', 'search', 'dates', ...HTTP_ATTRIBUTES],
  oai: ['set', 'prefix', ...HTTP_ATTRIBUTES],
  sql: ['url', 'table', 'number', 'date', 'rights', 'user', 'password', 'tls', 'ca', 'timeout'],
};

const TEXT: Shape = { hasText: true };
const RULE: Shape = { attributes: ['field', 'equals', 'per'], repeats: true };
const TRANSLATED: Shape = { hasText: true, attributes: ['lang'], repeats: true };

export const VOCABULARY: Record<string, Shape> = {
  [ROOT]: {
    children: [
      'databaseLocationList',
      'LogFile',
      'PublicUrl',
      'RobotsFile',
      'StateDir',
      'PathMap',
      'TimeZone',
      'PageTimeout',
      'TrustProxy',
      'IndexNow',
      'Site',
      'Language',
    ],
  },
  databaseLocationList: { children: ['DatabaseLocation'] },
  LogFile: { hasText: true, attributes: ['maxSize', 'keep'] },
  PublicUrl: TEXT,
  RobotsFile: TEXT,
  StateDir: TEXT,
  PathMap: { attributes: ['from', 'to'], repeats: true },
  TimeZone: TEXT,
  PageTimeout: TEXT,
  TrustProxy: TEXT,
  IndexNow: { attributes: ['key', 'endpoint'] },
  Site: { attributes: ['name', 'logo', 'url', 'colour', 'accent'] },
  Language: TEXT,

  DatabaseLocation: {
    children: [
      'Name',
      'RedirectUrl',
      'BaseUrl',
      'Location',
      'StyleSheet',
      'Dataset',
      'Source',
      'Publish',
      'Images',
      'Browse',
      'Title',
      'Language',
      'Fields',
      'CatalogueUrl',
      'Announce',
      'Refresh',
      'PageSize',
      'RobotsFile',
      'TimeZone',
    ],
    repeats: true,
  },
  Name: TEXT,
  RedirectUrl: TRANSLATED,
  BaseUrl: TRANSLATED,
  Location: TEXT,
  StyleSheet: TEXT,
  Dataset: { attributes: ['name', 'lower', 'upper'], repeats: true },
  Source: { attributes: ['type', ...new Set(Object.values(SOURCE_ATTRIBUTES).flat())] },
  Publish: { attributes: ['all'], children: ['Require', 'Exclude'] },
  Require: RULE,
  Exclude: RULE,
  Images: { attributes: ['field', 'url', 'path', 'root'], children: ['Require', 'Exclude'] },
  Browse: TEXT,
  Title: TRANSLATED,
  Fields: { attributes: ['only'], children: ['Show', 'Hide'] },
  Show: { attributes: ['field', 'label', 'lang', 'element'], repeats: true },
  Hide: { attributes: ['field'], repeats: true },
  CatalogueUrl: TRANSLATED,
  Announce: TEXT,
  Refresh: TEXT,
  PageSize: TEXT,
};
