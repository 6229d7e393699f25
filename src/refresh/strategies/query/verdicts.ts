import { ruleContent } from '../../../axiell/parents.js';
import { type AdlibRecord, unreadableRecord } from '../../../axiell/record.js';
import type { Entry, Kept } from '../../../catalogue/entry.js';
import type { Hold } from '../../../catalogue/history.js';
import { HELD, PUBLIC } from '../../../catalogue/schema.js';
import { hasExpired, type StoredRow } from '../../../catalogue/stored.js';
import { EVERY_NUMBER, inRanges } from '../../../domain/ranges.js';
import { type FieldContent, type Rule, withholdingRule } from '../../../domain/rules.js';
import { hasCode } from '../../../platform/errors.js';
import type { QuerySource, Wanted } from '../../../sources/source.js';
import { isWitnessed } from '../../gate/gate.js';
import { judgedFieldsOf, stampOf, wasFilled } from '../../judge.js';
import type { Criteria } from '../../plan.js';
import { FETCHES_AT_ONCE, type RefreshContext } from '../../strategy.js';

// Looking for a field through the whole listing costs about a request for this many records.
const RECORDS_A_REQUEST = 500;
const FREE_FETCHES = 20;

/** When to rely on a stored verdict, in place of fetching a record whose date has not changed. */
export interface Trust {
  refetches?(priref: number, row: StoredRow): boolean;
  /**
   * Every witness has lost its Require field, so a listed record without it is taken to have lost it too.
   * That can only hold records, and spares a failing source a request for each.
   */
  presumesLoss?: boolean;
}

export const NO_TRUST: Trust = { refetches: () => true };

/** During a hold, a record is fetched again if it is held, was stored since the hold began, or had the vanished field. */
export function trustDuring({ causes, since }: Hold, criteria: Criteria): Trust {
  const vanished = causes.flatMap((cause) => {
    if (cause.kind === 'release') return cause.of === 'records' ? (cause.guard.rule ?? []) : [];
    return cause.kind === 'loss' && isWitnessed(cause) ? criteria.database.publish.require : [];
  });
  return {
    refetches: (_, { status, reason, revision, filled_fields }) =>
      status === HELD ||
      reason === 'held back' ||
      revision >= since ||
      vanished.some(({ field }) => wasFilled(filled_fields, criteria, field)),
  };
}

/**
 * Judges listed records. A listing may leave out a field that the records have, so its silence counts only for a
 * field that it has been seen to show. Until then, each record that is new or changed is fetched on its own.
 */
export class Verdicts {
  private readonly unproven: Set<string>;
  /** The fields that a single fetch had and its listing lacked. */
  private readonly omitted = new Set<string>();
  private fetchesLeft: number;

  constructor(
    private readonly source: QuerySource,
    private readonly context: RefreshContext,
    private readonly trust: Trust,
  ) {
    this.unproven = new Set(source.mayOmitFields ? judgedFieldsOf(context.plan) : []);
    this.fetchesLeft = FREE_FETCHES + (context.catalogue.state?.load.totals.inSource ?? 0) / RECORDS_A_REQUEST;
  }

  async of(listed: AdlibRecord[]): Promise<(Entry | Kept)[]> {
    this.learnFrom(listed);
    const kept: Kept[] = [];
    const judged: AdlibRecord[] = [];
    const pending: AdlibRecord[] = [];
    for (const record of listed) {
      const way = this.isInDoubt(record) ? this.settleByStored(record) : 'listing';
      if (way === 'stored') kept.push({ priref: record.priref as number, status: 'kept' });
      else (way === 'listing' ? judged : pending).push(record);
    }
    while (pending.length > 0) {
      const few = pending.splice(0, FETCHES_AT_ONCE);
      if (this.fetchesLeft <= 0) await this.searchForProof();
      const fetched = await Promise.all(few.map((record) => (this.isInDoubt(record) ? this.fetch(record) : record)));
      this.context.intake.reportProgress();
      judged.push(...fetched.filter((record) => record !== undefined));
    }
    return [...kept, ...this.context.intake.entriesOf(judged)];
  }

  private isInDoubt(record: AdlibRecord): boolean {
    if (this.unproven.size === 0 || record.isUnreadable || record.isDeleted) return false;
    return (
      inRanges(this.context.plan.ranges, record.priref ?? 0) &&
      [...this.unproven].some((field) => !this.has(record, field))
    );
  }

  /** The fields in doubt are taken to be as the last fetch found them; the others are as the listing has them. */
  private settleByStored(record: AdlibRecord): 'listing' | 'stored' | 'fetch' {
    const priref = record.priref as number;
    const { plan, catalogue } = this.context;
    const { publish } = plan.database;
    const row = catalogue.stored.row(priref);
    const lacksRequired = publish.require.some(({ field }) => !this.has(record, field));
    if (this.trust.presumesLoss && row && row.status >= HELD && lacksRequired) return 'listing';
    if (!row?.stamp || row.stamp !== stampOf(record) || hasExpired(row, plan.today)) return 'fetch';
    if (this.trust.refetches?.(priref, row)) return 'fetch';
    const hidden = [...this.unproven].filter(
      (field) => !this.has(record, field) && wasFilled(row.filled_fields, plan, field),
    );
    if (hidden.length === 0) return 'listing';
    const shown = (rules: Rule[]): Rule[] => rules.filter(({ field }) => !hidden.includes(field));
    const shownRules = { require: shown(publish.require), exclude: shown(publish.exclude) };
    return row.status !== PUBLIC || !withholdingRule(shownRules, (field) => this.contentOf(record, field), plan.today)
      ? 'stored'
      : 'fetch';
  }

  /** A listing of one record proves nothing: the server may answer it with all fields, as it does a single fetch. */
  private learnFrom(listed: AdlibRecord[]): void {
    if (listed.length < 2) return;
    for (const field of this.unproven)
      if (listed.some((record) => this.has(record, field))) this.unproven.delete(field);
  }

  /** Lists the whole source in search of the unproven fields. Finding a rare one spares fetching each record singly. */
  private async searchForProof(): Promise<void> {
    this.fetchesLeft = Infinity;
    if (this.omitted.size > 0) return;
    for await (const { records } of this.source.listIn(EVERY_NUMBER)) {
      this.learnFrom(records);
      if (this.unproven.size === 0) return;
    }
  }

  private async fetch(listed: AdlibRecord): Promise<AdlibRecord | undefined> {
    this.fetchesLeft--;
    const record = await fetchSingly(this.source, listed.priref as number, 'rules');
    for (const field of this.unproven) {
      if (!record || !this.has(record, field) || this.has(listed, field) || this.omitted.has(field)) continue;
      this.omitted.add(field);
      this.context.remarks.warnings.push(omissionWarning(field));
    }
    return record;
  }

  private contentOf({ element }: AdlibRecord, field: string): FieldContent {
    return ruleContent(element, field, this.context.plan.database.publish);
  }

  private has(record: AdlibRecord, field: string): boolean {
    return this.contentOf(record, field).isFilled;
  }
}

/** For what a listing leaves out. A record that the source refuses is corrupt, and must not fail the others. */
export function fetchSingly(source: QuerySource, priref: number, wanted: Wanted): Promise<AdlibRecord | undefined> {
  return source.fetch(priref, wanted).catch((error: unknown) => {
    if (hasCode(error, 'refused')) return unreadableRecord(priref);
    throw error;
  });
}

export function omissionWarning(field: string): string {
  return `Listings leave out ${field}, so new and changed records are fetched one by one. To speed that up, add it to brieffields in adlibweb.xml.`;
}
