import type { XmlElement } from '../../axiell/record.js';
import { childNamed } from '../../axiell/xml-tree.js';
import { hasCode, SitemapperError } from '../../platform/errors.js';
import { digestOf } from '../../platform/fingerprint.js';
import type { HttpClient } from '../http/client.js';
import type { Bookmark, HarvestPage } from '../source.js';
import { Numbering } from './numbering.js';
import { type OaiResponse, parseResponse } from './response.js';

type Question = Record<string, string>;

/** One pass through a `ListRecords` list, from its start or from a bookmark. */
export class RecordList {
  private readonly numbering: Numbering;
  private readonly seenPages = new Set<number>();
  private token?: string;
  private received: number;
  private announced?: number;
  /** Some servers give one token throughout and keep the place themselves. Asked again, they skip a page. */
  private hasTokenForEachPage: boolean;

  constructor(
    private readonly http: HttpClient,
    private readonly question: Question,
    /** Is told what stands before the number in an identifier. */
    private readonly seeStem: (stem: string | undefined) => void,
    private readonly resumedAt?: Bookmark,
  ) {
    this.numbering = new Numbering(http);
    this.token = resumedAt?.token;
    this.received = resumedAt?.received ?? 0;
    this.announced = resumedAt?.announced;
    this.hasTokenForEachPage = resumedAt !== undefined;
    if (resumedAt) this.numbering.stems.add(resumedAt.stem);
  }

  /** Returns the reason if it loses its place, so that the list has to be begun again. */
  async *pages(): AsyncGenerator<HarvestPage, SitemapperError | undefined> {
    do {
      const page = await this.nextPage();
      if (page instanceof SitemapperError) return page;
      const [stem] = this.numbering.stems;
      this.seeStem(stem);
      yield page;
    } while (this.token !== undefined);
    return undefined;
  }

  private async nextPage(): Promise<HarvestPage | SitemapperError> {
    const { http, token, resumedAt, numbering } = this;
    const isResuming = resumedAt !== undefined && this.seenPages.size === 0;
    const question = { verb: 'ListRecords', ...(token ? { resumptionToken: token } : this.question) };
    const answer = await http.getDocument(question, parseResponse).catch((error: unknown) => {
      // Not every server answers an old token as it should, and it must not be tried for ever.
      if (isResuming && hasCode(error, 'unreachable')) return error as SitemapperError;
      throw error;
    });
    if (answer instanceof SitemapperError) return answer;

    const response = answer.document;
    const list = childNamed(response, 'ListRecords');
    const error = childNamed(response, 'error');
    const elements = list?.children.filter(({ name }) => name === 'record') ?? [];
    const resumption = childNamed(list, 'resumptionToken');
    const next = resumption?.text.trim() || undefined;
    const announced = Number(resumption?.attributes.completeListSize) || this.announced;
    if (token && next && next !== token) this.hasTokenForEachPage = true;

    // An answer that never arrived may have used the token up.
    const mayBeUsedUp = token !== undefined && (isResuming || answer.wasRepeated);
    if (token && error?.attributes.code === 'badResumptionToken') return this.refusal(error);
    if (mayBeUsedUp && (elements.length === 0 || !this.hasTokenForEachPage))
      return http.failure('loses its place in the list when a page is asked for again.');
    // Which records have left meanwhile is not known, and those that moved up would be skipped.
    if (isResuming && (announced ?? 0) < (this.announced ?? 0)) return http.failure('has fewer records than before.');
    if (!list && error?.attributes.code !== 'noRecordsMatch') throw this.refusal(error);

    if (list) this.refuseLoop(elements);
    const records = elements.map((element) => numbering.convert(element));
    // The numbers from before the bookmark are not known, so one that came twice would go unnoticed.
    if (resumedAt && numbering.stems.size > 1) return http.failure('has identifiers of several kinds.');
    numbering.refuseIfMostlyUnnumbered(next === undefined && !resumedAt && !('from' in this.question));
    this.token = next;
    this.received += records.length;
    this.announced = announced;

    // It may be a true end, where the list has shrunk; or the server broke off, closed its tags and added its error.
    const isOddEnd = token !== undefined && (!list || (!resumption && response.hasTrailer === true));
    return {
      records,
      answeredAt: timeOf(response),
      isFirst: token === undefined,
      isLast: next === undefined,
      isShort: next === undefined && this.received < (announced ?? (isOddEnd ? Infinity : 0)),
      bookmark: this.bookmark,
    };
  }

  private get bookmark(): Bookmark | undefined {
    const { token, received, announced, numbering } = this;
    const [stem, otherStem] = numbering.stems;
    if (token === undefined || !this.hasTokenForEachPage) return undefined;
    // A bookmark keeps nothing of the identifiers but one stem, so there must be no doubt about them.
    if (stem === undefined || otherStem !== undefined || numbering.isMostlyUnnumbered) return undefined;
    return { token, received, announced, stem };
  }

  /** A token may stay the same while its pages differ, so it is the page that shows a loop. */
  private refuseLoop(records: XmlElement[]): void {
    const page = digestOf(records.map((record) => childNamed(record, 'header')?.text).join() || `after ${this.token}`);
    if (this.seenPages.has(page))
      throw this.http.failure(
        'keeps giving the same page, so its list has no end.',
        'Ask its provider to mend the resumption tokens, or use an export.',
      );
    this.seenPages.add(page);
  }

  private refusal(error: XmlElement | undefined): SitemapperError {
    const reason = error ? `${error.attributes.code}: ${error.text.trim().slice(0, 200)}` : 'no list of records';
    return this.http.failure(`answered with ${reason}.`, 'If it goes on, check set and prefix in <Source>.');
  }
}

function timeOf(response: OaiResponse): number {
  return Math.floor((Date.parse(childNamed(response, 'responseDate')?.text.trim() ?? '') || Date.now()) / 1000);
}
