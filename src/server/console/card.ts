import type { Change } from '../../catalogue/state.js';
import { counted, grouped } from '../../platform/wording.js';
import { html, type Markup } from '../../publish/pages/markup.js';
import { describeConsent, isSlip } from '../../refresh/gate/describe-hold.js';
import { describeChange } from '../../refresh/report.js';
import type { CollectionStatus } from '../../runtime/collection.js';
import { descriptorOf } from '../../sources/descriptors.js';
import { hidden, messages, timeOf } from './parts.js';
import { sitemapLink } from './sitemap-tables.js';

export function databaseCard(status: CollectionStatus, id: string, token: string): Markup {
  const { settings, catalogue } = status;
  const signed = hidden({ database: settings.name, token });
  return html`<section class="database" id="${id}" aria-labelledby="${id}-name">
<div>${state(status, id)}</div>
<div>${acceptForm(status, id, signed)}</div>
<div>${changeList(catalogue?.changes ?? [])}</div>
<div class="actions">
<form method="post" action="refresh">${signed}<button>Refresh now</button></form>
${catalogue && html`<a href="${sitemapLink({ database: settings.name })}">See its sitemaps</a>`}
</div>
</section>`;
}

function state({ settings, isReady, concerns, problems, refresh, catalogue }: CollectionStatus, id: string): Markup {
  const { last, running, succeededAt } = refresh;
  const [tone, badge] =
    problems > 0
      ? ['problem', isReady ? 'Serving, with a problem' : 'Answering 503']
      : isReady
        ? ['fine', 'Serving']
        : ['warning', 'Loading'];
  const counts = catalogue && {
    Public: catalogue.totals.public,
    ...(catalogue.totals.held > 0 && { Held: catalogue.totals.held }),
    Withheld: catalogue.totals.withheld,
    'Outside the ranges': catalogue.totals.outOfRange,
    'URL sets': catalogue.urlSets.length,
  };
  const sentences = [
    html`From ${descriptorOf(settings.source).name}.`,
    last && html`${last.hasFailed ? 'Refresh failed' : 'Last refreshed'} ${timeOf(last.at)}.`,
    last?.hasFailed && succeededAt !== undefined && html`It last worked ${timeOf(succeededAt)}.`,
    running &&
      html`<strong>Refreshing, begun ${timeOf(running.since)}: ${counted(running.read, 'record')} read.</strong>`,
  ];
  return html`<div class="title"><h2 id="${id}-name">${settings.name}</h2><span class="badge ${tone}">${badge}</span></div>
${counts && html`<dl class="counts">${Object.entries(counts).map(([label, count]) => html`<div><dt>${label}</dt><dd>${grouped(count)}</dd></div>`)}</dl>`}
<p class="quiet">${sentences}</p>
${messages(concerns.map((concern) => ({ ...concern, message: concern.besideButton ?? concern.message })))}`;
}

/** Only while something is held. Its label says what accepting will do. */
function acceptForm({ catalogue }: CollectionStatus, id: string, signed: Markup[]): Markup | undefined {
  if (!catalogue?.hold) return undefined;
  const { hold, totals } = catalogue;
  const verdict = isSlip(hold) ? 'the settings are right' : 'the source is right';
  return html`<form class="accept" method="post" action="accept">${signed}
<label><input type="checkbox" id="${id}-${hold.id}" name="doubt" value="${hold.id}" required> I have checked that ${verdict}: ${describeConsent(hold, totals.heldBack ?? 0)}.</label>
<button>Accept</button></form>`;
}

function changeList(changes: Change[]): Markup | false {
  const items = changes.map(
    (change) => html`<li>${describeChange(change)} <span class="quiet">${timeOf(change.at)}</span></li>`,
  );
  return items.length > 0 && html`<h3 class="changes">Latest changes</h3><ul class="changes">${items}</ul>`;
}
