import type { DatabaseSettings, Settings } from './settings.js';

/**
 * What an edit of the settings can make out of date.
 *
 * - `holdings`: which records the source gives. A new source is tried before the edit applies.
 * - `selection`: which records are public. The catalogue is not served until it has been loaded again.
 * - `layout`: how the catalogue is cut into URL sets, and what it keeps for lists. It is not served until that is redone.
 * - `reading`: how the source's values are read. It is read again, and the catalogue is served meanwhile.
 * - `upkeep`: what else a refresh writes. Processes that differ in it cannot share a catalogue.
 * - `sitemaps`, `pages`: the ETag and Last-Modified of those answers.
 */
type OfCatalogue = 'holdings' | 'selection' | 'layout' | 'reading' | 'upkeep';
type OfAnswers = 'sitemaps' | 'pages';
type Derived = OfCatalogue | OfAnswers;

type EverySetting = Omit<Settings, 'databases'> & DatabaseSettings;
type Name = keyof EverySetting;

interface Row<N extends Name> {
  /** A catalogue knows only the settings of its own database. */
  invalidates: readonly (N extends keyof DatabaseSettings ? Derived : OfAnswers)[];
  /**
   * What the setting adds to a fingerprint. Leave it out for a new setting: that adds its name and value, and nothing
   * while it is undefined, so the fingerprints in stored catalogues stay right.
   */
  hashed?(value: EverySetting[N]): unknown[];
}

const whole = (value: unknown): unknown[] => [value];
const NOTHING = { invalidates: [] } as const;

/** Fingerprints take the rows in this order, and are stored, so the rows that have `hashed` must keep it. */
const TABLE = {
  publicUrl: { invalidates: ['sitemaps', 'pages'], hashed: whole },
  name: { invalidates: ['sitemaps', 'pages'], hashed: whole },
  versions: { invalidates: ['layout', 'sitemaps', 'pages'], hashed: whole },
  site: { invalidates: ['pages'], hashed: whole },
  pathMaps: { invalidates: ['pages'], hashed: whole },
  // A new password must not take the database down, nor leave a trace in the catalogue.
  source: { invalidates: ['holdings', 'selection', 'layout'], hashed: (source) => [{ ...source, access: undefined }] },
  location: { invalidates: ['holdings', 'selection'], hashed: (location) => [location?.path, location?.dataset] },
  datasets: { invalidates: ['selection'], hashed: whole },
  publish: { invalidates: ['selection'], hashed: whole },
  styleSheet: {
    invalidates: ['layout', 'pages'],
    hashed: (sheet) => [sheet && ('path' in sheet ? sheet.path : sheet.builtin)],
  },
  titles: { invalidates: ['pages'], hashed: whole },
  fields: { invalidates: ['layout', 'pages'], hashed: whole },
  catalogueLinks: { invalidates: ['pages'], hashed: whole },
  // Moving the setting to another line changes no page.
  images: { invalidates: ['layout', 'pages'], hashed: (images) => [images && { ...images, place: undefined }] },
  browse: { invalidates: ['layout', 'pages'], hashed: whole },
  timeZone: { invalidates: ['reading', 'upkeep'], hashed: whole },
  notifies: { invalidates: ['upkeep'], hashed: whole },
  hasPublish: { invalidates: ['upkeep'], hashed: whole },
  deepLink: { invalidates: ['layout'] },
  addressing: { invalidates: ['layout'] },
  showsContent: { invalidates: ['layout'] },
  pageSize: { invalidates: ['layout'] },
  language: { invalidates: ['pages'] },

  // These count only through the settings above that are made from them.
  isDeepLinkOurs: NOTHING,
  saysWhatIsPublic: NOTHING,
  announce: NOTHING,
  indexNow: NOTHING,

  // Nothing that is stored, or that a client has cached, depends on these.
  file: NOTHING,
  folder: NOTHING,
  sourcePlace: NOTHING,
  hasPublicUrl: NOTHING,
  stateDir: NOTHING,
  robotsFile: NOTHING,
  hasRobotsFile: NOTHING,
  aiCrawlers: NOTHING,
  searchConsole: NOTHING,
  log: NOTHING,
  pageTimeoutSeconds: NOTHING,
  trustedProxies: NOTHING,
  refreshSeconds: NOTHING,
} as const satisfies { [N in Name]-?: Row<N> };

/** The settings whose edit invalidates `What`. The layout is stored whole, not hashed, and may use only these. */
export type SettingsBehind<What extends Derived> = Pick<
  EverySetting,
  { [N in Name]: What extends (typeof TABLE)[N]['invalidates'][number] ? N : never }[Name]
>;

/** What goes into the fingerprint of something that is derived from the settings. */
export function inputsOf<What extends Exclude<Derived, 'layout'>>(
  what: What,
  settings: SettingsBehind<What>,
): unknown[] {
  const rows: Record<string, { invalidates: readonly Derived[]; hashed?(value: unknown): unknown[] }> = TABLE;
  return Object.entries(rows).flatMap(([name, { invalidates, hashed }]) => {
    if (!invalidates.includes(what)) return [];
    const value = (settings as Record<string, unknown>)[name];
    return hashed?.(value) ?? (value === undefined ? [] : [{ [name]: value }]);
  });
}

/** The settings that say which records a database is given, without how they are reached. */
export function holdingsOf(database: DatabaseSettings): unknown[] {
  return inputsOf('holdings', database);
}
