import type { AdlibRecord } from '../../axiell/record.js';
import { catalogueFile } from '../../catalogue/files.js';
import { CatalogueReader, type Snapshot } from '../../catalogue/reader.js';
import { Refresher } from '../../refresh/refresher.js';
import type { Report } from '../../refresh/report.js';
import type { DatabaseSettings, Settings } from '../../settings/settings.js';
import { createSource } from '../../sources/descriptors.js';
import { recordsOf, spreadOf } from '../../sources/samples.js';
import type { QuerySource, Source } from '../../sources/source.js';

/** A database, loaded into a catalogue that will be thrown away. */
export interface Trial {
  catalogue: CatalogueReader;
  snapshot: Snapshot;
  /** The public records, in rising order. */
  numbers: number[];
}

// Reading all titles and pictures from a live source takes long, and a part of them is enough for a check.
const SWEEP_MS = 10_000;

/** The records' XML is not kept, which would take as much room as the export. */
export async function loadTrial(
  database: DatabaseSettings,
  service: Pick<Settings, 'stateDir' | 'pathMaps'>,
  onProgress: (count: number) => void,
): Promise<{ report?: Report; trial?: Trial }> {
  const refresher = new Refresher({ ...database, styleSheet: undefined, browse: false }, service);
  const report = await refresher.run({ onProgress, sweepMilliseconds: SWEEP_MS }).finally(() => refresher.close());
  const catalogue = CatalogueReader.tryOpen(catalogueFile(service.stateDir, database.name));
  const snapshot = catalogue?.snapshot();
  if (!catalogue || !snapshot) {
    catalogue?.close();
    return { report };
  }
  const numbers = snapshot.urlSets.flatMap((window) => [...catalogue.listed.columnsOf(window).prirefs]);
  return { report, trial: { catalogue, snapshot, numbers } };
}

export type PublicRecord = AdlibRecord & { priref: number; urls: string[]; hasPicture: boolean };

/** Public records, whole: the first ones of an export or a harvest, and a spread of those that have to be fetched singly. */
export async function* publicRecords(
  database: DatabaseSettings,
  { pathMaps }: Settings,
  { catalogue, numbers }: Trial,
  atMost: Record<Source['kind'], number>,
): AsyncGenerator<PublicRecord> {
  const source = await createSource(database, pathMaps);
  const seen = new Set<number>();
  const count = Math.min(atMost[source.kind], numbers.length);
  try {
    const records = source.kind === 'query' ? fetchEach(source, spreadOf(numbers, count)) : recordsOf(source, 0);
    for await (const record of records) {
      const { priref = 0 } = record;
      const listed = catalogue.record(priref);
      if (!listed || listed.isHeld || seen.has(priref)) continue;
      yield { ...record, priref, urls: catalogue.urlsOf(database, priref), hasPicture: listed.images.length > 0 };
      if (seen.add(priref).size === count) break;
    }
  } finally {
    await source.close();
  }
}

async function* fetchEach(source: QuerySource, numbers: number[]): AsyncGenerator<AdlibRecord> {
  for (const priref of numbers) {
    const record = await source.fetch(priref, 'all');
    if (record) yield record;
  }
}
