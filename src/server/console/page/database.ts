import type { Change } from '../../../catalogue/state.js';
import { counted, grouped } from '../../../platform/wording.js';
import { html, type Markup } from '../../../publish/pages/markup.js';
import { describeConsent, isSlip } from '../../../refresh/gate/describe-hold.js';
import { describeChange } from '../../../refresh/report.js';
import type { Collection } from '../../../runtime/collection.js';
import { needsAttention } from '../../../runtime/health.js';
import type { Service } from '../../../runtime/service.js';
import { describeSource } from '../../../settings/source-settings.js';
import { answerAbout } from './answer.js';
import { messages, type PageRequest, timeOf } from './parts.js';

export function isTroubled(database: Collection): boolean {
  return database.concerns.some(needsAttention);
}

/** The hold that stands, and what accepting it does. */
export function holdOf(database: Collection): { id: string; consent: string } | undefined {
  const { history, load } = database.tryOpen()?.snapshot.state ?? {};
  const hold = history?.hold;
  if (!hold) return undefined;
  const verdict = isSlip(hold) ? 'the settings are right' : 'the source is right';
  return {
    id: hold.id,
    consent: `I have checked that ${verdict}: ${describeConsent(hold, load?.totals.heldBack ?? 0)}.`,
  };
}

export function databaseCard(
  service: Service,
  database: Collection,
  id: string,
  { token, question }: PageRequest,
): Markup {
  const { name } = database.settings;
  const named = html`<input type="hidden" name="database" value="${name}">`;
  const signed = html`${named}<input type="hidden" name="token" value="${token}">`;
  const hold = holdOf(database);
  const asked = question.get('database') === name ? (question.get('record') ?? undefined) : undefined;
  const accept =
    hold &&
    html`<form class="accept" method="post" action="accept">${signed}
<label><input type="checkbox" name="doubt" value="${hold.id}" required> ${hold.consent}</label>
<button>Accept</button></form>`;

  return html`<section class="database" id="${id}" aria-labelledby="${id}-name">
<div id="${id}-state" data-live>${state(database, id)}</div>
<div id="${id}-doubt" data-live>${accept}</div>
<div id="${id}-changes" data-live>${changeList(database.tryOpen()?.snapshot.state.changes ?? [])}</div>
<div class="actions">
<form method="get" action="./#${id}">${named}
<label>Why is record <input name="record" inputmode="numeric" size="10" value="${asked}" required> in or out?</label>
<button>Explain</button></form>
<form method="post" action="refresh">${signed}<button>Refresh now</button></form>
</div>
${asked !== undefined && answerAbout(asked, database, service.settings)}
</section>`;
}

function state(database: Collection, id: string): Markup {
  const { settings, refreshing, isReady } = database;
  const { last, running, succeededAt } = refreshing;
  const snapshot = database.tryOpen()?.snapshot;
  const totals = snapshot?.state.load.totals;
  const [tone, badge] = isTroubled(database)
    ? ['problem', isReady ? 'Serving, with a problem' : 'Answering 503']
    : isReady
      ? ['fine', 'Serving']
      : ['warning', 'Loading'];
  const counts = totals && {
    Public: totals.public,
    ...(totals.held > 0 && { Held: totals.held }),
    Withheld: totals.withheld,
    'Outside the ranges': totals.outOfRange,
    'URL sets': snapshot.urlSets.length,
  };
  const sentences = [
    html`From ${describeSource(settings.source)}.`,
    last && html`${last.report.hasFailed ? 'Refresh failed' : 'Last refreshed'} ${timeOf(last.at)}.`,
    last?.report.hasFailed && succeededAt !== undefined && html`It last worked ${timeOf(succeededAt)}.`,
    running &&
      html`<strong>Refreshing, begun ${timeOf(running.since)}: ${counted(running.read, 'record')} read.</strong>`,
  ];
  return html`<div class="title"><h2 id="${id}-name">${settings.name}</h2><span class="badge ${tone}">${badge}</span></div>
${counts && html`<dl class="counts">${Object.entries(counts).map(([label, count]) => html`<div><dt>${label}</dt><dd>${grouped(count)}</dd></div>`)}</dl>`}
<p class="quiet">${sentences}</p>
${messages(database.concerns)}`;
}

function changeList(changes: Change[]): Markup | false {
  const items = changes.map(
    (change) => html`<li>${describeChange(change)} <span class="quiet">${timeOf(change.at)}</span></li>`,
  );
  return items.length > 0 && html`<h3 class="changes">Latest changes</h3><ul class="changes">${items}</ul>`;
}
