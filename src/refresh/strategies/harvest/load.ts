import type { HarvestProgress } from '../../../catalogue/checkpoints.js';
import type { Staging } from '../../../catalogue/staging.js';
import { SitemapperError } from '../../../platform/errors.js';
import type { HarvestPage, HarvestSource } from '../../../sources/source.js';
import { ANY_HOLD } from '../../plan.js';
import { isInFuture, type Proposal, type RefreshContext, resumeKeyOf, SWEEP_EVERY_MS, stage } from '../../strategy.js';
import { NextHarvest } from './next-harvest.js';

export const SHORT_LIST = new SitemapperError(
  'unreachable',
  "The repository's list ended before all the records that it announced, so none that it lacks was removed.",
  'If its count is only an estimate, run sitemapper refresh --accept.',
);

// Deletions may go unreported, so a load's pauses together may last no longer than the time between sweeps.
const LONGEST_PAUSE_MS = SWEEP_EVERY_MS;

/** A load of everything, which can take hours, and goes on where an interrupted one stopped if it can. */
export class HarvestLoad {
  private readonly staging: Staging;
  /** What the interrupted load had noted, for as long as its records are staged. */
  private resumed?: HarvestProgress;
  private pauseLeftMs = LONGEST_PAUSE_MS;
  private isShort = false;

  constructor(
    private readonly source: HarvestSource,
    private readonly context: RefreshContext,
    private readonly version: string,
  ) {
    const { plan, intake } = context;
    this.staging = stage(context, 'everything', resumeKeyOf(context, version));
    const { progress } = this.staging;
    if (progress?.kind !== 'harvest' || !progress.rest) return;
    if (plan.now() > progress.expiresAt || isInFuture(progress.expiresAt - LONGEST_PAUSE_MS, plan)) return;
    this.resumed = progress;
    this.pauseLeftMs = progress.expiresAt - plan.now();
    intake.resume(progress.skipped);
  }

  async *proposals(): AsyncGenerator<Proposal, void> {
    const { staging, context, version } = this;
    const { plan, catalogue, remarks } = context;
    const startedAt = plan.now();
    const from = await this.stageEverything();
    // The steps below change the staged rows, so no later load may resume from them.
    staging.forgetProgress();

    const isBelieved = !this.isShort || plan.accepts === ANY_HOLD;
    const isWhole = isBelieved || !staging.lacksListedRecord;
    // The stored records that this list lacks were judged under other settings, so they cannot simply be kept.
    if (!isWhole && catalogue.state?.load.selection !== plan.selection) throw SHORT_LIST;
    if (!isBelieved) staging.add(catalogue.stored.numbers().map((priref) => ({ priref, status: 'kept' })));
    if (!isWhole) remarks.warnings.push(SHORT_LIST.message);
    yield { staging, version, isWhole };
    // The list may have shifted during a pause, and only a comparison of everything shows what that has hidden.
    const sweepAt = this.resumed ? 0 : startedAt + SWEEP_EVERY_MS;
    catalogue.note({ checkpoint: { kind: 'harvest', version, from, sweepAt } });
  }

  /** Returns where the next harvest begins. */
  private async stageEverything(): Promise<number> {
    const { source, staging } = this;
    const granularity = await source.granularity();
    const listed = await this.stageList(granularity);
    // A list can skip records when others go in the meantime, so one is gone only if a second list lacks it too.
    for await (const page of this.isShort || staging.lacksListedRecord ? source.harvest() : []) {
      this.isShort ||= page.isShort === true;
      this.stageAgain(page);
    }
    const from = listed.beginsAt();
    if (listed.pages === 1 && !this.resumed) return from;

    // A record may have been withdrawn since its page was read, and must not be published even for a moment.
    const changes = new NextHarvest(granularity);
    for await (const page of source.harvest(from)) {
      changes.note(page);
      this.stageAgain(page);
    }
    if (!changes.mayHaveMissed) return changes.beginsAt(from);
    if (!this.resumed) return from;
    // Without all the changes, what was read before the pause cannot be trusted.
    this.beginAfresh();
    return this.stageEverything();
  }

  private async stageList(granularity: number): Promise<NextHarvest> {
    const { source, staging, context } = this;
    const { plan, intake } = context;
    const rest = this.resumed?.rest;
    let listed = new NextHarvest(granularity, this.resumed?.times);
    for await (const page of rest === 'none' ? [] : rest ? source.resume(rest) : source.harvest()) {
      if (page.isFirst) {
        this.beginAfresh();
        listed = new NextHarvest(granularity);
      }
      listed.note(page);
      this.isShort = page.isShort === true;
      staging.add(intake.entriesOf(page.records), {
        kind: 'harvest',
        rest: page.isLast && !page.isShort ? 'none' : page.bookmark,
        times: listed.times,
        expiresAt: plan.now() + this.pauseLeftMs,
        skipped: intake.skipped('everything', undefined, 0),
      });
    }
    return listed;
  }

  /** The records without a number have been counted already. */
  private stageAgain({ records }: HarvestPage): void {
    this.staging.add(this.context.intake.entriesOf(records.filter(({ priref }) => priref !== undefined)));
  }

  /** A record that only an earlier list had may since have left the repository. */
  private beginAfresh(): void {
    this.staging.clear();
    this.context.intake.begin('everything');
    this.resumed = undefined;
    this.pauseLeftMs = LONGEST_PAUSE_MS;
  }
}
