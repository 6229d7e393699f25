import { keyFileOf } from '../../engines/index-now-key.js';
import type { Coverage } from '../../engines/search-console/coverage.js';
import { counted, grouped } from '../../platform/wording.js';
import { html, type Markup } from '../../publish/pages/markup.js';
import type { CollectionStatus } from '../../runtime/collection.js';
import { concerns } from '../../runtime/health.js';
import type { Host } from '../../runtime/host.js';
import type { Service } from '../../runtime/service.js';
import { databaseCard } from './card.js';
import { googleHeadline, googleSection } from './google.js';
import { lookupSection } from './lookup.js';
import { frame, messages, type PageRequest, type Row, table, timeOf } from './parts.js';
import { submitSection } from './submit.js';
import { visitsSection } from './visits.js';

/** The script keeps all that is in `#live` up to date, from its `data-source`. */
export async function consolePage(host: Host, request: PageRequest): Promise<string> {
  const { token, question, notice } = request;
  // Counted as an open request, so that an edit to the settings does not close a catalogue that it is searching.
  const open = host.requests.begin();
  const lookup = await lookupSection(host, request).finally(() => open.end());
  const { service } = host;
  const statuses = service.databases.map((collection) => collection.status());
  const coverage = service.google?.coverage();
  const content = html`<main>
<p class="message problem" id="offline" role="alert" hidden><strong>Problem</strong> The service does not answer. This page shows how it was.</p>
${notice && html`<p class="message warning" role="alert"><strong>Nothing was done.</strong> ${notice}</p>`}
<div id="live" data-source="./${question.size > 0 && `?${question}`}">
<div id="summary">${summary(host, statuses, coverage)}</div>
${lookup}
<div id="databases">${statuses.map((status, at) => databaseCard(status, `database-${at}`, token))}</div>
${googleSection(service, coverage)}
${submitSection(service, token)}
${visitsSection(service.visits, statuses)}
<section id="indexnow" aria-labelledby="indexnow-name"><h2 id="indexnow-name">IndexNow</h2>${queues(service, statuses)}</section>
</div>
</main>
<script type="module" src="console.js"></script>`;
  return frame(service.site, 'Sitemapper console', content);
}

function summary(host: Host, statuses: CollectionStatus[], coverage: Coverage | undefined): Markup {
  const { service, options, refusal, concerns, appliedAt } = host;
  const troubled = statuses.filter(({ problems }) => problems > 0).length;
  const links = statuses.map(
    ({ problems, settings }, at) =>
      problems > 0 && html`<a class="troubled" href="#database-${at}">${settings.name}</a>`,
  );
  const heading = refusal
    ? 'The edit to the settings is not in use'
    : troubled > 0
      ? `${counted(troubled, 'database')} ${troubled === 1 ? 'needs' : 'need'} attention`
      : statuses.every(({ isReady }) => isReady)
        ? 'Every database is being served'
        : 'Loading';
  return html`<h1>${heading}</h1>
${googleHeadline(service, coverage)}
<p class="quiet">Settings from ${options.file}, applied ${timeOf(appliedAt)}. ${refusal ? 'Those stay in use until the file is mended.' : 'An edit applies by itself.'}</p>
${messages(concerns)}
${statuses.length > 1 && troubled > 0 && html`<p class="message problem">See ${links}</p>`}`;
}

function queues({ settings: { indexNow, publicUrl }, notifier }: Service, statuses: CollectionStatus[]): Markup {
  if (!indexNow)
    return html`<p class="quiet">Off. To tell Bing and others of each change, add <code>&lt;IndexNow key="…"/&gt;</code> to the settings, with 8 to 128 letters and digits of your choice.</p>`;
  const senders = statuses
    .filter(({ settings }) => settings.notifies)
    .map(({ settings, catalogue }) => ({
      settings,
      queued: catalogue?.queued ?? 0,
      ...notifier?.sendingOf(settings.name),
    }));
  const rows = senders.map(({ settings, queued, lastSent, pausedUntil = 0 }): Row => {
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
  const warnings = senders.flatMap(({ settings, message }) => (message ? `${settings.name}: IndexNow ${message}` : []));
  return html`${table('The IndexNow queues', ['Database', 'Records waiting', 'Last sent', 'Key file'], rows)}
${messages(concerns('warning', 'settings', warnings))}`;
}
