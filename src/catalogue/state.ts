import type { Database } from 'better-sqlite3';
import type { Lastmod } from '../domain/dates.js';
import type { ImageChoice } from '../domain/images.js';
import type { Range } from '../domain/ranges.js';
import type { EntryLayout } from '../domain/url-entries.js';
import type { Checkpoint } from './checkpoints.js';
import { damage } from './damage.js';
import type { History } from './history.js';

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
  skipped: Skipped;
}

/** What the source gave that could not be used. */
export interface Skipped {
  unnumbered: number;
  misdated: number;
  repeated: number;
  unreadable: number[];
}

export interface Totals {
  public: number;
  held: number;
  withheld: number;
  outOfRange: number;
  /** Those among the held and withheld that the rules would publish. */
  heldBack: number;
  inSource: number;
  /** For each bit of the records' marks, how many have it. */
  marked: number[];
}

/** What one refresh did, in records. */
export interface Change {
  at: number;
  added: number;
  /** They were in the source before, and not public. */
  released: number;
  removed: number;
  held: number;
  /** From being held. */
  returned: number;
}

export interface CatalogueState {
  load: LoadSummary;
  presentation: Presentation;
  /** The ranges have lost numbers since the load, so nothing may be served until the next. */
  isOutdated: boolean;
  /** The latest date that any URL set has had, and the revision in which the list of them last changed. */
  index: { lastmod: Lastmod; revision: number };
  /** Absent in a catalogue of an earlier format, until refresh has opened it. */
  history?: History;
  /** The last few refreshes that changed which records are public, the latest first. */
  changes?: Change[];
  /** Documents above this one are left over from a load that did not finish. */
  lastDocument: number;
  checkpoint?: Checkpoint;
  /** A fingerprint of the further settings under which it was last refreshed. */
  upkeep?: string;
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
