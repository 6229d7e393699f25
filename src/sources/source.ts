import type { AdlibRecord } from '../adlib/record.js';

/** Where a database's records come from. */
export interface Source {
  /** A cheap look at what the source holds now. */
  look(): Promise<Listing>;
}

export interface Listing {
  /** The same for as long as the records are, so that an unchanged source is not read again. */
  version: string;
  /** Every record, in batches and in any order. If it ends without throwing, the listing was whole. */
  records(): AsyncIterable<AdlibRecord[]>;
}
