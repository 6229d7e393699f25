import type { AdlibRecord } from '../../axiell/record.js';
import { type Dataset, disjointRanges, inRanges } from '../../domain/ranges.js';
import { SitemapperError } from '../../platform/errors.js';
import { readRanges } from '../../refresh/ranges.js';
import type { Settings } from '../../settings/settings.js';
import { createSource } from '../../sources/descriptors.js';
import { readInf } from '../../sources/inf-file.js';
import { recordsOf } from '../../sources/samples.js';
import { soundsPrivate } from './private-databases.js';

const SAMPLED = { export: 5000, harvest: 200, query: 40 };

/** Some records of the one database in the settings. */
export async function sampleRecords({ databases: [database], pathMaps }: Settings): Promise<AdlibRecord[]> {
  if (!database) return [];
  const source = await createSource(database, pathMaps);
  const records: AdlibRecord[] = [];
  try {
    for await (const record of recordsOf(source, SAMPLED.query)) {
      if (record.priref && !record.isDeleted && records.push(record) === SAMPLED[source.kind]) break;
    }
    return records;
  } finally {
    await source.close();
  }
}

/** The datasets of a whole .inf that may be published, if some of them sound private. It throws if the .inf is unusable. */
export async function withoutPrivateDatasets({
  databases: [database],
}: Settings): Promise<{ kept: Dataset[]; left: Dataset[] } | undefined> {
  if (!database?.location) return undefined;
  await readRanges(database);
  if (database.location.dataset) return undefined;
  const { datasets } = await readInf(database.location.path);
  const left = datasets.filter(({ name }) => soundsPrivate(name));
  if (left.length === 0) return undefined;
  // Datasets overlap, so it is the private numbers that are cut out.
  const kept = disjointRanges(datasets)
    .filter(({ lower }) => !inRanges(left, lower))
    .map((range) => ({ ...range, name: datasets.find((dataset) => inRanges([dataset], range.lower))?.name ?? '' }));
  if (kept.length > 0) return { kept, left };
  throw new SitemapperError(
    'settings',
    `Every record of ${database.name} is in a dataset that sounds private. To publish one, name it: --database "${database.name}>${left[0]?.name}"`,
  );
}
