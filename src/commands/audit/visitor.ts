import { RobotsRules } from '../../publish/robots/rules.js';
import { cureFor, searchBanOn } from '../../publish/robots/warnings.js';
import {
  type Answered,
  describeFetched,
  Fetcher,
  type FetchLimits,
  isFailing,
  isOk,
  leadsInside,
  redirectOf,
} from '../crawl/fetcher.js';
import { readRobots } from '../crawl/robots-reader.js';
import type { Findings } from './findings.js';

const MAX_SITES = 20;
const MAX_FAILURES_IN_A_ROW = 10;
const LONGEST_CRAWL_DELAY_MS = 10_000;

/** The audit's one way to the network: it knows each site's robots.txt, and leaves a failing server alone. */
export class Visitor {
  readonly fetcher: Fetcher;
  private readonly sites = new Map<string, RobotsRules>();
  private failuresInARow = 0;

  constructor(
    private readonly start: string,
    limits: FetchLimits,
    readonly findings: Findings,
  ) {
    this.fetcher = new Fetcher({ ...limits });
  }

  get hasGivenUp(): boolean {
    return this.failuresInARow >= MAX_FAILURES_IN_A_ROW;
  }

  /** Empty rules for a site that has no robots.txt, is on our own network, or comes after `MAX_SITES` others. */
  async robotsOf(origin: string): Promise<RobotsRules> {
    const known = this.sites.get(origin);
    if (known) return known;
    if (this.sites.size >= MAX_SITES || leadsInside(this.start, origin)) return new RobotsRules();
    const url = `${origin}/robots.txt`;
    const { rules, fault } = readRobots(await this.fetcher.follow(url));
    if (fault) this.findings.add(fault.kind, url, fault.reason);
    const { limits } = this.fetcher;
    limits.delayMs = Math.max(limits.delayMs, Math.min(LONGEST_CRAWL_DELAY_MS, (rules.crawlDelay ?? 0) * 1000));
    this.sites.set(origin, rules);
    return rules;
  }

  /** Reports a URL that is forbidden. We stand in for Google and Bing, so one that is open to both can be fetched. */
  isBlocked(url: string, robots: RobotsRules): boolean {
    const ban = searchBanOn(url, robots);
    if (ban) this.findings.add('blocked', url, `is forbidden for User-agent: ${ban.agent}; ${cureFor(ban)}`);
    else if (robots.banOn(url, '*')) this.findings.add('blocked-for-others', url, 'is forbidden for User-agent: *');
    return ban !== undefined;
  }

  /** The same, for a URL whose site may be new to us. */
  async mayRead(url: string): Promise<boolean> {
    return !this.isBlocked(url, await this.robotsOf(new URL(url).origin));
  }

  /** Asks for a URL that nothing lists, and reports nothing of it. Undefined unless it is open and ends in a 200. */
  async probe(url: string): Promise<Answered | undefined> {
    const isOpen = async (next: string): Promise<boolean> =>
      !searchBanOn(next, await this.robotsOf(new URL(next).origin));
    const fetched = (await isOpen(url)) ? await this.fetcher.follow(url, isOpen) : undefined;
    return fetched && isOk(fetched) ? fetched : undefined;
  }

  /** Fetches a URL that is not blocked, and reports an answer that is not a 200. */
  async read(url: string, { isFollowed = false } = {}): Promise<Answered | undefined> {
    const fetched = await (isFollowed ? this.fetcher.follow(url, (next) => this.mayRead(next)) : this.fetcher.get(url));
    this.failuresInARow = isFailing(fetched) ? this.failuresInARow + 1 : 0;
    if (this.hasGivenUp) this.findings.add('gave-up', url, `was failure ${MAX_FAILURES_IN_A_ROW} in a row`);
    const target = 'status' in fetched ? (redirectOf(fetched) ?? fetched.url) : url;
    if (target !== url) this.findings.add('redirected', url, `redirects to ${target}`);
    if (isOk(fetched)) return fetched;
    if ('failure' in fetched)
      this.findings.add(fetched.failure === 'unreachable' ? 'broken' : fetched.failure, url, fetched.reason);
    else if (target === url || !redirectOf(fetched)) this.findings.add('broken', url, describeFetched(fetched));
    return undefined;
  }

  /** Asks again as a crawler that already has the answer. */
  async checkNotModified({ url, headers }: Answered): Promise<void> {
    const { etag, 'last-modified': lastModified } = headers;
    if (!etag && !lastModified) return this.findings.add('missing-304', url, 'has neither ETag nor Last-Modified');
    const again = await this.fetcher.get(
      url,
      etag ? { 'if-none-match': String(etag) } : { 'if-modified-since': String(lastModified) },
    );
    if (isOk(again)) this.findings.add('missing-304', url, `answers 200 to its own ${etag ? 'ETag' : 'Last-Modified'}`);
  }
}
