import type { Lastmod } from '../model/dates.js';
import type { Status } from './schema.js';

/** A record as refresh has judged it. */
export interface Entry {
  priref: number;
  status: Status;
  /** A digest of the modification time as the source writes it; 0 without one, and in an export. */
  stamp: number;
  /** Bit n is set if the record has the nth of the fields that refresh keeps count of. */
  marks: number;
  /** The source's modification time, which decides between two copies in an export. */
  modified?: number;
  /** Only for a public record. */
  content?: { digest: number; lastmod?: Lastmod; xml?: string; summary?: Summary };
}

export interface Summary {
  /** Empty if the record has none. */
  title: string;
  images: string[];
}

/** A record that the source has but that was not judged now: what the catalogue knows of it stays. */
export interface Kept {
  priref: number;
  status: 'kept';
}
