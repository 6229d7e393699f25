import { indexUrl, rootIndexUrl } from '../../domain/links.js';
import { keyFileOf } from '../../engines/index-now-key.js';
import { VERSION } from '../../platform/version.js';
import { counted, grouped } from '../../platform/wording.js';
import { html, type Markup } from '../../publish/pages/markup.js';
import type { CollectionStatus } from '../../runtime/collection.js';
import { concerns } from '../../runtime/health.js';
import type { Host } from '../../runtime/host.js';
import type { Service } from '../../runtime/service.js';
import { rootIndexed, type Settings } from '../../settings/settings.js';
import { databaseCard } from './card.js';
import { copyable, messages, type PageRequest, type Row, table, timeOf } from './parts.js';
import { visitsSection } from './visits.js';

/** The script keeps the parts that are marked `data-live` up to date. */
export function consolePage(host: Host, request: PageRequest): string {
  const { service } = host;
  const { name, publicUrl } = service.site;
  const statuses = service.databases.map((collection) => collection.status());
  return html`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sitemapper console${name && ` | ${name}`}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="sitemapper.css">
<link rel="stylesheet" href="console.css">
<script type="module" src="console.js"></script>
</head>
<body data-edition="${host.appliedAt}">
<header><span class="site">Sitemapper</span><a href="${publicUrl}/">${name ?? new URL(publicUrl).host}</a></header>
<main>
<p class="message problem" id="offline" role="alert" hidden><strong>Problem</strong> The service does not answer. What follows is how it was.</p>
<div id="summary" data-live>${summary(host, statuses)}</div>
<div class="databases">${statuses.map((status, at) => databaseCard(status, `database-${at}`, service, request))}</div>
${submitSection(service.settings)}
${visitsSection(service.visits, statuses)}
<section aria-labelledby="indexnow"><h2 id="indexnow">IndexNow</h2><div id="queue" data-live>${queues(service, statuses)}</div></section>
</main>
<footer>Sitemapper ${VERSION} · <a href="metrics">Metrics</a></footer>
</body>
</html>
`.text;
}

function summary({ options, refusal, concerns, appliedAt }: Host, statuses: CollectionStatus[]): Markup {
  const troubled = statuses.filter(({ problems }) => problems > 0).length;
  const heading = refusal
    ? 'The edit to the settings is not in use'
    : troubled > 0
      ? `${counted(troubled, 'database')} ${troubled === 1 ? 'needs' : 'need'} attention`
      : statuses.every(({ isReady }) => isReady)
        ? 'Every database is being served'
        : 'Loading';
  return html`<h1>${heading}</h1>
<p class="byline">Settings from ${options.file}, applied ${timeOf(appliedAt)}. ${refusal ? 'Those stay in use until the file is mended.' : 'An edit applies by itself.'}</p>
${messages(concerns)}`;
}

function submitSection(settings: Settings): Markup {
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

function queues({ settings: { indexNow, publicUrl }, notifier }: Service, statuses: CollectionStatus[]): Markup {
  if (!indexNow)
    return html`<p class="quiet">Off. To tell Bing and others of each change, add <code>&lt;IndexNow key="…"/&gt;</code> to the settings, with 8 to 128 letters and digits of your choice.</p>`;
  const lanes = statuses
    .filter(({ settings }) => settings.notifies)
    .map(({ settings, catalogue }) => ({
      settings,
      queued: catalogue?.queued ?? 0,
      ...notifier?.sendingOf(settings.name),
    }));
  const rows = lanes.map(({ settings, queued, lastSent, pausedUntil = 0 }): Row => {
    const { url } = keyFileOf(indexNow.key, publicUrl, settings);
    return [
      settings.name,
      html`${grouped(queued)}${pausedUntil > Date.now() && html`, next try ${timeOf(pausedUntil)}`}`,
      lastSent
        ? html`${counted(lastSent.urls, 'URL')}, ${timeOf(lastSent.at)}`
        : 'nothing since the settings were applied',
      html`<a href="${url}">${new URL(url).host}</a>`,
    ];
  });
  const warnings = lanes.flatMap(({ settings, message }) => (message ? `${settings.name}: IndexNow ${message}` : []));
  return html`${table('The IndexNow queues', ['Database', 'Records waiting', 'Last sent', 'Key file'], rows)}
${messages(concerns('warning', 'settings', warnings))}`;
}
