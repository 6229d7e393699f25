import { isUtf8 } from 'node:buffer';
import { MAX_IMAGES } from '../../domain/images.js';
import { MAX_SITEMAP_BYTES, MAX_SITEMAP_ENTRIES, MAX_URL_LENGTH, SITEMAP_NAMESPACE } from '../../domain/limits.js';
import { isHttpUrl } from '../../domain/links.js';
import { MS_A_DAY } from '../../platform/clock.js';
import { grouped } from '../../platform/wording.js';
import { leadsInside } from '../crawl/fetcher.js';
import { type ReadSitemap, readSitemap, type SitemapEntry } from '../crawl/sitemap-reader.js';
import type { Findings } from './findings.js';
import { UrlMemory } from './url-memory.js';
import type { Visitor } from './visitor.js';

const CHECKED_FOR_304 = 2;

/** Reads indexes and URL sets, and judges all that they list without fetching a page. */
export class SitemapWalk {
  readonly counts = { indexes: 0, urlSets: 0, urls: 0 };
  readonly listed = new UrlMemory();
  private readonly visited = new Set<string>();
  private readonly onlyInFeeds = new Set<string>();

  constructor(private readonly visitor: Visitor) {}

  /** Gives the page URLs that a search engine would go on to fetch, a URL set at a time. */
  async *from(root: string): AsyncGenerator<string[]> {
    const sitemap = await this.open(root);
    if (!sitemap) return;
    if (sitemap.kind !== 'sitemapindex') return yield await this.pagesIn(sitemap, root, root);

    const children = new Set<string>();
    for (const child of (await this.usableIn(sitemap, root, root)).slice(0, MAX_SITEMAP_ENTRIES)) {
      if (this.visitor.hasGivenUp) return;
      if (child === root) this.visitor.findings.add('index-loop', root, 'lists itself');
      else if (children.has(child)) this.visitor.findings.add('duplicate', child, `is listed again in ${root}`);
      children.add(child);
      const inner = await this.open(child);
      if (inner?.kind === 'sitemapindex') this.refuseNested(inner, child, root);
      else if (inner) yield await this.pagesIn(inner, child, root);
    }
  }

  /** Undefined if it cannot be used, or has been read. */
  private async open(url: string): Promise<ReadSitemap | undefined> {
    const { visitor, counts } = this;
    if (this.visited.has(url)) return undefined;
    this.visited.add(url);
    const answer = await visitor.read(url, { isFollowed: true });
    if (!answer) return undefined;
    const sitemap = readSitemap(answer.body);
    if ('fault' in sitemap) return void visitor.findings.add('invalid-xml', url, `is no sitemap: ${sitemap.fault}`);
    judgeDocument(url, answer.body, sitemap, visitor.findings);
    if (counts[sitemap.kind === 'sitemapindex' ? 'indexes' : 'urlSets']++ < CHECKED_FOR_304)
      await visitor.checkNotModified(answer);
    return sitemap;
  }

  /** An index inside an index is reported and not followed, so no loop of indexes can trap the walk. */
  private refuseNested({ entries }: ReadSitemap, url: string, root: string): void {
    const { findings } = this.visitor;
    if (entries.some(({ loc }) => loc === root || loc === url))
      findings.add('index-loop', url, `is listed by ${root}, and leads back`);
    else findings.add('nested-index', url, `is listed by ${root}`);
  }

  private async pagesIn(sitemap: ReadSitemap, url: string, root: string): Promise<string[]> {
    this.counts.urls += sitemap.entries.length;
    return (await this.usableIn(sitemap, url, root)).filter((page) => {
      const isNew = this.listed.add(page);
      // A feed is there to repeat the newest pages of a site's other sitemaps.
      if (sitemap.kind === 'feed') {
        if (isNew) this.onlyInFeeds.add(page);
      } else if (!isNew && !this.onlyInFeeds.delete(page)) {
        this.visitor.findings.add('duplicate', page, `is listed again in ${url}`);
      }
      return isNew;
    });
  }

  /**
   * The entries that are proper URLs, in scope and not blocked. A URL on another site counts only if that site's
   * robots.txt names the sitemap or its index.
   */
  private async usableIn({ entries }: ReadSitemap, url: string, root: string): Promise<string[]> {
    const { visitor } = this;
    const { origin, href: folder } = new URL('.', url);
    const usable: string[] = [];
    for (const entry of entries) {
      const listed = judgeEntry(url, entry, visitor.findings);
      if (!listed) continue;
      const { href } = listed;
      const robots = await visitor.robotsOf(listed.origin);
      const isInScope = href.startsWith(folder) || robots.sitemaps.some((named) => named === root || named === url);
      if (!isInScope && listed.origin !== origin) {
        const why = leadsInside(url, href) ? 'is not a public address' : `is not on ${origin}`;
        visitor.findings.add('scope', href, why);
        continue;
      }
      if (!isInScope) visitor.findings.add('scope-folder', href, `is not under ${folder}`);
      if (!visitor.isBlocked(href, robots)) usable.push(href);
    }
    return usable;
  }
}

// The W3C's forms, which the protocol names. Its schema takes only a whole day, or a time with seconds.
const W3C_DATE = /^\d{4}(-\d\d(-\d\d(T([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?)?)?$/;
const SCHEMA_DATE = /^\d{4}-\d\d-\d\d($|T\d\d:\d\d:)/;
// For a date without a zone, and a clock that is a little ahead.
const FUTURE_MS = MS_A_DAY;

/** What the protocol asks of a document as a whole. */
function judgeDocument(
  url: string,
  bytes: Buffer,
  { kind, namespace, entries }: ReadSitemap,
  findings: Findings,
): void {
  if (!isUtf8(bytes)) findings.add('invalid-xml', url, 'is not in UTF-8');
  // A feed has a namespace of its own, and is empty when there is no news.
  if (kind !== 'feed' && namespace !== SITEMAP_NAMESPACE)
    findings.add('invalid-xml', url, namespace ? `has the namespace ${namespace}` : 'has no namespace');
  if (kind !== 'feed' && entries.length === 0) findings.add('invalid-xml', url, 'has no entries');
  if (entries.length > MAX_SITEMAP_ENTRIES) findings.add('limit', url, `has ${grouped(entries.length)} entries`);
  if (bytes.length > MAX_SITEMAP_BYTES) findings.add('limit', url, `has ${grouped(bytes.length)} bytes`);
}

/** Returns the entry's URL, if it has one that can be used. */
function judgeEntry(sitemap: string, { loc, lastmod, images }: SitemapEntry, findings: Findings): URL | undefined {
  if (!loc) return void findings.add('invalid-xml', sitemap, 'has an entry without <loc>');
  if (loc.length > MAX_URL_LENGTH) findings.add('limit', loc, `has ${grouped(loc.length)} characters`);
  if (images > MAX_IMAGES) findings.add('limit', loc, `has ${grouped(images)} images`);
  if (lastmod !== undefined && !isGoodDate(lastmod)) findings.add('bad-date', loc, `has the lastmod "${lastmod}"`);
  else if (lastmod && !SCHEMA_DATE.test(lastmod)) findings.add('short-date', loc, `has the lastmod "${lastmod}"`);
  if (!isHttpUrl(loc)) return void findings.add('bad-url', loc, `in ${sitemap} is not an absolute URL`);
  if (/[^!-~]|[<>"]/.test(loc)) findings.add('bad-url', loc, 'has characters that are not percent-encoded');
  return new URL(loc);
}

function isGoodDate(lastmod: string): boolean {
  const day = W3C_DATE.test(lastmod) ? lastmod.split('T')[0] : undefined;
  const time = Date.parse(lastmod);
  // Date.parse rolls 30 February over into March.
  return (
    day !== undefined && time >= 0 && time <= Date.now() + FUTURE_MS && new Date(day).toISOString().startsWith(day)
  );
}
