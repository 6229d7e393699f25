import type { CatalogueReader } from '../../catalogue/reader.js';
import { alternatesOf, type Version } from '../../domain/languages.js';
import { type DatabaseSettings, titleOf } from '../../settings/settings.js';
import { languageLinksOf, layOut } from '../pages/layout.js';
import { html, type Markup } from '../pages/markup.js';
import { type Mention, Mentions } from '../pages/mentions.js';
import type { Site } from '../pages/site.js';
import { type Say, wordsIn } from '../pages/words.js';
import { ListUrls } from './list-urls.js';

/** Crawlers are said to follow no more on one page. */
export const MAX_LINKS = 100;
// More would take the room of the records.
const MAX_LANGUAGE_LINKS = 10;

export interface List {
  heading: string;
  /** The page's title, where the heading alone could be another list's. */
  title?: string;
  /** The breadcrumbs between the database's root list and this one. Absent for the root list. */
  trail?: { name: string; url: string }[];
  content: Markup;
  urlIn(urls: ListUrls): string;
  /** Only a list that search engines may index has one. */
  description?: string;
  changedAt: number;
}

/** What every list of one database is made with, in one language. */
export class ListContext {
  readonly say: Say;
  readonly urls: ListUrls;
  readonly mentions: Mentions;
  readonly collection: string;

  constructor(
    private readonly site: Site,
    readonly settings: DatabaseSettings,
    readonly catalogue: CatalogueReader,
    readonly version: Version,
  ) {
    this.say = wordsIn(version.language);
    this.urls = new ListUrls(site.publicUrl, settings, version);
    this.mentions = new Mentions(catalogue, settings, version);
    this.collection = titleOf(settings, version.language);
  }

  /** At most this many links stand around a list's own: to the two sites, the trail, and the other languages. */
  get frameLinks(): number {
    return 4 + Math.min(alternatesOf(this.settings.versions).length, MAX_LANGUAGE_LINKS);
  }

  /** Whether records that search engines are told of are missing from the lists, for the time being. */
  get lacksRecords(): boolean {
    const state = this.catalogue.snapshot()?.state;
    if (!state?.layout.summary?.naming) return false;
    return state.load.totals.held > 0 || !this.catalogue.cards.areComplete;
  }

  count(number: number): string {
    return number.toLocaleString(this.version.language);
  }

  write({ heading, title = heading, trail, content, urlIn, description }: List): string {
    const { site, settings, collection, version } = this;
    const url = urlIn(this.urls);
    const alternates = alternatesOf(settings.versions).map(({ hreflang, deepLink }) => {
      const other = settings.versions.find((each) => each.deepLink === deepLink) ?? version;
      return { hreflang, url: urlIn(new ListUrls(site.publicUrl, settings, other)) };
    });
    const head =
      description === undefined
        ? html`<meta name="robots" content="noindex,follow">`
        : html`<meta name="description" content="${description}">
<link rel="canonical" href="${url}">
${alternates.map((other) => html`<link rel="alternate" hreflang="${other.hreflang}" href="${other.url}">`)}`;
    const above = trail && [{ name: collection, url: this.urls.root() }, ...trail];
    const kicker = above?.map((step, at) => html`${at > 0 && '› '}<a href="${step.url}">${step.name}</a>`);
    const languages = languageLinksOf(alternates, url);
    return layOut(site, {
      title: trail ? `${title} · ${collection}` : title,
      language: version.language,
      languages: languages.length <= MAX_LANGUAGE_LINKS ? languages : [],
      head,
      content: html`<div class="term">
<p class="kicker">${kicker ?? this.say('Browse the collection')}</p>
<h1>${heading}</h1>
</div>
${content}`,
    });
  }
}

export type ListEntry = Pick<Mention, 'url' | 'name' | 'facts' | 'picture'>;

/** The picture is in the link, and says nothing that its text does not. */
export function entriesOf(entries: ListEntry[]): Markup {
  const items = entries.map(({ url, name, facts, picture }) => {
    const image = picture && html`<img src="${picture}" alt="" loading="lazy" onerror="this.remove()">`;
    return html`<li><a href="${url}">${image}${name}${facts && html` <span>${facts}</span>`}</a></li>`;
  });
  return html`<ul class="list${entries.some(({ picture }) => picture) && ' pictured'}">\n${items}\n</ul>`;
}

export function nextLink({ say }: ListContext, url: string | undefined): Markup | undefined {
  return url ? html`<p><a class="button" rel="next" href="${url}">${say('Next page')}</a></p>` : undefined;
}
