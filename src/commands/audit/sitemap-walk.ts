import { MAX_SITEMAP_ENTRIES } from '../../domain/limits.js';
import { leadsInside } from '../crawl/fetcher.js';
import { type ReadSitemap, readSitemap } from '../crawl/sitemap-reader.js';
import { UrlMemory } from './url-memory.js';
import { judgeDocument, judgeEntry } from './validity.js';
import type { Visitor } from './visitor.js';

const CHECKED_FOR_304 = 2;

/** Reads indexes and URL sets, and judges all that they list without fetching a page. */
export class SitemapWalk {
  readonly counts = { indexes: 0, urlSets: 0, urls: 0 };
  readonly listed = new UrlMemory();
  private readonly visited = new Set<string>();

  constructor(private readonly visitor: Visitor) {}

  /** Gives the page URLs that a search engine would go on to fetch, a URL set at a time. */
  async *from(root: string): AsyncGenerator<string[]> {
    const sitemap = await this.open(root);
    if (!sitemap) return;
    if (sitemap.kind === 'urlset') return yield await this.pagesIn(sitemap, root, root);

    const children = new Set<string>();
    for (const child of (await this.usableIn(sitemap, root, root)).slice(0, MAX_SITEMAP_ENTRIES)) {
      if (this.visitor.hasGivenUp) return;
      if (child === root) this.visitor.findings.add('index-loop', root, 'lists itself');
      else if (children.has(child)) this.visitor.findings.add('duplicate', child, `is listed again in ${root}`);
      children.add(child);
      const inner = await this.open(child);
      if (inner?.kind === 'urlset') yield await this.pagesIn(inner, child, root);
      else if (inner) this.refuseNested(inner, child, root);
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
    if (counts[sitemap.kind === 'urlset' ? 'urlSets' : 'indexes']++ < CHECKED_FOR_304)
      await visitor.checkNotModified(answer);
    return sitemap;
  }

  /** It is not followed, which is also what ends every loop. */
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
      if (!isNew) this.visitor.findings.add('duplicate', page, `is listed again in ${url}`);
      return isNew;
    });
  }

  /** The entries that are proper URLs, in scope and not blocked. A site's robots.txt that names the root lifts the scope. */
  private async usableIn({ entries }: ReadSitemap, url: string, root: string): Promise<string[]> {
    const { visitor } = this;
    const { origin, href: folder } = new URL('.', url);
    const usable: string[] = [];
    for (const entry of entries) {
      const listed = judgeEntry(url, entry, visitor.findings);
      if (!listed) continue;
      const { href } = listed;
      const robots = await visitor.robotsOf(listed.origin);
      const isInScope =
        href.startsWith(folder) || robots.getSitemaps().some((named) => named === root || named === url);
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
