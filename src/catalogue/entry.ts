import type { RecordKey } from '../domain/ancestry.js';
import type { Day } from '../domain/calendar.js';
import type { Lastmod } from '../domain/dates.js';
import type { Reason } from '../domain/rules.js';
import type { CardRow } from './filing.js';
import type { Status } from './schema.js';

/** A record as refresh has judged it. */
export interface Entry {
  priref: number;
  status: Status;
  /** Only for a withheld record. */
  reason?: Reason;
  /** A digest of the modification time as the source writes it; 0 without one, and in an export. */
  stamp: number;
  /** Bit n is set if the record has the nth of the fields that refresh keeps count of. */
  filledFields: number;
  /** The source's modification time, in milliseconds. */
  modified?: number;
  /** A `GuardResult` for each guard of records. */
  guardResults?: string;
  /** The last day for which its verdict, and that on its pictures, is known. After it the record is read again. */
  validUntil?: Day;
  /** With a rule on parents: the key of its object number, and the keys of its own parents. */
  nameKey?: RecordKey;
  parents?: string;
  /** A digest of its object number, by which the console finds it. */
  numberKey?: number;
  /** Only for a public record. */
  content?: {
    digest: number;
    lastmod?: Lastmod;
    xml?: string;
    /** Where the deep links have a field: the address made from it, which another record may turn out to have. */
    address?: string;
    /** Its title for the console, where no summary has one. */
    label?: string;
  };
  summary?: Summary;
}

/** The `validUntil` of a record that is to be read again because of a change to another. */
export const AT_ONCE: Day = 0;

/** Stored in `rival`, in place of the record that took its address, for a record whose fields make no address. */
export const NO_ADDRESS = 0;

/** What a guard made of a record or picture: it withholds, its field is empty, or its field has another value. */
export enum GuardResult {
  Withholds = 'w',
  Empty = 'e',
  OtherValue = 'o',
  NotJudged = '-',
}

/** What the lists need of a public record. */
export interface Summary {
  /** Empty if the record has none. */
  title: string;
  /** Only where there are lists. */
  card?: CardRow;
  images: string[];
  /** By the digest of each picture's name, a `GuardResult` for each guard of pictures. Absent if it has neither. */
  pictures?: Record<number, string>;
  /** Bit n is set if the record has the nth of the fields that `Images` names. Kept for live sources only. */
  filledFields: number;
  /** As an entry's, for the pictures alone. A live source's summary is read apart from its record. */
  validUntil?: Day;
}

/** A record that the source has but that was not judged now: its standing stays, and only its summary may be new. */
export interface Kept extends Pick<Entry, 'priref' | 'summary'> {
  status: 'kept';
}
