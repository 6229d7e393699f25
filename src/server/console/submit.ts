import { indexUrl, rootIndexUrl } from '../../domain/links.js';
import { describeReport } from '../../engines/search-console/submission.js';
import { html, type Markup } from '../../publish/pages/markup.js';
import type { GoogleWatch } from '../../runtime/google-watch.js';
import type { Service } from '../../runtime/service.js';
import { rootIndexed } from '../../settings/settings.js';
import { copyable, hidden, messages, timeOf } from './parts.js';

export function submitSection({ settings, google }: Service, token: string): Markup {
  const { publicUrl, hasPublicUrl, databases } = settings;
  const row = (label: string, url: string, remark?: Markup | string): Markup =>
    html`<div><dt>${label}</dt><dd>${copyable(`the URL of ${label}`, url)}${remark && html`<span class="quiet">${remark}</span>`}</dd></div>`;
  const rows = databases.map(({ name, announce }) =>
    row(
      name,
      indexUrl(publicUrl, name),
      announce ? google && standingAt(google, name) : 'Not announced: for your own search engine only.',
    ),
  );
  if (rootIndexed(settings).length > 1)
    rows.push(row('all on this site', rootIndexUrl(publicUrl), 'One URL in place of several.'));
  const site = `${new URL(publicUrl).origin}/`;

  const atGoogle = google
    ? html`<form method="post" action="submit">${hidden({ token })}<button>Submit to Google</button></form>${messages(google.concerns)}`
    : html`<ol>
<li>Open <a href="https://search.google.com/search-console">Search Console</a> and add ${site} as a property.</li>
<li>Verify it. A verification file goes in the folder <code>public</code> beside the settings.</li>
<li>Choose <em>Sitemaps</em>, paste a URL from above, and submit it.</li>
</ol>`;
  return html`<section id="submit" aria-labelledby="submit-name">
<h2 id="submit-name">What to submit</h2>
<p class="quiet">${hasPublicUrl ? 'Submit each once. The search engines come back by themselves.' : 'Set PublicUrl first: these addresses work on this machine only.'}</p>
<dl class="urls">${rows}</dl>
<div class="steps">
<div><h3>Google Search Console</h3>${atGoogle}</div>
<div><h3>Bing Webmaster Tools</h3><ol>
<li>Open <a href="https://www.bing.com/webmasters">Webmaster Tools</a>.</li>
<li>Import the site from Search Console, or add and verify ${site}.</li>
<li>Choose <em>Sitemaps</em>, then <em>Submit sitemap</em>, and paste a URL.</li>
</ol></div>
</div>
</section>`;
}

/** Undefined until Google has answered, and after a failure, which is shown among the warnings. */
function standingAt({ submissions }: GoogleWatch, name: string): Markup | string | undefined {
  const submission = submissions.find((each) => each.name === name);
  if (!submission || submission.failure) return undefined;
  const { report, property } = submission;
  if (!report) return 'Not submitted to Google yet.';
  const when = report.submittedAt !== undefined && html` ${timeOf(report.submittedAt)}`;
  return html`Submitted to Google${when}, under ${property}. ${describeReport(report)}`;
}
