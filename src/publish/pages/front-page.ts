import { browseUrl, indexUrl, rootIndexUrl } from '../../domain/links.js';
import { type DatabaseSettings, rootIndexed, type Settings, titleOf } from '../../settings/settings.js';
import { layOut } from './layout.js';
import { html, type Markup } from './markup.js';
import type { Site } from './site.js';
import { wordsIn } from './words.js';

interface Counted {
  settings: DatabaseSettings;
  publicCount?: number;
}

/** The way in for visitors and for crawlers that follow links, and the URLs to submit. */
export function frontPage(settings: Settings, site: Site, databases: Counted[]): string {
  const { publicUrl, hasPublicUrl, language } = settings;
  const say = wordsIn(language);
  const announced = databases.filter(({ settings }) => settings.announce);

  function card({ settings: database, publicCount: count }: Counted): Markup {
    const size =
      count !== undefined && html` <span>${say('Public records: {0}', count.toLocaleString(language))}</span>`;
    return html`<li><a href="${browseUrl(publicUrl, database.name)}">${titleOf(database, language)}</a>${size}</li>`;
  }
  const cards = announced.filter(({ settings }) => settings.browse).map(card);

  const rows = announced.map(({ settings: { name } }) => row(name, indexUrl(publicUrl, name)));
  if (rootIndexed(settings).length > 0) rows.push(row('All on this site', rootIndexUrl(publicUrl)));
  rows.push(row('robots.txt', `${publicUrl}/robots.txt`));
  const advice = hasPublicUrl
    ? 'Submit these sitemaps to Google Search Console and Bing Webmaster Tools, so that the records can be found.'
    : 'These addresses work on this machine only. Set PublicUrl in mapper.xml before you submit them to a search engine.';
  const sitemaps = html`<p>${advice}</p>\n<dl>\n${rows}\n</dl>`;

  if (cards.length === 0) {
    const title = 'Sitemaps of the collection';
    return layOut(site, { title, language: 'en', content: html`<h1>${title}</h1>\n${sitemaps}` });
  }
  const title = say('Browse the collection');
  const content = html`<h1>${title}</h1>
<ul class="cards">\n${cards}\n</ul>
<section class="aside" lang="en">\n<h2>For search engines</h2>\n${sitemaps}\n</section>`;
  return layOut(site, { title, language, content });
}

function row(label: string, url: string): Markup {
  return html`<div><dt>${label}</dt><dd><a href="${url}">${url}</a></dd></div>`;
}
