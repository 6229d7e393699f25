import { type AdlibRecord, unreadableRecord } from '../../axiell/record.js';
import { hasCode } from '../../platform/errors.js';
import type { QuerySource, Wanted } from '../../sources/source.js';

export const FETCHES_AT_ONCE = 4;

/** For what a listing leaves out. A record that the source refuses is corrupt, and must not fail the others. */
export function fetchSingly(source: QuerySource, priref: number, wanted: Wanted): Promise<AdlibRecord | undefined> {
  return source.fetch(priref, wanted).catch((error: unknown) => {
    if (hasCode(error, 'refused')) return unreadableRecord(priref);
    throw error;
  });
}

export function omissionWarning(field: string): string {
  return `Listings leave out ${field}, so new and changed records are fetched one by one. To speed that up, add it to brieffields in adlibweb.xml.`;
}
