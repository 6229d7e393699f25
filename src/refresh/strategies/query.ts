import pLimit from 'p-limit';
import type { Cursor, QueryCheckpoint } from '../../catalogue/checkpoints.js';
import { PUBLIC } from '../../catalogue/schema.js';
import { wasClockSetBack, ZONES_SECONDS } from '../../domain/dates.js';
import { imageFieldsOf } from '../../domain/images.js';
import { MAX_PRIREF } from '../../domain/limits.js';
import type { Range } from '../../domain/ranges.js';
import { hasCode, messageOf, SitemapperError } from '../../platform/errors.js';
import { type Memory, recall } from '../../platform/recall.js';
import type { QuerySource, Wanted } from '../../sources/source.js';
import { isWitnessed } from '../gate/gate.js';
import { createReviewTest, Witnesses } from '../gate/witnesses.js';
import { ANY_HOLD } from '../plan.js';
import {
  FETCHES_AT_ONCE,
  isInFuture,
  isLoaded,
  type Proposal,
  proposeDifferences,
  proposeExpired,
  type Refetch,
  type RefreshContext,
  resumeKeyOf,
  type Strategy,
  SWEEP_EVERY_MS,
  stage,
  versionOf,
} from '../strategy.js';
import { type Changes, findChanges, startCursor } from './query/changes.js';
import { continueSweep, findMiscounts } from './query/comparison.js';
import { Summariser } from './query/summariser.js';
import { fetchSingly, NO_TRUST, type Trust, trustDuring, Verdicts } from './query/verdicts.js';

const UNREADABLE_RETRIES = 3;
const FETCHES_A_SWEEP = 5000;

/** Follows a database by its dates, then by its counts, and once a day by comparing everything. */
export function fromQuery(source: QuerySource, memory: Memory): Strategy {
  const summariser = new Summariser(source, memory);
  const refetch: Refetch = ({ priref }, wanted) => fetchSingly(source, priref, wanted);
  const needsReview = createReviewTest(refetch, memory);
  const spotCheck = recall(memory, 'spot check', { priref: 0 });

  async function* proposals(context: RefreshContext): AsyncGenerator<Proposal, void> {
    const { plan, catalogue, remarks } = context;
    const looked = await source.look();
    remarks.notes.push(...looked.notes);
    const version = versionOf(plan, looked.version);
    const refresh = new QueryRefresh(source, context, version, refetch);
    const known = isLoaded(context, version) ? checkpointOf(context, version) : undefined;

    const followed = known && (yield* refresh.catchUp(known));
    const checkpoint = followed?.checkpoint ?? (yield* refresh.loadEverything());
    catalogue.note({ checkpoint });
    yield* refresh.loadMiscounts();
    if (known) yield* refresh.retryUnreadable();
    // Fetched whole, as their pages were, so that refresh sees what the page saw.
    yield* refresh.recheck(plan.options.doubts ?? [], 'all');

    // A Require field can vanish with no new date or count. So if no public record was listed, one is fetched.
    if (followed?.sawPublic === false && plan.database.publish.require.length > 0) {
      spotCheck.priref = catalogue.stored.publicAfter(spotCheck.priref) ?? catalogue.stored.publicAfter(0) ?? 0;
      yield* refresh.recheck([spotCheck.priref], 'rules');
    }
    if (plan.now() >= checkpoint.sweepAt && !catalogue.state?.history?.needsReview) yield* refresh.sweep(checkpoint);
    if (!(yield* proposeExpired(context, version, refetch)) || (await needsReview(context))) {
      catalogue.note({ checkpoint: yield* refresh.loadEverything() });
      yield* proposeExpired(context, version, refetch);
    }
    yield* summariser.proposals(context, version);
  }
  return { proposals, refetch };
}

/** A checkpoint made while the clock was ahead would skip changes, so it is replaced by one that sweeps at once. */
function checkpointOf({ catalogue, plan }: RefreshContext, version: string): QueryCheckpoint | undefined {
  const checkpoint = catalogue.state?.checkpoint;
  if (checkpoint?.kind !== 'query' || checkpoint.version !== version) return undefined;
  const { sweepAt, sweep, cursor } = checkpoint;
  const times = [sweepAt - SWEEP_EVERY_MS, sweep?.startedAt ?? 0, ((cursor?.edge ?? 0) - ZONES_SECONDS) * 1000];
  return times.some((time) => isInFuture(time, plan)) ? { kind: 'query', version, sweepAt: 0 } : checkpoint;
}

class QueryRefresh {
  private readonly verdicts: Verdicts;

  constructor(
    private readonly source: QuerySource,
    private readonly context: RefreshContext,
    private readonly version: string,
    private readonly refetch: Refetch,
  ) {
    this.verdicts = new Verdicts(source, context, isLoaded(context, version) ? {} : NO_TRUST);
  }

  /** Undefined if the changes could not be listed, so that everything has to be. */
  async *catchUp(
    known: QueryCheckpoint,
  ): AsyncGenerator<Proposal, { checkpoint: QueryCheckpoint; sawPublic: boolean } | undefined> {
    const changes = await this.changesSince(known.cursor);
    if (!changes) return { checkpoint: known, sawPublic: false };
    if (!changes.records) return undefined;
    const entries = await this.verdicts.of(changes.records);
    yield* proposeDifferences(this.context, this.version, entries);
    // Without a cursor, changes have gone unseen.
    const checkpoint = { ...known, cursor: changes.cursor, ...(!known.cursor && { sweepAt: 0, sweep: undefined }) };
    return { checkpoint, sawPublic: entries.some(({ status }) => status === PUBLIC) };
  }

  async *loadEverything(): AsyncGenerator<Proposal, QueryCheckpoint> {
    const { source, context, version } = this;
    const { plan, catalogue, intake } = context;
    const { load, history, isOutdated } = catalogue.state ?? {};
    const isAfresh = load?.version !== version || plan.options.full || plan.accepts === ANY_HOLD;
    const trust = isAfresh || isOutdated ? NO_TRUST : await this.trustInStored();
    const verdicts = new Verdicts(source, context, trust);
    const staging = stage(context, 'everything', resumeKeyOf(context, version));

    const progress = staging.progress?.kind === 'query' ? staging.progress : undefined;
    const sweepAt = plan.now() + SWEEP_EVERY_MS;
    const checkpoint: QueryCheckpoint = progress?.checkpoint ?? {
      kind: 'query',
      version,
      sweepAt,
      cursor: (await this.changesSince(undefined))?.cursor,
    };
    for (const priref of progress?.unreadable ?? []) intake.unreadable.add(priref);
    const lower = progress?.next ?? 1;
    for await (const { range, records } of lower > MAX_PRIREF ? [] : source.listIn({ lower, upper: MAX_PRIREF })) {
      const entries = await verdicts.of(records);
      staging.add(entries, { kind: 'query', checkpoint, next: range.upper + 1, unreadable: [...intake.unreadable] });
    }
    if (intake.unreadable.size > 0 && intake.unreadable.size === staging.size) {
      throw new SitemapperError(
        'unreachable',
        'The source has records but gives none of them.',
        'Check what its login may read.',
      );
    }

    // A record may have been withdrawn since it was listed, and must not be published even for a moment.
    const changes = checkpoint.cursor && (await this.changesSince(checkpoint.cursor));
    if (changes?.records) staging.add(await verdicts.of(changes.records));
    yield { staging, version, isWhole: !trust.presumesLoss };
    const concernedPictures = history?.needsReview || history?.hold?.causes.some(({ of }) => of === 'pictures');
    if (load && (isAfresh || (concernedPictures && this.hasImageRules))) catalogue.summaries.markStale();
    return changes?.records ? { ...checkpoint, cursor: changes.cursor } : checkpoint;
  }

  async *loadMiscounts(): AsyncGenerator<Proposal, void> {
    const { stored, state } = this.context.catalogue;
    yield* this.loadRanges(await findMiscounts(this.source, stored, state?.load.totals.inSource ?? 0));
  }

  /** A record may have been unreadable only for a while. Each refresh tries others, and stops after a few failures. */
  async *retryUnreadable(): AsyncGenerator<Proposal, void> {
    const { now, database } = this.context.plan;
    const all = this.context.catalogue.state?.load.skipped.unreadable ?? [];
    const at = (Math.floor(now() / 1000 / database.refreshSeconds) * UNREADABLE_RETRIES) % all.length;
    const readable: Range[] = [];
    let failures = 0;
    for (const priref of [...all.slice(at), ...all.slice(0, at)]) {
      const range = { lower: priref, upper: priref };
      for await (const { records } of this.source.listIn(range)) {
        if (records[0]?.isUnreadable) failures++;
        else readable.push(range);
      }
      if (failures >= UNREADABLE_RETRIES) break;
    }
    yield* this.loadRanges(readable);
  }

  /** Fetches public records again, and proposes those that are gone or no longer public. */
  async *recheck(numbers: number[], wanted: Wanted): AsyncGenerator<Proposal, void> {
    const { source, context, version } = this;
    const { stored } = context.catalogue;
    const listed = [...new Set(numbers)].filter((priref) => stored.row(priref)?.status === PUBLIC);
    const found = await pLimit(FETCHES_AT_ONCE).map(listed, async (priref) => {
      const record = await fetchSingly(source, priref, wanted);
      return { priref, entries: record?.isUnreadable ? undefined : context.intake.entriesOf(record ? [record] : []) };
    });
    // A record with a new parent depends on other records, so it is expired, to be judged with them.
    for (const entry of found.flatMap(({ entries = [] }) => entries)) {
      const hasMoved = entry.status === PUBLIC && (entry.parents ?? null) !== stored.row(entry.priref)?.parents;
      if (hasMoved) stored.expire(entry.priref);
    }
    const lost = found.filter(({ entries }) => entries && entries[0]?.status !== PUBLIC);
    if (lost.length === 0) return;
    const staging = stage(
      context,
      lost.map(({ priref }) => ({ lower: priref, upper: priref })),
    );
    staging.add(lost.flatMap(({ entries = [] }) => entries));
    yield { staging, version, isFromPages: true };
  }

  async *sweep(checkpoint: QueryCheckpoint): AsyncGenerator<Proposal, void> {
    const { source, context } = this;
    const { plan, catalogue } = context;
    const sweep = checkpoint.sweep ?? { startedAt: plan.now(), next: 1, suspects: [] };
    // A field that listings omit can change without a date too, so each sweep fetches a share of the records again.
    const shares = Math.ceil((catalogue.state?.load.totals.inSource ?? 0) / FETCHES_A_SWEEP);
    const turn = Math.floor(sweep.startedAt / SWEEP_EVERY_MS) % shares;
    const verdicts = new Verdicts(source, context, { refetches: (priref) => priref % shares === turn });
    try {
      await continueSweep(source, context, verdicts, sweep);
    } finally {
      catalogue.note({ checkpoint: { ...checkpoint, sweep } });
    }
    if (sweep.next <= MAX_PRIREF) return;
    yield* this.loadRanges(sweep.suspects, verdicts);
    // An image's permission can lie in a linked record, whose edits give ours no new date.
    if (this.hasImageRules || source.dates === 'none') catalogue.summaries.markStale();
    catalogue.note({ checkpoint: { ...checkpoint, sweep: undefined, sweepAt: sweep.startedAt + SWEEP_EVERY_MS } });
  }

  private get hasImageRules(): boolean {
    return imageFieldsOf(this.context.plan.layout.summary?.images).length > 1;
  }

  private async trustInStored(): Promise<Trust> {
    const { context, source, refetch } = this;
    const hold = context.catalogue.state?.history?.hold;
    if (!hold) return {};
    const mayPresume =
      source.mayOmitFields &&
      !context.plan.accepts &&
      hold.causes.some((cause) => cause.kind === 'loss' && isWitnessed(cause));
    const testimony = mayPresume ? await new Witnesses(context, refetch).ofPublicRecords() : undefined;
    return { ...trustDuring(hold, context.plan), presumesLoss: testimony?.kept === 0 && testimony.lost > 0 };
  }

  private async changesSince(cursor: Cursor | undefined): Promise<Changes | undefined> {
    const { source } = this;
    const { plan, remarks } = this.context;
    const now = plan.now();
    if (source.dates === 'none') return undefined;
    try {
      if (!cursor) return { cursor: await startCursor(source, now), records: [] };
      return await findChanges(source, cursor, { now, wasClockSetBack: wasClockSetBack(plan.database.timeZone, now) });
    } catch (error) {
      if (!hasCode(error, 'refused')) throw error;
      remarks.warnings.push(
        `Edits are seen only once a day while the source cannot be searched by modification. An old server may need <Source dates="yyyymmdd">. ${messageOf(error)}`,
      );
      return undefined;
    }
  }

  private async *loadRanges(ranges: Range[], verdicts = this.verdicts): AsyncGenerator<Proposal, void> {
    if (ranges.length === 0) return;
    const staging = stage(this.context, ranges);
    for (const range of ranges) {
      for await (const { records } of this.source.listIn(range)) staging.add(await verdicts.of(records));
    }
    yield { staging, version: this.version };
  }
}
