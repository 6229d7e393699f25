import type { AdlibRecord } from '../../axiell/record.js';
import { catalogueFile } from '../../catalogue/files.js';
import { CatalogueReader, type Snapshot } from '../../catalogue/reader.js';
import { Refresher } from '../../refresh/refresher.js';
import type { Report } from '../../refresh/report.js';
import type { DatabaseSettings, Settings } from '../../settings/settings.js';
import { createSource } from '../../sources/descriptors.js';
import { recordsOf, spreadOf } from '../../sources/samples.js';

/** A database, loaded into a catalogue that will be thrown away. */
export interface Trial {
  catalogue: CatalogueReader;
  snapshot: Snapshot;
  /** The public records, in rising order. */
  numbers: number[];
}

// Titles and images of a live source take long, and a share of them shows as much.
const SUMMARIES_MS = 10_000;
const TRIED_RECORDS = 3;

/** The records' XML is not kept, which would take as much room as the export. */
export async function loadTrial(
  database: DatabaseSettings,
  service: Pick<Settings, 'stateDir' | 'pathMaps'>,
  onProgress: (count: number) => void,
): Promise<{ report?: Report; trial?: Trial }> {
  const refresher = new Refresher({ ...database, styleSheet: undefined, browse: false }, service);
  const report = await refresher.run({ onProgress, sweepMilliseconds: SUMMARIES_MS }).finally(() => refresher.close());
  const catalogue = CatalogueReader.tryOpen(catalogueFile(service.stateDir, database.name));
  const snapshot = catalogue?.snapshot();
  if (!catalogue || !snapshot) {
    catalogue?.close();
    return { report };
  }
  const numbers = snapshot.urlSets.flatMap((window) => [...catalogue.listed.columnsOf(window).prirefs]);
  return { report, trial: { catalogue, snapshot, numbers } };
}

export type PublicRecord = AdlibRecord & { urls: string[] };

/** A few public records, whole. */
export async function publicRecords(
  database: DatabaseSettings,
  { pathMaps }: Settings,
  { catalogue, numbers }: Trial,
): Promise<PublicRecord[]> {
  const source = await createSource(database, pathMaps);
  const records: (AdlibRecord | undefined)[] = [];
  try {
    if (source.kind === 'query') {
      for (const priref of spreadOf(numbers, TRIED_RECORDS)) records.push(await source.fetch(priref, 'all'));
    } else {
      for await (const record of recordsOf(source, 0)) {
        if (record.priref && catalogue.record(record.priref) && records.push(record) === TRIED_RECORDS) break;
      }
    }
    return records.flatMap((record) =>
      record?.priref ? { ...record, urls: catalogue.urlsOf(database, record.priref) } : [],
    );
  } finally {
    await source.close();
  }
}
