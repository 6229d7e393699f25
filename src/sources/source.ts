import type { AdlibRecord } from '../axiell/record.js';
import type { ImageChoice } from '../domain/images.js';
import type { Range } from '../domain/ranges.js';

/** Where a database's records come from. The kinds differ in what they can be asked. */
export type Source = ExportSource | HarvestSource | QuerySource;

/** Files, which can only be read whole. */
export interface ExportSource {
  kind: 'export';
  /** After this, an export that has not been replaced gets a warning; 0 for never. */
  maxAgeDays?: number;
  /** A cheap look at what it holds now. */
  look(): Promise<Listing>;
  close(): Promise<void>;
}

export interface Listing {
  /** The same for as long as the records are, so that an unchanged source is not read again. */
  version: string;
  writtenAt: number;
  /** Where only the newest of several files is taken: its name and size, and those of the others. */
  file?: string;
  outdated: string[];
  /** What keeps a file from being read that perhaps should be. */
  problems: string[];
  /** Every record, in batches and in any order. If it ends without throwing, nothing showed it to be damaged. */
  records(): AsyncIterable<AdlibRecord[]>;
  /** The lowest `Ending` among its files; known once the records have been read. */
  ending: Ending;
}

/** Where a file stops. Some programs always leave the last line or record open, so only a change means anything. */
export enum Ending {
  MidLine,
  Line,
  Record,
}

/** A repository, which lists whole records, all of them or those that changed. */
export interface HarvestSource {
  kind: 'harvest';
  /** In seconds: the smallest difference in time that it can tell. */
  granularity(): Promise<number>;
  /** `from` is in seconds since 1970. A record can come twice, or be skipped if others go meanwhile. */
  harvest(from?: number): AsyncIterable<HarvestPage>;
  /** The rest of a harvest of everything. Where that cannot be had, all of it. */
  resume(bookmark: Bookmark): AsyncIterable<HarvestPage>;
  /** One record, given the datestamp that it last had. Undefined if it cannot be found in a few requests. */
  find(priref: number, datestamp: number | undefined): Promise<AdlibRecord | undefined>;
  close(): Promise<void>;
}

export interface HarvestPage {
  records: AdlibRecord[];
  /** By the repository's clock, in seconds since 1970. */
  answeredAt: number;
  /** On the last page: the list ended before it gave as many records as it had announced. */
  isShort?: boolean;
  /** A first page that follows others means that the list has been begun again. */
  isFirst: boolean;
  isLast: boolean;
  /** Absent where the repository could not go on from here after a pause. */
  bookmark?: Bookmark;
}

/** A place in a repository's list, which can be stored. */
export interface Bookmark {
  token: string;
  /** How many records came before it, and how many the list was said to have. */
  received: number;
  announced?: number;
  /** What stood before the number in each of their identifiers. */
  stem: string;
}

/** What a record is wanted for: the publish rules, its title and images, or its page. */
export type Wanted = 'rules' | 'summary' | 'all';

/** What it takes to make a record's summary, and its address. */
export interface SummaryFields {
  naming: string[];
  images?: ImageChoice;
  /** These come with the rules' fields. */
  links?: string[];
  /** The console finds and names a record by these. A listing has them if it can, and never fails for them. */
  lookup?: string[];
}

/**
 * A database, which can be counted and searched. Its listings have only numbers, dates and the fields that are wanted.
 * Times are seconds on the database's own wall clock, written as if that were UTC.
 */
export interface QuerySource {
  kind: 'query';
  /** What it can compare modification times by. */
  dates: 'seconds' | 'days' | 'none';
  /** A field that is absent from a listing may yet be in the record. */
  mayOmitFields: boolean;
  /** The version changes when the same records would be judged differently. The notes are for the administrator. */
  look(): Promise<{ version: string; notes: string[] }>;
  countIn(range: Range): Promise<number>;
  countSince(time: number): Promise<number>;
  /** Parts that follow each other and together make up the range. Each is whole: what it lacks is not there. */
  listIn(range: Range, wanted?: Exclude<Wanted, 'all'>): AsyncIterable<{ range: Range; records: AdlibRecord[] }>;
  /** The records are left out if there are more than `atMost`, or if some may have been missed. */
  listSince(time: number, atMost: number): Promise<{ count: number; records?: AdlibRecord[]; metCorrupt?: boolean }>;
  /** Undefined if the source's search no longer finds it. */
  fetch(priref: number, wanted: Wanted): Promise<AdlibRecord | undefined>;
  close(): Promise<void>;
}
