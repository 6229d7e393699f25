import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { DrawnPage, Inspections, Page } from '../../catalogue/inspections.js';
import type { CatalogueReader, Snapshot } from '../../catalogue/reader.js';
import { divideSample, drawPlaces } from '../../domain/sampling.js';
import type { DatabaseSettings } from '../../settings/settings.js';

/** A database whose pages may be inspected. */
export interface Sampled {
  settings: DatabaseSettings;
  /** Undefined while it cannot be served. */
  open(): { catalogue: CatalogueReader; snapshot: Snapshot } | undefined;
}

export function keyOf({ settings }: Pick<Sampled, 'settings'>): string {
  return settings.name.toLowerCase();
}

/** Undefined unless the record is public at this moment. Every URL that we ask Google about comes from here. */
export function publicUrlOf(
  { settings, open }: Sampled,
  { priref, hreflang }: Omit<Page, 'database'>,
): string | undefined {
  const catalogue = open()?.catalogue;
  if (!settings.announce || catalogue?.record(priref)?.isHeld !== false) return undefined;
  return catalogue.urlsOf(settings, priref)[settings.versions.findIndex((version) => version.hreflang === hreflang)];
}

/** Draws today's sample for each database that lacks it, and claims a page that waits. Undefined if none does. */
export async function nextPage(
  databases: Sampled[],
  store: Inspections,
  sampleSize: number,
): Promise<DrawnPage | undefined> {
  const known = databases.map(populationOf);
  // A database that is still loading counts as the largest, or the first to load would use up the day's sample.
  const largest = Math.max(1, ...known.map((size) => size ?? 0));
  const parts = divideSample(
    sampleSize,
    known.map((size) => size ?? largest),
  );
  const drawn = store.drawnToday();
  for (const [at, database] of databases.entries()) {
    const population = known[at];
    const part = Math.min(parts[at] ?? 0, sampleSize - [...drawn.values()].reduce((sum, count) => sum + count, 0));
    const pages = population && part > 0 && !drawn.has(keyOf(database)) && (await drawPages(database, part));
    if (!pages) continue;
    store.addSample(keyOf(database), population, pages, sampleSize);
    drawn.set(keyOf(database), pages.length);
  }
  return store.claim(databases.filter((_, at) => known[at]).map(keyOf));
}

function populationOf({ settings, open }: Sampled): number | undefined {
  const totals = open()?.snapshot.state.load.totals;
  return totals && totals.public * settings.versions.length;
}

/** From all that the sitemaps list. Undefined if a commit came in between. */
async function drawPages(database: Sampled, count: number): Promise<Page[] | undefined> {
  const { settings, open } = database;
  const { versions } = settings;
  const snapshot = open()?.snapshot;
  if (!snapshot) return undefined;
  const listed = snapshot.urlSets.reduce((sum, urlSet) => sum + urlSet.count, 0);
  const places = drawPlaces(count, listed * versions.length);
  const pages: Page[] = [];
  let before = 0;
  for (const urlSet of snapshot.urlSets) {
    const end = (before + urlSet.count) * versions.length;
    if ((places[pages.length] ?? Infinity) < end) {
      await yieldToOthers();
      const now = open();
      if (now?.snapshot !== snapshot) return undefined;
      const { prirefs } = now.catalogue.listed.columnsOf(urlSet);
      for (const place of places.slice(pages.length).filter((each) => each < end))
        pages.push({
          database: keyOf(database),
          priref: prirefs[Math.floor(place / versions.length) - before] as number,
          hreflang: versions[place % versions.length]?.hreflang as string,
        });
    }
    before += urlSet.count;
  }
  return pages;
}
