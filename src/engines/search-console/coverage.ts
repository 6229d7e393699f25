import type { DailySample, Inspection, Inspections } from '../../catalogue/inspections.js';
import { type Estimate, estimateOf } from '../../domain/sampling.js';
import { groupBy } from '../../platform/group-by.js';
import { keyOf, publicUrlOf, type Sampled } from './sampler.js';

export type InspectedUrl = Inspection & { url: string };

/** The pages of one kind in the latest samples. */
export interface Reason {
  outcome: string;
  count: number;
  /** Of all URLs, with each database weighted by its size. */
  share: number;
  /** Of records that are still public. */
  examples: InspectedUrl[];
}

/** How much is in Google, by the samples. */
export interface Coverage {
  /** Of all databases together. Absent until a page has been inspected. */
  estimate?: Estimate;
  /** The day of the oldest sample in the estimate, if it is from before yesterday. */
  staleSince?: number;
  /** The databases that have no sample, and so no part in any figure. */
  unsampled: string[];
  /** The estimate of each day, the oldest first. */
  course: (Estimate & { day: number })[];
  /** The most common first. */
  reasons: Reason[];
  databases: { name: string; day: number; estimate: Estimate; counts: Map<string, number> }[];
}

const EXAMPLES = 3;

export function coverageOf(all: Sampled[], store: Inspections): Coverage {
  const histories = all.map((database) => ({ database, samples: store.samplesOf(keyOf(database)) }));
  const latest = histories.flatMap(({ database, samples }) => {
    const sample = latestOf(samples);
    return sample ? { database, sample, pages: store.pagesOf(keyOf(database), sample.day) } : [];
  });
  const estimate = estimateOf(latest.map(({ sample }) => sample));
  const weighted = latest.flatMap(({ database, sample, pages }) =>
    pages.map((page) => ({ database, page, weight: sample.population / sample.inspected })),
  );

  const reasons = [...groupBy(weighted, ({ page }) => page.outcome)].map(([outcome, found]): Reason => {
    const examples: InspectedUrl[] = [];
    for (const { database, page } of found) {
      const url = publicUrlOf(database, page);
      if (url !== undefined && examples.push({ ...page, url }) === EXAMPLES) break;
    }
    const share = found.reduce((sum, { weight }) => sum + weight, 0) / (estimate?.population ?? 1);
    return { outcome, count: found.length, share, examples };
  });
  // Leave out a newest sample that `latestOf` finds too small as yet.
  const past = histories.flatMap(({ samples }) =>
    samples.slice(0, samples.indexOf(latestOf(samples) as DailySample) + 1),
  );
  const oldestDay = Math.min(...latest.map(({ sample }) => sample.day));
  return {
    estimate,
    staleSince: oldestDay < store.today - 1 ? oldestDay : undefined,
    unsampled: histories.filter(({ samples }) => samples.length === 0).map(({ database }) => database.settings.name),
    course: [...groupBy(past, ({ day }) => day)]
      .map(([day, samples]) => ({ day, ...(estimateOf(samples) as Estimate) }))
      .sort((a, b) => a.day - b.day),
    reasons: reasons.sort((a, b) => b.share - a.share),
    databases: latest.map(({ database, sample, pages }) => ({
      name: database.settings.name,
      day: sample.day,
      estimate: estimateOf([sample]) as Estimate,
      counts: new Map([...groupBy(pages, ({ outcome }) => outcome)].map(([outcome, some]) => [outcome, some.length])),
    })),
  };
}

/** The first few answers of a day would make the figure jump, so the sample before stands until there are half as many. */
function latestOf(samples: DailySample[]): DailySample | undefined {
  const [last, earlier] = [samples.at(-1), samples.at(-2)];
  return last && earlier && last.inspected < earlier.inspected / 2 ? earlier : last;
}
