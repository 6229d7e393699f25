import type { HarvestCheckpoint } from '../../catalogue/checkpoints.js';
import type { Entry, Kept } from '../../catalogue/entry.js';
import { SitemapperError } from '../../platform/errors.js';
import type { HarvestPage, HarvestSource } from '../../sources/source.js';
import { createReviewTest } from '../gate/witnesses.js';
import { ANY_HOLD } from '../plan.js';
import {
  isInFuture,
  isLoaded,
  type Proposal,
  proposeDifferences,
  proposeExpired,
  type Refetch,
  type RefreshContext,
  type Strategy,
  SWEEP_EVERY_MS,
  stage,
  versionOf,
} from '../strategy.js';

const SWEEP_RETRY_MS = 3_600_000;
// Where only days can be asked for, a bulk edit comes with every harvest that day. Long ones are spaced out.
const FREE_PAGES = 10;
const PAUSE_A_PAGE_MS = 20_000;
const LONGEST_PAUSE_MS = 15 * 60_000;
const SHORT_LIST = new SitemapperError(
  'unreachable',
  "The repository's list ended before all the records that it announced, so none that it lacks was removed.",
  'If its count is only an estimate, run sitemapper refresh --accept.',
);

/** Harvests what changed, and everything once a day, because deletions and imports may go unreported. */
export function fromHarvest(source: HarvestSource): Strategy {
  const refetch: Refetch = ({ priref, modified }) =>
    source.find(priref, modified === null ? undefined : modified / 1000);
  const needsReview = createReviewTest(refetch);

  async function* proposals(context: RefreshContext): AsyncGenerator<Proposal, void> {
    const version = versionOf(context.plan, '');
    const known = context.catalogue.state?.checkpoint;
    const harvest = new Harvest(source, context, version);
    const canFollow = isLoaded(context, version) && known?.kind === 'harvest' && known.version === version;
    const isFollowed =
      canFollow && (yield* harvest.follow(known)) && (yield* proposeExpired(context, version, refetch));
    if (!isFollowed || (await needsReview(context))) yield* harvest.loadEverything();
  }
  return { proposals, refetch };
}

class Harvest {
  constructor(
    private readonly source: HarvestSource,
    private readonly context: RefreshContext,
    private readonly version: string,
  ) {}

  /** False if it found that everything has to be loaded. */
  async *follow(known: HarvestCheckpoint): AsyncGenerator<Proposal, boolean> {
    const { plan, catalogue } = this.context;
    const wasClockAhead = isInFuture(known.sweepAt - SWEEP_EVERY_MS, plan);
    const checkpoint = wasClockAhead ? { ...known, sweepAt: 0, notBefore: undefined } : { ...known };
    yield* this.catchUp(checkpoint);
    const startedAt = plan.now();
    if (startedAt < checkpoint.sweepAt || catalogue.state?.history?.needsReview) return true;

    checkpoint.sweepAt = startedAt + SWEEP_RETRY_MS;
    catalogue.note({ checkpoint });
    if (!(yield* this.sweep(checkpoint))) return false;
    catalogue.note({ checkpoint: { ...checkpoint, sweepAt: startedAt + SWEEP_EVERY_MS } });
    return true;
  }

  async *loadEverything(): AsyncGenerator<Proposal, void> {
    const { source, context, version } = this;
    const { plan, catalogue, intake, remarks } = context;
    const sweepAt = plan.now() + SWEEP_EVERY_MS;
    const next = new NextHarvest(await source.granularity());
    const staging = stage(context, 'everything');
    let isShort = false;
    let hasRecords = false;
    for await (const page of source.harvest()) {
      next.note(page);
      isShort ||= page.isShort === true;
      hasRecords ||= page.records.length > 0;
      staging.add(intake.entriesOf(page.records));
    }
    if (hasRecords && staging.size === 0) {
      throw new SitemapperError(
        'bad-input',
        'No identifier in the repository ends in a record number.',
        "Use the collection's WebAPI or an export.",
      );
    }
    // A list can skip records when others go in the meantime, so one is gone only if a second list lacks it too.
    for await (const page of isShort || staging.lacksListedRecord ? source.harvest() : []) {
      isShort ||= page.isShort === true;
      staging.add(intake.entriesOf(page.records.filter(({ priref }) => priref !== undefined)));
    }
    const isBelieved = !isShort || plan.accepts === ANY_HOLD;
    const isWhole = isBelieved || !staging.lacksListedRecord;
    // The stored records that this list lacks were judged under other settings, so they cannot simply be kept.
    if (!isWhole && catalogue.state?.load.selection !== plan.selection) throw SHORT_LIST;
    if (!isBelieved) staging.add(catalogue.stored.numbers().map((priref) => ({ priref, status: 'kept' })));
    if (!isWhole) remarks.warnings.push(SHORT_LIST.message);
    yield { staging, version, isWhole };
    catalogue.note({ checkpoint: { kind: 'harvest', version, from: next.beginsAt(undefined), sweepAt } });
  }

  /** Moves the checkpoint on, and returns the numbers that it met. */
  private async *catchUp(checkpoint: HarvestCheckpoint): AsyncGenerator<Proposal, number[]> {
    const { source, context, version } = this;
    const { plan, catalogue, intake } = context;
    if (plan.now() < (checkpoint.notBefore ?? 0)) return [];
    const granularity = await source.granularity();
    const next = new NextHarvest(granularity);
    const met: number[] = [];
    const staging = stage(context, 'staged');
    for await (const page of source.harvest(checkpoint.from)) {
      next.note(page);
      const entries = intake.entriesOf(page.records);
      met.push(...entries.map(({ priref }) => priref));
      staging.add(entries.filter((entry) => !catalogue.stored.agreesWith(entry)));
    }
    if (staging.size > 0) yield { staging, version };
    if (!next.mayHaveMissed) checkpoint.from = next.beginsAt(checkpoint.from);
    checkpoint.notBefore =
      granularity > 1 && next.pages > FREE_PAGES
        ? plan.now() + Math.min(LONGEST_PAUSE_MS, next.pages * PAUSE_A_PAGE_MS)
        : undefined;
    catalogue.note({ checkpoint });
    return met;
  }

  /**
   * Compares everything, which can take hours, while changes keep coming in. It gives up, returning false, on finding
   * a verdict that changed without a date: only a load of everything shows the gate how many did.
   */
  private async *sweep(checkpoint: HarvestCheckpoint): AsyncGenerator<Proposal, boolean> {
    const { source, context, version } = this;
    const { plan, catalogue, intake, remarks } = context;
    const missing = new Set(catalogue.stored.numbers());
    let caughtUpAt = plan.now();
    let isShort = false;
    const isUndatedVerdict = (entry: Entry | Kept): boolean =>
      entry.status !== 'kept' &&
      catalogue.stored.row(entry.priref)?.stamp === entry.stamp &&
      !catalogue.stored.hasVerdictOf(entry);

    // As above, a record has to be missing twice.
    for (let pass = 0; pass === 0 || (pass === 1 && missing.size > 0); pass++) {
      for await (const page of source.harvest()) {
        isShort ||= page.isShort === true;
        const entries = intake.entriesOf(page.records);
        if (entries.some(isUndatedVerdict)) return false;
        yield* proposeDifferences(context, version, entries);
        for (const { priref } of entries) missing.delete(priref);
        if (Math.abs(plan.now() - caughtUpAt) < plan.database.refreshSeconds * 1000) continue;
        for (const priref of yield* this.catchUp(checkpoint)) missing.delete(priref);
        caughtUpAt = plan.now();
      }
    }
    const gone = [...missing].map((priref) => ({ lower: priref, upper: priref }));
    if (gone.length > 0 && isShort) remarks.warnings.push(SHORT_LIST.message);
    else if (gone.length > 0) yield { staging: stage(context, gone), version };
    return true;
  }
}

// A record's datestamp is set a little before the record can be harvested, and is stored with a fraction.
const OVERLAP_SECONDS = 10;
/** Up to this many records are harvested again and again, in case one more gets the same datestamp. */
const CHEAP_RECORDS = 100;

/** Works out, from the pages of one harvest, where the next should begin. */
class NextHarvest {
  pages = 0;
  /** A first page that is short is only an estimate that is off. */
  mayHaveMissed = false;
  private startedAt?: number;
  private newest = { stamp: -Infinity, count: 0 };

  constructor(private readonly granularity: number) {}

  note({ records, answeredAt, isShort }: HarvestPage): void {
    this.pages++;
    this.mayHaveMissed = isShort === true && this.pages > 1;
    this.startedAt ??= answeredAt;
    for (const { modification = '' } of records) {
      const stamp = Math.floor(Date.parse(modification) / 1000);
      // One in the future is wrong, and must not make us skip all that comes before it.
      if (stamp > this.newest.stamp && stamp <= answeredAt) this.newest = { stamp, count: 0 };
      if (stamp === this.newest.stamp) this.newest.count++;
    }
  }

  /** Never after the harvest began, since an edit during it may have been missed; and past a bulk edit once that is over. */
  beginsAt(previous: number | undefined): number {
    const { stamp, count } = this.newest;
    const latest = (this.startedAt ?? 0) - OVERLAP_SECONDS;
    const wanted = count === 0 ? (previous ?? 0) : count > CHEAP_RECORDS ? stamp + this.granularity : stamp - 1;
    return Math.max(0, Math.min(Math.max(wanted, previous ?? 0), latest));
  }
}
