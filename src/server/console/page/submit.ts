import { indexUrl, rootIndexUrl } from '../../../domain/links.js';
import { html, type Markup } from '../../../publish/pages/markup.js';
import { rootIndexed, type Settings } from '../../../settings/settings.js';
import { copyable } from './parts.js';

export function submitSection(settings: Settings): Markup {
  const { publicUrl, hasPublicUrl, databases } = settings;
  const row = (label: string, url: string, remark?: string): Markup =>
    html`<div><dt>${label}</dt><dd>${copyable(`the URL of ${label}`, url)}${remark && html`<span class="quiet">${remark}</span>`}</dd></div>`;
  const rows = databases.map(({ name, announce }) =>
    row(name, indexUrl(publicUrl, name), announce ? undefined : 'Not announced: for your own search engine only.'),
  );
  if (rootIndexed(settings).length > 1)
    rows.push(row('all on this site', rootIndexUrl(publicUrl), 'One URL in place of several.'));
  const site = `${new URL(publicUrl).origin}/`;

  return html`<section aria-labelledby="submit">
<h2 id="submit">What to submit</h2>
<p class="quiet">${hasPublicUrl ? 'Submit each once. The search engines come back by themselves.' : 'Set PublicUrl first: these addresses work on this machine only.'}</p>
<dl class="urls">${rows}</dl>
<div class="steps">
<div><h3>Google Search Console</h3><ol>
<li>Open <a href="https://search.google.com/search-console">Search Console</a> and add ${site} as a property.</li>
<li>Verify it. A verification file goes in the folder <code>public</code> beside the settings.</li>
<li>Choose <em>Sitemaps</em>, paste a URL from above, and submit it.</li>
</ol></div>
<div><h3>Bing Webmaster Tools</h3><ol>
<li>Open <a href="https://www.bing.com/webmasters">Webmaster Tools</a>.</li>
<li>Import the site from Search Console, or add and verify ${site}.</li>
<li>Choose <em>Sitemaps</em>, then <em>Submit sitemap</em>, and paste a URL.</li>
</ol></div>
</div>
</section>`;
}
