import pLimit from 'p-limit';
import { hasFieldAnywhere } from '../../../axiell/image-fields.js';
import type { AdlibRecord } from '../../../axiell/record.js';
import type { Kept, Summary } from '../../../catalogue/entry.js';
import type { SummaryPlan } from '../../../catalogue/state.js';
import { imageFieldsOf } from '../../../domain/images.js';
import { type Memory, recall } from '../../../platform/recall.js';
import { counted } from '../../../platform/wording.js';
import type { QuerySource } from '../../../sources/source.js';
import { FETCHES_AT_ONCE, type Proposal, type RefreshContext, stage } from '../../strategy.js';
import { fetchSingly, omissionWarning } from './verdicts.js';

const BATCH = 500;
// A range is listed if at least one in this many of its records is wanted.
const WORTH_LISTING = 10;
const PROBES_A_BATCH = 2;
// Each commit dates the URL sets that it changes, so they are not made too often.
const COMMIT_EVERY_MS = 10_000;
const NOTHING: Summary = { title: '', images: [], filledFields: 0 };

/**
 * Fetches the titles and images of a live source's public records. They are slow to list, so this comes after the
 * sitemaps can be served, and goes on in the next refresh when its time is up.
 */
export class Summariser {
  /** The fields that a listing has been seen to show, and to leave out. */
  private readonly shown: Set<string>;
  private readonly omitted: Set<string>;

  constructor(
    private readonly source: QuerySource,
    memory: Memory,
  ) {
    this.shown = recall(memory, 'shown fields', new Set());
    this.omitted = recall(memory, 'omitted fields', new Set());
  }

  async *proposals(context: RefreshContext, version: string): AsyncGenerator<Proposal, void> {
    const { catalogue, intake, remarks } = context;
    const { layout, options, today } = context.plan;
    const plan = layout.summary;
    if (!plan) return;
    catalogue.summaries.markExpiredStale(today);
    const deadline = performance.now() + (options.sweepMilliseconds ?? Infinity);
    let unreadable = 0;
    let numbers = catalogue.summaries.staleFrom(1, BATCH);
    while (numbers.length > 0) {
      const staging = stage(context, 'staged');
      const commitAt = Math.min(deadline, performance.now() + COMMIT_EVERY_MS);
      do {
        const summaries = await this.summarise(numbers, plan, context);
        intake.reportProgress();
        // Corrupt records have a warning of their own.
        const known = new Set([...intake.unreadable, ...summaries.map(({ priref }) => priref)]);
        unreadable += numbers.filter((priref) => !known.has(priref)).length;
        staging.add(summaries);
        numbers = catalogue.summaries.staleFrom(Math.max(...numbers) + 1, BATCH);
      } while (numbers.length > 0 && performance.now() < commitAt);
      if (staging.size > 0) yield { staging, version };
      if (performance.now() >= deadline) break;
    }
    if (unreadable > 0)
      remarks.warnings.push(
        `The title and images of ${counted(unreadable, 'record')} could not be read. They stay as they were, and will be asked for again.`,
      );
  }

  /** A record that the source does not give is left out, and so stays stale. */
  private async summarise(numbers: number[], plan: SummaryPlan, context: RefreshContext): Promise<Kept[]> {
    if (!plan.naming && !plan.images) return numbers.map((priref) => ({ priref, status: 'kept', summary: NOTHING }));
    const records = await this.read(numbers, plan, context);
    return numbers.flatMap((priref) => {
      const record = records.get(priref);
      return record && !record.isUnreadable ? context.intake.judge.summaryOf(record, priref) : [];
    });
  }

  private async read(
    numbers: number[],
    plan: SummaryPlan,
    { catalogue, intake, remarks }: RefreshContext,
  ): Promise<Map<number, AdlibRecord | undefined>> {
    const records = new Map<number, AdlibRecord | undefined>();
    const fetchAll = (prirefs: number[]): Promise<unknown> =>
      pLimit(FETCHES_AT_ONCE).map(prirefs, async (priref) => {
        records.set(priref, await fetchSingly(this.source, priref, 'summary'));
        intake.reportProgress();
      });
    const range = { lower: Math.min(...numbers), upper: Math.max(...numbers) };
    if (numbers.length === 1 || catalogue.stored.countIn(range) > numbers.length * WORTH_LISTING) {
      await fetchAll(numbers);
      return records;
    }

    const checkedFields = [...(plan.naming?.fields.slice(0, 1) ?? []), ...imageFieldsOf(plan.images)];
    const has = (priref: number, field: string): boolean => {
      const record = records.get(priref);
      return record !== undefined && hasFieldAnywhere(record.element, field);
    };
    for await (const part of this.source.listIn(range, 'summary')) {
      for (const record of part.records) records.set(record.priref as number, record);
      // A listing of one record proves nothing: the server may answer it with all fields, as it does a single fetch.
      for (const field of part.records.length > 1 ? checkedFields : [])
        if (part.records.some(({ element }) => hasFieldAnywhere(element, field))) this.shown.add(field);
    }
    const unproven = this.source.mayOmitFields ? checkedFields.filter((field) => !this.shown.has(field)) : [];
    if (unproven.length === 0) return records;

    const probes = numbers.filter((priref) => !unproven.some((field) => has(priref, field))).slice(0, PROBES_A_BATCH);
    await fetchAll(probes);
    for (const field of unproven) if (probes.some((priref) => has(priref, field))) this.omitted.add(field);
    const omitted = unproven.filter((field) => this.omitted.has(field));
    remarks.warnings.push(...omitted.map(omissionWarning));
    // A listing may leave out the field of a rule on pictures, so a record with a picture is then fetched on its own.
    const { images } = plan;
    const ruleIsUnproven = unproven.some((field) => imageFieldsOf(images).slice(1).includes(field));
    const isInDoubt = (priref: number): boolean =>
      omitted.length > 0 || (images !== undefined && ruleIsUnproven && has(priref, images.field));
    await fetchAll(numbers.filter((priref) => !probes.includes(priref) && isInDoubt(priref)));
    return records;
  }
}
