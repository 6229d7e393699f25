import { ownContent } from '../../axiell/fields.js';
import type { AdlibRecord } from '../../axiell/record.js';
import { imageFieldsOf } from '../../domain/images.js';
import type { Range } from '../../domain/ranges.js';
import type { Memory } from '../../platform/recall.js';
import type { WebApiSourceSettings } from '../../settings/source-settings.js';
import type { QuerySource, SummaryFields, Wanted } from '../source.js';
import { PAGE_SIZE, WebApi } from './api.js';
import { listRange } from './range-listing.js';

const MAX_CORRUPT_CHANGES = 50;
const PAGING_ATTEMPTS = 3;

/** Axiell's WebAPI, wwwopac.ashx. */
export class WebApiSource implements QuerySource {
  readonly kind = 'query';
  readonly mayOmitFields = true;
  readonly dates: QuerySource['dates'];
  private readonly api: WebApi;

  constructor(
    settings: WebApiSourceSettings,
    private readonly ruleFields: string[],
    { naming, images, lookup = [] }: SummaryFields,
    memory: Memory,
  ) {
    this.api = new WebApi(
      settings,
      { rules: ruleFields, summary: [...naming, ...imageFieldsOf(images)], lookup },
      memory,
    );
    this.dates = settings.access.searchesTimes ? 'seconds' : 'days';
  }

  async look(): ReturnType<QuerySource['look']> {
    return { version: '', notes: [] };
  }

  countIn(range: Range): Promise<number> {
    return this.api.count(this.api.inRange(range));
  }

  countSince(time: number): Promise<number> {
    return this.api.count(this.api.since(time));
  }

  listIn(range: Range, wanted?: Wanted): ReturnType<QuerySource['listIn']> {
    return listRange(this.api, range, wanted);
  }

  async listSince(time: number, atMost: number): ReturnType<QuerySource['listSince']> {
    for (let attempt = 1; ; attempt++) {
      const changes = await this.pageThrough(time, atMost);
      if (changes.records || changes.count > atMost || attempt === PAGING_ATTEMPTS) return changes;
    }
  }

  /** Paged by position, for want of a better way. It counts as whole only if every hit was met once. */
  private async pageThrough(time: number, atMost: number): ReturnType<QuerySource['listSince']> {
    const conditions = this.api.since(time);
    const records = new Map<number, AdlibRecord>();
    let limit = Math.min(PAGE_SIZE, atMost);
    let count: number | undefined;
    let position = 0;
    let corrupt = 0;
    while (count === undefined || position < count) {
      const page = await this.api.trySearch(conditions, { limit, startFrom: position + 1 }, { withLookup: true });
      const isFirst = count === undefined;
      count ??= page?.count ?? (await this.api.count(conditions));
      const hasShifted = page !== undefined && (page.count !== count || (page.records.length === 0 && count > 0));
      if (count > atMost || hasShifted || corrupt > MAX_CORRUPT_CHANGES) return { count };
      if (page) {
        for (const record of page.records) records.set(record.priref, record);
        position += page.records.length;
        if (!isFirst) limit = Math.min(PAGE_SIZE, limit * 2);
      } else if (limit > 1) {
        limit = Math.ceil(Math.min(limit, count - position) / 2);
      } else {
        // A corrupt record is skipped, since the failed answer does not give its number.
        position++;
        corrupt++;
      }
    }
    return records.size + corrupt === count
      ? { count, records: [...records.values()], metCorrupt: corrupt > 0 }
      : { count };
  }

  /** For a page there are no retries: a visitor is waiting. */
  async fetch(priref: number, wanted: Wanted): Promise<AdlibRecord | undefined> {
    if (wanted !== 'all') return this.fetchOne(priref, { wanted, withLookup: true });
    const full = await this.fetchOne(priref, { wanted, retries: 0 });
    if (!full || this.ruleFields.every((field) => ownContent(full.element, field).isFilled)) return full;
    // A site's detail fields need not include the rules', so those are asked for by name.
    const ruled = await this.fetchOne(priref, { retries: 0 });
    return (
      ruled && {
        ...full,
        element: { ...full.element, children: [...full.element.children, ...ruled.element.children] },
      }
    );
  }

  close(): Promise<void> {
    return this.api.http.close();
  }

  private async fetchOne(priref: number, options: Parameters<WebApi['search']>[2]): Promise<AdlibRecord | undefined> {
    const { count, records } = await this.api.search([`priref=${priref}`], { limit: 1 }, options);
    const record = records.find((found) => found.priref === priref);
    if (!record && count > 0) throw this.api.http.failure('finds a record but does not give it.', undefined, 'refused');
    return record;
  }
}
