import { covers, type Dataset, describeRanges, disjointRanges, EVERY_NUMBER, type Range } from '../domain/ranges.js';
import { messageOf, SitemapperError } from '../platform/errors.js';
import { suggest } from '../platform/wording.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { readInf } from '../sources/inf-file.js';

interface PublishedRanges {
  ranges: Range[];
  notes: string[];
  warnings: string[];
}

const BY_HAND = 'give the ranges by hand: <Dataset name="intern" lower="1" upper="99999"/>';

/** The record numbers that a database publishes: from its `Dataset` settings, else from its .inf. */
export async function readRanges({ location, datasets: byHand }: DatabaseSettings): Promise<PublishedRanges> {
  const inf =
    location && byHand.length === 0 ? await readInf(location.path, `Restore the file, or ${BY_HAND}`) : undefined;
  const datasets = inf?.datasets ?? byHand;
  const wanted = location?.dataset;
  const chosen = datasets.filter(({ name }) => wanted === undefined || name === wanted);
  if (wanted !== undefined && chosen.length === 0) {
    const names = datasets.map(({ name }) => name);
    const cure = names.length > 0 ? suggest(wanted, names) : `It has none: remove ">${wanted}", or ${BY_HAND}`;
    throw new SitemapperError(
      'bad-input',
      `${inf ? location?.path : 'The <Dataset> list'} has no dataset named ${wanted}.`,
      cure,
    );
  }

  const leftOut = datasets.filter((dataset) => !chosen.includes(dataset));
  return {
    ranges: chosen.length > 0 ? disjointRanges(chosen) : [EVERY_NUMBER],
    notes:
      leftOut.length > 0 ? [`Only the dataset ${describe(chosen)} is published. Left out: ${describe(leftOut)}.`] : [],
    warnings: inf?.stoppedBy
      ? [
          `${location?.path} seems to be from a newer Designer (${inf.stoppedBy}). Check the datasets that were found: ${describe(datasets)}. If they are wrong, ${BY_HAND}`,
        ]
      : [],
  };
}

/** An .inf that is unreachable or half-written must neither open every number nor keep a withdrawal from being seen. */
export async function currentRanges(database: DatabaseSettings, known: Range[] | undefined): Promise<PublishedRanges> {
  if (!known) return readRanges(database);
  const asBefore = (reason: string): PublishedRanges => ({
    ranges: known,
    notes: [],
    warnings: [`The ranges stay as they were. ${reason}`],
  });
  const found = await readRanges(database).catch((error: unknown) => asBefore(messageOf(error)));
  const hasLostDatasets = found.ranges[0] === EVERY_NUMBER && !covers(known, found.ranges);
  return hasLostDatasets
    ? asBefore(
        `${database.location?.path} no longer has any dataset. If that is right, run sitemapper refresh --accept.`,
      )
    : found;
}

function describe(datasets: Dataset[]): string {
  return datasets.map((dataset) => `${dataset.name} (${describeRanges([dataset])})`).join(', ');
}
