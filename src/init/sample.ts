import type { AdlibRecord } from '../adlib/record.js';
import type { Dataset } from '../model/ranges.js';
import { readRanges } from '../refresh/ranges.js';
import type { Settings } from '../settings/settings.js';
import { createSource } from '../sources/create-source.js';
import { readInf } from '../sources/inf-file.js';
import { recordsOf } from '../sources/samples.js';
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
  const kept = datasets.filter(({ lower, upper }) => left.every((other) => other.upper < lower || other.lower > upper));
  return left.length > 0 && kept.length > 0 ? { kept, left } : undefined;
}
