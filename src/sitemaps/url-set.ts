import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { UrlSetSummary } from '../catalogue/reader.js';
import type { Lastmod } from '../model/dates.js';
import { SitemapperError } from '../model/errors.js';
import { fingerprint } from '../model/fingerprint.js';
import { windowAt } from '../model/windows.js';
import type { Listable, Sitemap } from './sitemap.js';
import { UrlSetWriter } from './url-set-writer.js';

// Other requests get their turn after each slice of this many record numbers.
const SLICE = 5000;

export function describeUrlSet(database: Listable, start: number): Sitemap {
  const { catalogue, snapshot, edition } = database;
  const found = windowAt(snapshot.urlSets, snapshot.state.load.listedRanges, start);
  const isWhole = found?.from === found?.window.first;
  if (!found || (!isWhole && (catalogue.listed.firstFrom(found.from) ?? Infinity) > found.window.last)) {
    throw new SitemapperError(
      'not-found',
      `No public record is in a URL set that begins at ${start}. The index lists those that exist.`,
    );
  }
  const { window, from } = found;
  // An address that the index does not list may have stood for another window a moment ago.
  const contentChangedAt = start === window.start ? window.changedAt : snapshot.indexChangedAt;
  return {
    etag: fingerprint(edition.etag, window.digest, from),
    changedAt: Math.max(contentChangedAt, edition.changedAt),
    entries: () =>
      (isWhole ? window.count : catalogue.listed.countBetween(from, window.last)) * database.settings.versions.length,
    isUnlisted: !isWhole,
    identity: isWhole ? { database: database.settings.name, start: window.start, digest: window.digest } : undefined,
    write: () => write(database, window, from),
  };
}

async function write(
  { catalogue, snapshot }: Listable,
  window: UrlSetSummary,
  from: number,
): Promise<Buffer | undefined> {
  const { presentation } = snapshot.state;
  const writer = new UrlSetWriter(presentation, window.count);
  for (let first = from; first <= window.last; first += SLICE) {
    if (first > from) await yieldToOthers();
    if (catalogue.isClosed) return undefined;
    const last = Math.min(first + SLICE - 1, window.last);
    const columns = catalogue.listed.columnsBetween(first, last);
    const images = presentation.imageLink && new Map(catalogue.listed.imagesBetween(first, last));
    const now = catalogue.snapshot();
    const same = now === snapshot ? window : now?.urlSets.find(({ start }) => start === window.start);
    if (same?.revision !== window.revision) return undefined;
    const prirefs: number[] = JSON.parse(columns[0]);
    const lastmods: (Lastmod | null)[] = JSON.parse(columns[1]);
    for (const [at, priref] of prirefs.entries()) writer.add(priref, lastmods[at] ?? null, images?.get(priref));
  }
  return writer.finish();
}
