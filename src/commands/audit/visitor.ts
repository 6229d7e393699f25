import { agentKeptFrom, parseRobots, type RobotsRules } from '../../publish/robots/rules.js';
import {
  type Answered,
  describeFetched,
  type Fetched,
  Fetcher,
  type FetchLimits,
  isOk,
  leadsInside,
  redirectOf,
} from '../crawl/fetcher.js';
import type { Findings } from './findings.js';

// RFC 9309 lets a crawler stop reading here, and Google does.
const MAX_ROBOTS_BYTES = 500 * 1024;
const MAX_SITES = 20;
const MAX_FAILURES_IN_A_ROW = 10;
const LONGEST_CRAWL_DELAY_MS = 10_000;
const NOTHING = Buffer.alloc(0);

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

  /** A site that has none, or that we do not ask, gets empty rules. */
  async robotsOf(origin: string): Promise<RobotsRules> {
    const known = this.sites.get(origin);
    if (known) return known;
    if (this.sites.size >= MAX_SITES || leadsInside(this.start, origin)) return parseRobots(origin, NOTHING);
    const url = `${origin}/robots.txt`;
    const fetched = await this.fetcher.follow(url);
    if (isFailing(fetched)) this.findings.add('robots-unavailable', url, describeFetched(fetched));
    const rules = parseRobots(origin, isOk(fetched) ? fetched.body.subarray(0, MAX_ROBOTS_BYTES) : NOTHING);
    const { limits } = this.fetcher;
    limits.delayMs = Math.max(limits.delayMs, Math.min(LONGEST_CRAWL_DELAY_MS, (rules.getCrawlDelay('*') ?? 0) * 1000));
    this.sites.set(origin, rules);
    return rules;
  }

  /** Reports a URL that is forbidden. */
  isBlocked(url: string, robots: RobotsRules): boolean {
    const agent = agentKeptFrom(url, robots);
    if (agent) this.findings.add('blocked', url, `is forbidden for User-agent: ${agent}`);
    return agent !== undefined;
  }

  /** Reports an answer that is not a 200. */
  async read(url: string, { isFollowed = false } = {}): Promise<Answered | undefined> {
    const fetched = await (isFollowed ? this.fetcher.follow(url) : this.fetcher.get(url));
    this.failuresInARow = isFailing(fetched) ? this.failuresInARow + 1 : 0;
    if (this.hasGivenUp) this.findings.add('gave-up', url, `was failure ${MAX_FAILURES_IN_A_ROW} in a row`);
    const target = 'status' in fetched ? (redirectOf(fetched) ?? fetched.url) : url;
    if (target !== url) this.findings.add('redirected', url, `redirects to ${target}`);
    if (isOk(fetched)) return fetched;
    if ('failure' in fetched)
      this.findings.add(fetched.failure === 'unreachable' ? 'broken' : fetched.failure, url, fetched.reason);
    else if (target === url || isFollowed) this.findings.add('broken', url, describeFetched(fetched));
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

function isFailing(fetched: Fetched): boolean {
  return 'failure' in fetched || fetched.status >= 500 || fetched.status === 429;
}
