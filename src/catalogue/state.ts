import type { Database } from 'better-sqlite3';
import type { Lastmod } from '../model/dates.js';
import type { DeepLink } from '../model/links.js';
import type { Range } from '../model/ranges.js';

/** The settings that shape the catalogue without deciding what is public. */
export interface Presentation {
  pageSize: number;
  deepLink: DeepLink;
  keepsXml: boolean;
}

/** What the last whole load was made under, and what it found. */
export interface LoadSummary {
  /** Fingerprints: of all the settings that choose records; of the rules alone; of the source as it was read. */
  selection: string;
  rules: string;
  version: string;
  ranges: Range[];
  hasXml: boolean;
  counts: Counts;
  /** In how many records each rule's field was filled. For a vanished one: when it last was. */
  filledIn: Record<string, number>;
  vanishedFields: string[];
}

export interface Counts {
  public: number;
  held: number;
  withheld: number;
  outOfRange: number;
  unnumbered: number;
  repeated: number;
}

export interface CatalogueState {
  load: LoadSummary;
  presentation: Presentation;
  /** The ranges have lost numbers since the load, so nothing may be served until the next. */
  isOutdated: boolean;
  /** The latest date that any URL set has had, and the revision in which the list of them last changed. */
  index: { lastmod: Lastmod; revision: number };
  /** Documents above this one are left over from a load that did not finish. */
  lastDocument: number;
}

export function readState(db: Database): CatalogueState | undefined {
  const json = db.prepare<[], string>('SELECT json FROM state').pluck().get();
  return json === undefined ? undefined : JSON.parse(json);
}

export function writeState(db: Database, state: CatalogueState): void {
  db.prepare('INSERT OR REPLACE INTO state VALUES (1, ?)').run(JSON.stringify(state));
}
