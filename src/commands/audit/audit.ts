import { UNLIKELY_PRIREF } from '../../domain/limits.js';
import { isHttpUrl } from '../../domain/links.js';
import { type FetchLimits, isOk, leadsInside } from '../crawl/fetcher.js';
import { directivesOf } from '../crawl/page-directives.js';
import { type Finding, Findings } from './findings.js';
import { SitemapWalk } from './sitemap-walk.js';
import { Sample, type UrlMemory } from './url-memory.js';
import { Visitor } from './visitor.js';

interface AuditOptions extends FetchLimits {
  /** How many pages to fetch. */
  sample: number | 'all';
  onProgress(counts: AuditCounts): void;
}

export type AuditCounts = SitemapWalk['counts'] & { pages: number; requests: number };

interface AuditReport {
  url: string;
  sitemaps: string[];
  counts: AuditCounts;
  findings: Finding[];
}

const SITEMAP_PATH = /\.(xml|gz)$|\/sitemapper(\.ashx)?\/.|sitemap\/?$/i;

/** Crawls a site as a search engine would. `url` is the site, its robots.txt, or a sitemap. */
export async function auditSite(
  url: string,
  { sample: size, onProgress, ...limits }: AuditOptions,
): Promise<AuditReport> {
  const findings = new Findings();
  const visitor = new Visitor(url, limits, findings);
  const walk = new SitemapWalk(visitor);
  const pages = new PageCheck(visitor);
  const sample = new Sample(size === 'all' ? 0 : size);
  const counts = (): AuditCounts => ({ ...walk.counts, pages: pages.count, requests: visitor.fetcher.requests });

  async function check(urls: string[]): Promise<void> {
    for (const page of urls) {
      if (visitor.hasGivenUp) return;
      await pages.check(page);
      onProgress(counts());
    }
  }

  try {
    const sitemaps = await findSitemaps(url, visitor);
    for (const root of sitemaps) {
      if (visitor.hasGivenUp) break;
      for await (const urls of walk.from(root)) {
        onProgress(counts());
        if (size === 'all') await check(urls);
        else for (const page of urls) sample.offer(page);
      }
    }
    await check(sample.urls);
    if (!visitor.hasGivenUp) await pages.probeMissing(walk.listed);
    return { url, sitemaps, counts: counts(), findings: findings.all };
  } finally {
    await visitor.fetcher.close();
  }
}

async function findSitemaps(url: string, visitor: Visitor): Promise<string[]> {
  const { origin, pathname, search } = new URL(url);
  const robots = await visitor.robotsOf(origin);
  const isSite = pathname === '/' || pathname === '/robots.txt';
  if ((!isSite || search) && (SITEMAP_PATH.test(pathname) || !(await isWebPage(url, visitor)))) {
    visitor.isBlocked(url, robots);
    return [url];
  }

  const roots: string[] = [];
  for (const named of new Set(robots.getSitemaps())) {
    if (!isHttpUrl(named)) visitor.findings.add('bad-url', named, 'in robots.txt is not an absolute URL');
    else if (leadsInside(url, named)) visitor.findings.add('scope', named, 'in robots.txt is not a public address');
    else if (!visitor.isBlocked(named, await visitor.robotsOf(new URL(named).origin))) roots.push(named);
  }
  if (robots.getSitemaps().length > 0) return roots;

  const usual = new URL('sitemap.xml', isSite ? origin : `${origin}${pathname.replace(/\/?$/, '/')}`).href;
  if (isOk(await visitor.fetcher.follow(usual))) return [usual];
  visitor.findings.add('no-sitemap', `${origin}/robots.txt`, `names none, and there is none at ${usual}`);
  return [];
}

/** A service under a path has its front page there. */
async function isWebPage(url: string, { fetcher }: Visitor): Promise<boolean> {
  const page = await fetcher.follow(url);
  return isOk(page) && /<html|<!doctype html/i.test(String(page.body.subarray(0, 1000)));
}

const CHECKED_FOR_304 = 3;
const PROBED_SHAPES = 5;
const UNLIKELY = String(UNLIKELY_PRIREF);

/** Fetches listed pages and judges them. */
class PageCheck {
  count = 0;
  /** For each shape of URL that works, one that should not. */
  private readonly probes = new Set<string>();

  constructor(private readonly visitor: Visitor) {}

  async check(url: string): Promise<void> {
    const { visitor, probes } = this;
    this.count++;
    const page = await visitor.read(url);
    if (!page) return;
    const { isNoindex, foreignCanonical } = directivesOf(page);
    if (isNoindex) visitor.findings.add('noindex', url, 'asks not to be indexed');
    if (foreignCanonical) visitor.findings.add('foreign-canonical', url, `names ${foreignCanonical}`);
    if (this.count <= CHECKED_FOR_304) await visitor.checkNotModified(page);
    if (probes.size < PROBED_SHAPES) probes.add(missingTwinOf(url));
  }

  /** Asks for pages that cannot exist. One that answers 200 with `noindex` does no harm. */
  async probeMissing(listed: UrlMemory): Promise<void> {
    const { visitor } = this;
    for (const url of this.probes) {
      const robots = await visitor.robotsOf(new URL(url).origin);
      if (listed.has(url) || robots.isDisallowed(url, '*')) continue;
      const page = await visitor.fetcher.follow(url);
      if (isOk(page) && !directivesOf(page).isNoindex)
        visitor.findings.add(
          'soft-404',
          url,
          `should not exist, and ${page.url === url ? 'answers 200' : `leads to ${page.url}`}`,
        );
    }
  }
}

/** The same URL with a record number that nobody has, or else with another last part. */
function missingTwinOf(url: string): string {
  const { origin, pathname, search } = new URL(url);
  const rest = pathname + search;
  const numbered = rest.replace(/(?<=(?:priref|\bid)=)\d+/i, UNLIKELY);
  const twin = numbered === rest ? rest.replace(/(?<=[/=])\d+(?=\/?$|[/?&.][^\d]*$)/, UNLIKELY) : numbered;
  return twin === rest ? new URL(`no-such-page-${UNLIKELY}`, url).href : origin + twin;
}
