import { MS_A_DAY } from '../model/dates.js';
import { hasCode, SitemapperError } from '../model/errors.js';
import { counted } from '../model/wording.js';
import { Ending, type ExportSource, type Listing } from '../sources/source.js';
import type { Run } from './run.js';

interface Memo {
  /** When the latest exports were written. */
  history: number[];
  ending: Ending;
}

const REMEMBERED_EXPORTS = 10;
// Until the rhythm of the exports is known.
const DEFAULT_MAX_AGE_MS = 60 * MS_A_DAY;
// Exports that are made on working days only must get through a long weekend.
const LEAST_MAX_AGE_MS = 4 * MS_A_DAY;

/** Loads an export whenever it has been replaced. */
export function fromExport(source: ExportSource, maxAgeDays: number | undefined): (run: Run) => Promise<void> {
  // A damaged export of gigabytes is not read again until it changes.
  let refused: { version: string; error: unknown } | undefined;

  return async (run) => {
    const listing = await source.look();
    const { selection, now, options } = run.plan;
    const memo = run.recall<Memo>(selection);
    let ending = memo?.ending ?? Ending.MidLine;
    run.begin(listing.version);
    if (!run.isLoaded) {
      if (refused?.version === run.version && !options.accept) throw refused.error;
      await run
        .load('everything', async (staging) => {
          await staging.addExport(entriesOf(listing, run));
          if (listing.ending < ending && !options.accept) {
            throw new SitemapperError(
              'bad-input',
              'The export stops inside its last record, which the one before it did not, so it may be half-written. If it is whole, run sitemapper refresh --accept.',
            );
          }
          ending = listing.ending;
        })
        .catch((error: unknown) => {
          if (hasCode(error, 'bad-input')) refused = { version: run.version, error };
          throw error;
        });
    }

    const earlier = memo?.history.filter((time) => time < listing.writtenAt) ?? [];
    const history = [...earlier, listing.writtenAt].slice(-REMEMBERED_EXPORTS);
    run.remember({ history, ending } satisfies Memo, selection);
    const age = now() - listing.writtenAt;
    if (maxAgeDays !== 0 && age > (maxAgeDays === undefined ? usualMaxAge(history) : maxAgeDays * MS_A_DAY)) {
      run.warnings.push(
        `The export has not been replaced for ${counted(Math.floor(age / MS_A_DAY), 'day')}, so later changes and withdrawals are not seen. Check the job that writes it, or set <Source maxAge="days">; 0 turns this off.`,
      );
    }
  };
}

async function* entriesOf(listing: Listing, run: Run): AsyncGenerator<ReturnType<Run['judge']>> {
  for await (const records of listing.records()) yield run.judge(records);
}

/** Twice the longest recent gap between exports. */
function usualMaxAge(history: number[]): number {
  const gaps = history.slice(1).map((time, at) => time - (history[at] ?? time));
  return gaps.length < 3 ? DEFAULT_MAX_AGE_MS : Math.max(LEAST_MAX_AGE_MS, 2 * Math.max(...gaps));
}
