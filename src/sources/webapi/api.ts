import type { AdlibRecord } from '../../axiell/record.js';
import { parseXmlResponse } from '../../axiell/xml-records.js';
import { HALF_A_DAY_MS } from '../../domain/dates.js';
import { MAX_PRIREF } from '../../domain/limits.js';
import type { Range } from '../../domain/ranges.js';
import { FormatError, hasCode } from '../../platform/errors.js';
import { type Memory, recall } from '../../platform/recall.js';
import type { WebApiSourceSettings } from '../../settings/source-settings.js';
import { HttpClient } from '../http/client.js';
import type { Wanted } from '../source.js';

export interface Hits {
  count: number;
  /** Each with its number, and none twice. */
  records: (AdlibRecord & { priref: number })[];
}

interface Paging {
  limit: number;
  startFrom?: number;
}

interface SearchOptions {
  wanted?: Wanted;
  retries?: number;
  /** A listing of the rules' fields then has the lookup fields too, if the server gives them. */
  withLookup?: boolean;
}

export const PAGE_SIZE = 1000;
// After this many searches in a row that worked only without the lookup fields, those are left out for a while.
const MAX_LOOKUP_FAILURES = 3;
const LOOKUP_PAUSE_MS = HALF_A_DAY_MS;

/** Searches of one wwwopac.ashx database, each within the site's own `search`. */
export class WebApi {
  readonly http: HttpClient;
  private readonly lookup: { hasWorked: boolean; failures: number; failedAt: number };

  constructor(
    private readonly settings: WebApiSourceSettings,
    private readonly fields: Record<Exclude<Wanted, 'all'> | 'lookup', string[]>,
    memory: Memory,
  ) {
    this.http = new HttpClient(settings.url, settings.access, 'adlibXML', memory);
    this.lookup = recall(memory, 'lookup fields', { hasWorked: false, failures: 0, failedAt: 0 });
  }

  inRange({ lower, upper }: Range): string[] {
    if (lower === upper) return [`priref=${lower}`];
    return [...(lower > 1 ? [`priref>=${lower}`] : []), ...(upper < MAX_PRIREF ? [`priref<${upper + 1}`] : [])];
  }

  /** Never joined with a range of numbers: on old servers the two together can time out. */
  since(time: number): string[] {
    const [day = '', clock = ''] = new Date(time * 1000).toISOString().split('T');
    // Old servers take a day, and take it without quotes.
    const value = this.settings.access.searchesTimes ? `'${day} ${clock.slice(0, 8)}'` : day.replaceAll('-', '');
    return [`modification>=${value}`];
  }

  /** An error inside a 200, or XML that a corrupt record broke, is thrown as `refused`. */
  async search(conditions: string[], paging: Paging, options: SearchOptions = {}): Promise<Hits> {
    const { wanted = 'rules', retries, withLookup } = options;
    const fields = wanted === 'all' ? undefined : this.fields[wanted];
    const ask = (more: string[] = []): Promise<Hits> => this.ask(conditions, paging, fields?.concat(more), retries);
    const { lookup } = this;
    const isPaused = lookup.failures >= MAX_LOOKUP_FAILURES && Date.now() - lookup.failedAt < LOOKUP_PAUSE_MS;
    if (!withLookup || wanted !== 'rules' || isPaused) return ask();
    try {
      const hits = await ask(this.fields.lookup);
      if (hits.records.length > 0) Object.assign(lookup, { hasWorked: true, failures: 0 });
      return hits;
    } catch (error) {
      // A server that lacks a field may say so with any error.
      if (lookup.hasWorked && !hasCode(error, 'refused')) throw error;
      const hits = await ask();
      Object.assign(lookup, { failures: lookup.failures + 1, failedAt: Date.now() });
      return hits;
    }
  }

  /** Undefined if a record in this answer is corrupt, which is what a refusal means while other searches work. */
  async trySearch(conditions: string[], paging: Paging, options: SearchOptions = {}): Promise<Hits | undefined> {
    try {
      return await this.search(conditions, paging, options);
    } catch (error) {
      if (!hasCode(error, 'refused')) throw error;
      // A search of the same kind that can find no record. If that fails too, the fault is the server's and is thrown.
      const isRange = conditions.some((condition) => /^priref[<>]/.test(condition));
      await this.search(isRange ? ['priref>=1', 'priref<1'] : ['priref=0'], { limit: 1 }, { wanted: options.wanted });
      return undefined;
    }
  }

  async count(conditions: string[]): Promise<number> {
    // A limit of -1 gives no record that could be corrupt, but Axiell does not document it.
    return ((await this.trySearch(conditions, { limit: 1 })) ?? (await this.search(conditions, { limit: -1 }))).count;
  }

  /** Without `fields`, the records come whole. */
  private async ask(
    conditions: string[],
    { limit, startFrom = 1 }: Paging,
    fields?: string[],
    retries?: number,
  ): Promise<Hits> {
    const { database, search } = this.settings;
    const own = search === undefined ? [] : [/\bor\b/i.test(search) ? `(${search})` : search];
    const parameters = {
      database,
      search: [...own, ...conditions].join(' and ') || 'all',
      xmltype: 'grouped',
      // The dates are attributes of every record. Asking for more, linked fields above all, is slow.
      ...(fields && { fields: [...new Set(['priref', ...fields])].join(',') }),
      startfrom: String(startFrom),
      limit: String(limit),
    };
    const { records, hits } = this.parse(await this.http.getXml(parameters, retries));
    if (hits === undefined)
      throw this.http.failure('did not say how many records it found.', 'Use a database alias that has no styleSheet.');
    const numbered = records.filter((record): record is Hits['records'][number] => record.priref !== undefined);
    if (numbered.length === 0 && records.length > 1)
      throw this.http.failure('gave records without record numbers.', 'Let this alias show the priref field.');
    return { count: hits, records: [...new Map(numbered.map((record) => [record.priref, record])).values()] };
  }

  private parse(xml: string): ReturnType<typeof parseXmlResponse> {
    try {
      return parseXmlResponse(xml);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      throw this.http.failure(
        `gave an answer that cannot be used: ${error.message}.`,
        'If it goes on, check database and search in <Source>.',
        'refused',
      );
    }
  }
}
