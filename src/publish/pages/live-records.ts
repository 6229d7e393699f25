import pLimit from 'p-limit';
import { reasonToWithhold } from '../../axiell/fields.js';
import { ruleContent } from '../../axiell/parents.js';
import type { AdlibRecord } from '../../axiell/record.js';
import type { Fetches } from '../../catalogue/fetches.js';
import type { Day } from '../../domain/calendar.js';
import { type ContentOf, type PublishRules, parentRuleOf } from '../../domain/rules.js';
import { MS_A_DAY, WRONG_CLOCK_MS } from '../../platform/clock.js';
import { messageOf, SitemapperError } from '../../platform/errors.js';
import { digestOf } from '../../platform/fingerprint.js';
import { waitAtMost } from '../../platform/timers.js';
import type { QuerySource } from '../../sources/source.js';

/** A record's content as far as a page's validators go. */
export interface Content {
  digest: number;
  changedAt: number;
}

const FETCHES_AT_ONCE = 3;
const MAX_WAITING = 100;
// For a visitor, from asking to having the record.
const PATIENCE_MS = 15_000;
// A page also changes when a linked record does, which the source does not date.
const FETCH_LIFE_MS = MS_A_DAY;

/** Fetches the records of pages from a WebAPI or SQL source, a few at a time. */
export class LiveRecords {
  private readonly limit = pLimit(FETCHES_AT_ONCE);
  private readonly fetching = new Map<number, { fetchedAt: number; record: Promise<AdlibRecord | undefined> }>();
  private source?: Promise<QuerySource>;

  constructor(
    private readonly context: {
      openSource(): Promise<QuerySource>;
      publish: PublishRules;
      /** The day by which the catalogue's verdicts go. */
      today(): Day;
      /** Whether the catalogue has these parents, and all above them, as public. */
      areOpen(parents: string): boolean;
      fetches: Fetches;
      /** Hears why the last fetch failed, or that it did not. */
      onOutcome(failure?: string): void;
      /** Hears of a listed record that the source no longer gives as a public one. */
      onDoubt(priref: number): void;
      now(): number;
    },
  ) {}

  /** The last fetch, if a 304 may rest on it. `changedAt` is when the catalogue last saw the record change. */
  known(priref: number, changedAt: number): Content | undefined {
    const last = this.context.fetches.last(priref);
    return last && last.fetchedAt >= changedAt && Math.abs(this.context.now() - last.fetchedAt) < FETCH_LIFE_MS
      ? last
      : undefined;
  }

  /** It fails if the source does, and if the source's search or the rules no longer make the record public. */
  async fetch(priref: number, changedAt: number): Promise<Content & { xml: string }> {
    const { fetches, now } = this.context;
    const { fetchedAt, record: arriving } = this.fetchOnce(priref, changedAt);
    const arrived = await waitAtMost(
      PATIENCE_MS,
      arriving.then((record) => ({ record })),
    );
    if (!arrived) throw notNow();
    const { record } = arrived;
    if (!record || !this.isPublic(record)) {
      fetches.forget(priref, now());
      // One record cannot show whether it was withdrawn or the source is at fault, so that is left to refresh.
      this.context.onDoubt(priref);
      throw notNow();
    }
    const digest = digestOf(record.xml);
    const last = fetches.last(priref);
    // A change that the catalogue has dated since the last fetch needs no date of its own.
    const isNews = last !== undefined && last.digest !== digest && last.fetchedAt >= changedAt;
    const isFromWrongClock = (last?.changedAt ?? 0) > now() + WRONG_CLOCK_MS;
    const content = { digest, changedAt: isNews || isFromWrongClock ? now() : (last?.changedAt ?? 0) };
    const isSaved = fetches.save(priref, { ...content, fetchedAt });
    return { xml: record.xml, digest, changedAt: isSaved ? content.changedAt : Infinity };
  }

  async close(): Promise<void> {
    await (await this.source)?.close();
    this.context.fetches.close();
  }

  private isPublic(record: AdlibRecord): boolean {
    const { publish, today, areOpen } = this.context;
    const contentOf: ContentOf = (field) => ruleContent(record.element, field, publish);
    if (reasonToWithhold(record, publish, today(), contentOf)) return false;
    const rule = parentRuleOf(publish);
    const parents = rule && contentOf(rule.field).values.join(' ');
    return !parents || areOpen(parents);
  }

  /** Requests that come together share one fetch, unless the record has changed since it began. */
  private fetchOnce(
    priref: number,
    changedAt: number,
  ): { fetchedAt: number; record: Promise<AdlibRecord | undefined> } {
    const running = this.fetching.get(priref);
    if (running && running.fetchedAt >= changedAt) return running;
    if (this.limit.pendingCount >= MAX_WAITING) throw notNow();
    const fetchedAt = this.context.now();
    const started = {
      fetchedAt,
      record: this.limit(() => this.ask(priref, fetchedAt)).finally(() => this.fetching.delete(priref)),
    };
    this.fetching.set(priref, started);
    return started;
  }

  private async ask(priref: number, wantedAt: number): Promise<AdlibRecord | undefined> {
    // Its visitor has already had a 503, so the source is spared the request.
    if (this.context.now() - wantedAt > PATIENCE_MS) throw notNow();
    try {
      this.source ??= this.context.openSource();
      const record = await (await this.source).fetch(priref, 'all');
      if (record?.isUnreadable) throw new Error(`Record ${priref} is corrupt in the source.`);
      this.context.onOutcome();
      return record;
    } catch (error) {
      this.context.onOutcome(`Pages cannot be fetched. ${messageOf(error)}`);
      throw notNow();
    }
  }
}

export function notNow(): SitemapperError {
  return new SitemapperError('unavailable', 'This record cannot be shown just now.', 'Please try again later.');
}
