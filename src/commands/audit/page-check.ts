import { UNLIKELY_PRIREF } from '../../domain/limits.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { folded } from '../../platform/wording.js';
import { directivesOf } from '../crawl/page-directives.js';
import type { UrlMemory } from './url-memory.js';
import type { Visitor } from './visitor.js';

const CHECKED_FOR_304 = 3;
const PROBED_SHAPES = 5;
const REMEMBERED_TITLES = 200_000;
const UNLIKELY = String(UNLIKELY_PRIREF);

/** Fetches listed pages and judges them. */
export class PageCheck {
  count = 0;
  /** URLs like the listed ones, but of records that cannot exist, to find soft 404s. */
  private readonly probes = new Set<string>();
  private readonly firstPageByTitle = new Map<string, string>();

  constructor(private readonly visitor: Visitor) {}

  async check(url: string): Promise<void> {
    const { visitor, probes } = this;
    this.count++;
    const page = await visitor.read(url);
    if (!page) return;
    const { isNoindex, foreignCanonical, title, language } = directivesOf(page);
    if (isNoindex) visitor.findings.add('noindex', url, 'asks not to be indexed');
    if (foreignCanonical) visitor.findings.add('foreign-canonical', url, `names ${foreignCanonical}`);
    if (title && !isNoindex && !foreignCanonical) this.checkTitle(url, title, language);
    if (this.count <= CHECKED_FOR_304) await visitor.checkNotModified(page);
    if (probes.size < PROBED_SHAPES) probes.add(missingPageLike(url));
  }

  /** Asks for pages that cannot exist. One that answers 200 with `noindex` does no harm. */
  async probeMissing(listed: UrlMemory): Promise<void> {
    const { visitor } = this;
    for (const url of this.probes) {
      const page = listed.has(url) ? undefined : await visitor.probe(url);
      if (page && !directivesOf(page).isNoindex)
        visitor.findings.add(
          'soft-404',
          url,
          `should not exist, and ${page.url === url ? 'answers 200' : `leads to ${page.url}`}`,
        );
    }
  }

  /** A record's pages in two languages may well have one title. */
  private checkTitle(url: string, title: string, language: string): void {
    const key = fingerprint([language, folded(title)]);
    const first = this.firstPageByTitle.get(key);
    if (first) this.visitor.findings.add('shared-title', url, `has the title of ${first}: "${title}"`);
    else if (this.firstPageByTitle.size < REMEMBERED_TITLES) this.firstPageByTitle.set(key, url);
  }
}

/** The same URL with a record number that nobody has, or else with another last part. */
function missingPageLike(url: string): string {
  const { origin, pathname, search } = new URL(url);
  const rest = pathname + search;
  const numbered = rest.replace(/(?<=(?:priref|\bid)=)\d+/i, UNLIKELY);
  const twin = numbered === rest ? rest.replace(/(?<=[/=])\d+(?=\/?$|[/?&.][^\d]*$)/, UNLIKELY) : numbered;
  return twin === rest ? new URL(`no-such-page-${UNLIKELY}`, url).href : origin + twin;
}
