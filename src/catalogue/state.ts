import type { Database } from 'better-sqlite3';
import type { Lastmod } from '../model/dates.js';
import type { ImageChoice } from '../model/images.js';
import type { Range } from '../model/ranges.js';
import type { EntryLayout } from '../model/url-entries.js';
import { damage } from './damage.js';

/** The settings that shape the catalogue without deciding what is public. */
export interface Presentation extends EntryLayout {
  /** In record numbers, so already divided by the languages. */
  pageSize: number;
  keepsXml: boolean;
  /** Absent where there are neither browse lists nor images. */
  summary?: SummaryPlan;
}

/** What is kept of each public record for the lists. */
export interface SummaryPlan {
  naming?: { fields: string[]; language: string };
  images?: ImageChoice;
}

/** What the catalogue was loaded under, and what it holds. */
export interface LoadSummary {
  /** Fingerprints: of all the settings that choose records; of the rules alone; of the source as it was read. */
  selection: string;
  rules: string;
  version: string;
  ranges: Range[];
  /** The ranges that the URL sets are cut from: wider than those above while records outside them are held. */
  listedRanges: Range[];
  hasXml: boolean;
  totals: Totals;
  /** What the source gave that could not be used. */
  skipped: { unnumbered: number; misdated: number; repeated: number; unreadable: number[] };
  /** The Exclude fields that many records had when the source was last believed, and those of them that vanished. */
  commonFields: string[];
  vanishedFields: string[];
}

export interface Totals {
  public: number;
  held: number;
  withheld: number;
  outOfRange: number;
  inSource: number;
  /** For each bit of the records' marks, how many have it. */
  marked: number[];
}

export interface CatalogueState {
  load: LoadSummary;
  presentation: Presentation;
  /** The ranges have lost numbers since the load, so nothing may be served until the next. */
  isOutdated: boolean;
  /** The latest date that any URL set has had, and the revision in which the list of them last changed. */
  index: { lastmod: Lastmod; revision: number };
  /** The Exclude fields for images that a live source no longer gives. Those of other sources are in `load`. */
  vanishedImageFields?: string[];
  /** Documents above this one are left over from a load that did not finish. */
  lastDocument: number;
  /** What refresh notes for its next run, such as where to ask for changes from. It holds under its key only. */
  memo?: { key: string; value: unknown };
}

export function readState(db: Database): CatalogueState | undefined {
  const json = db.prepare<[], string>('SELECT json FROM state').pluck().get();
  try {
    return json === undefined ? undefined : JSON.parse(json);
  } catch {
    throw damage('its state cannot be read');
  }
}

export function writeState(db: Database, state: CatalogueState): void {
  db.prepare('INSERT OR REPLACE INTO state VALUES (1, ?)').run(JSON.stringify(state));
}

export function vanishedFieldsOf({ load, vanishedImageFields = [] }: CatalogueState): string[] {
  return [...load.vanishedFields, ...vanishedImageFields];
}
