import type { Entry, Kept } from '../catalogue/entry.js';
import { SitemapperError } from '../model/errors.js';
import type { HarvestPage, HarvestSource } from '../sources/source.js';
import { HarvestMark } from './harvest-mark.js';
import { type Run, SWEEP_EVERY_MS } from './run.js';

interface Memo {
  from: number;
  sweepAt: number;
  notBefore?: number;
}

const SWEEP_RETRY_MS = 3_600_000;
// Where only days can be asked for, a bulk edit comes with every harvest that day. Long ones are spaced out.
const FREE_PAGES = 10;
const PAUSE_A_PAGE_MS = 20_000;
const LONGEST_PAUSE_MS = 15 * 60_000;
const SHORT_LIST =
  "The repository's list ended before all the records that it announced, so none that it lacks was removed. If its count is only an estimate, run sitemapper refresh --accept.";

/** Harvests what changed, and everything once a day, because deletions and imports may go unreported. */
export function fromHarvest(source: HarvestSource): (run: Run) => Promise<void> {
  return async (run) => {
    const { now } = run.plan;
    run.begin('');
    const memo = run.isLoaded ? run.recall<Memo>() : undefined;
    if (!memo) return loadEverything(source, run);
    await catchUp(source, run, memo);
    if (now() < memo.sweepAt) return;

    const startedAt = now();
    memo.sweepAt = startedAt + SWEEP_RETRY_MS;
    run.remember(memo);
    if (!(await sweep(source, run, memo))) return loadEverything(source, run);
    run.remember({ ...memo, sweepAt: startedAt + SWEEP_EVERY_MS });
  };
}

async function loadEverything(source: HarvestSource, run: Run): Promise<void> {
  const sweepAt = run.plan.now() + SWEEP_EVERY_MS;
  const mark = new HarvestMark(await source.granularity());
  await run.load('everything', async (staging) => {
    let isShort = false;
    let hasRecords = false;
    for await (const page of source.harvest()) {
      mark.note(page);
      isShort ||= page.isShort === true;
      hasRecords ||= page.records.length > 0;
      staging.add(run.judge(page.records));
    }
    if (hasRecords && staging.size === 0) {
      throw new SitemapperError(
        'bad-input',
        "No identifier in the repository ends in a record number. Use the collection's WebAPI or an export.",
      );
    }
    // A list can skip records when others go in the meantime, so one is gone only if a second list lacks it too.
    if (!isShort && !staging.lacksPublicRecord) return;
    for await (const page of source.harvest()) {
      isShort ||= page.isShort === true;
      staging.add(run.judge(page.records.filter(({ priref }) => priref !== undefined)));
    }
    if (!isShort || run.plan.options.accept) return;
    staging.add(run.stored.numbers().map((priref) => ({ priref, status: 'kept' })));
    run.warnings.push(SHORT_LIST);
  });
  run.remember({ from: mark.next(undefined), sweepAt } satisfies Memo);
}

/** Returns the numbers that it met. */
async function catchUp(source: HarvestSource, run: Run, memo: Memo): Promise<number[]> {
  const { now } = run.plan;
  if (now() < (memo.notBefore ?? 0)) return [];
  const granularity = await source.granularity();
  const mark = new HarvestMark(granularity);
  const met: number[] = [];
  await run.load('staged', async (staging) => {
    for await (const page of source.harvest(memo.from)) {
      mark.note(page);
      const entries = run.judge(page.records);
      met.push(...entries.map(({ priref }) => priref));
      staging.add(entries.filter((entry) => !run.stored.agreesWith(entry)));
    }
  });
  if (!mark.mayHaveMissed) memo.from = mark.next(memo.from);
  memo.notBefore =
    granularity > 1 && mark.pages > FREE_PAGES
      ? now() + Math.min(LONGEST_PAUSE_MS, mark.pages * PAUSE_A_PAGE_MS)
      : undefined;
  run.remember(memo);
  return met;
}

/**
 * Compares everything, which can take hours, while changes keep coming in. It gives up, returning false, on finding
 * a verdict that changed without a date: only a load of everything shows the safeguards how many did.
 */
async function sweep(source: HarvestSource, run: Run, memo: Memo): Promise<boolean> {
  const { now, database } = run.plan;
  const missing = new Set(run.stored.numbers());
  let caughtUpAt = now();
  let isShort = false;

  function isUndatedVerdict(entry: Entry | Kept): boolean {
    const row = run.stored.row(entry.priref);
    return entry.status !== 'kept' && row?.stamp === entry.stamp && !run.stored.hasVerdictOf(entry);
  }

  async function compare(page: HarvestPage): Promise<boolean> {
    isShort ||= page.isShort === true;
    const entries = run.judge(page.records);
    if (entries.some(isUndatedVerdict)) return false;
    await run.amend(entries);
    for (const { priref } of entries) missing.delete(priref);
    if (now() - caughtUpAt < database.refreshSeconds * 1000) return true;
    for (const priref of await catchUp(source, run, memo)) missing.delete(priref);
    caughtUpAt = now();
    return true;
  }

  // As above, a record has to be missing twice.
  for (let pass = 0; pass === 0 || (pass === 1 && missing.size > 0); pass++) {
    for await (const page of source.harvest()) if (!(await compare(page))) return false;
  }
  if (missing.size > 0 && isShort) run.warnings.push(SHORT_LIST);
  else if (missing.size > 0)
    await run.load(
      [...missing].map((priref) => ({ lower: priref, upper: priref })),
      async () => {},
    );
  return true;
}
