import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { DatedUrlSet } from '../../catalogue/reader.js';
import { windowAt } from '../../domain/windows.js';
import { SitemapperError } from '../../platform/errors.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { letGo } from '../../platform/large-buffers.js';
import { WriterByAddress } from './by-address.js';
import { WriterByNumber } from './by-number.js';
import type { OpenCatalogue, Sitemap } from './sitemap.js';

// Other requests get their turn after each slice of this many records.
const SLICE = 5000;

export function describeUrlSet(database: OpenCatalogue, start: number): Sitemap {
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
  // A start that the index does not list may have led to another URL set before, so it takes the index's date.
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
  { catalogue, snapshot }: OpenCatalogue,
  window: DatedUrlSet,
  from: number,
): Promise<Buffer | undefined> {
  const { layout } = snapshot.state;
  if (catalogue.isClosed) return undefined;
  const content = catalogue.atOnce(() => {
    const now = catalogue.snapshot();
    const same = now === snapshot ? window : now?.urlSets.find(({ start }) => start === window.start);
    if (same?.revision !== window.revision) return undefined;
    const images = layout.imageLink && catalogue.listed.escapedImagesBetween(from, window.last);
    return {
      ...catalogue.listed.columnsOf(window),
      images,
      paths: layout.addressing && catalogue.listed.pathsOf(window),
    };
  });
  if (!content) return undefined;

  const { prirefs, lastmods, images, paths } = content;
  // Records that were held through an edit to the deep links have no address, and leaving them out would drop them.
  if (layout.addressing && !paths)
    throw new SitemapperError('unavailable', 'This URL set is held. Please try again later.');
  const skipped = prirefs.findIndex((priref) => priref >= from);
  const records = prirefs.length - skipped;
  const writer =
    layout.addressing && paths
      ? new WriterByAddress(layout, layout.addressing, paths, { records, skipped, images })
      : new WriterByNumber(layout, records, images);
  for (let at = skipped; at < prirefs.length; at += SLICE) {
    await yieldToOthers();
    writer.add({ prirefs: prirefs.subarray(at, at + SLICE), lastmods: lastmods.subarray(at, at + SLICE) });
  }
  letGo(prirefs);
  if (paths) letGo(paths);
  return writer.finish();
}
