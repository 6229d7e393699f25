import { parsePriref } from '../../axiell/record.js';
import type { Change } from '../../catalogue/state.js';
import { linkTo, urlSetLink } from '../../domain/links.js';
import { counted, grouped } from '../../platform/wording.js';
import { html, type Markup } from '../../publish/pages/markup.js';
import { describeConsent, isSlip } from '../../refresh/gate/describe-hold.js';
import { describeChange } from '../../refresh/report.js';
import type { CollectionStatus } from '../../runtime/collection.js';
import type { Service } from '../../runtime/service.js';
import type { DatabaseSettings } from '../../settings/settings.js';
import { descriptorOf } from '../../sources/descriptors.js';
import { messages, type PageRequest, timeOf } from './parts.js';

export function databaseCard(
  status: CollectionStatus,
  id: string,
  service: Service,
  { token, question }: PageRequest,
): Markup {
  const { name } = status.settings;
  const named = html`<input type="hidden" name="database" value="${name}">`;
  const signed = html`${named}<input type="hidden" name="token" value="${token}">`;
  const asked = question.get('database') === name ? (question.get('record') ?? undefined) : undefined;

  return html`<section class="database" id="${id}" aria-labelledby="${id}-name">
<div id="${id}-state" data-live>${state(status, id)}</div>
<div id="${id}-doubt" data-live>${acceptForm(status, signed)}</div>
<div id="${id}-changes" data-live>${changeList(status.catalogue?.changes ?? [])}</div>
<div class="actions">
<form method="get" action="./#${id}">${named}
<label>Why is record <input name="record" inputmode="numeric" size="10" value="${asked}" required> in or out?</label>
<button>Explain</button></form>
<form method="post" action="refresh">${signed}<button>Refresh now</button></form>
</div>
${asked !== undefined && answerAbout(asked, status.settings, service)}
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
${messages(concerns)}`;
}

/** For the hold that stands. It says what accepting does. */
function acceptForm({ catalogue }: CollectionStatus, signed: Markup): Markup | undefined {
  if (!catalogue?.hold) return undefined;
  const { hold, totals } = catalogue;
  const verdict = isSlip(hold) ? 'the settings are right' : 'the source is right';
  return html`<form class="accept" method="post" action="accept">${signed}
<label><input type="checkbox" name="doubt" value="${hold.id}" required> I have checked that ${verdict}: ${describeConsent(hold, totals.heldBack ?? 0)}.</label>
<button>Accept</button></form>`;
}

function changeList(changes: Change[]): Markup | false {
  const items = changes.map(
    (change) => html`<li>${describeChange(change)} <span class="quiet">${timeOf(change.at)}</span></li>`,
  );
  return items.length > 0 && html`<h3 class="changes">Latest changes</h3><ul class="changes">${items}</ul>`;
}

/** Why the record that was asked about is in or out. */
function answerAbout(
  asked: string,
  settings: DatabaseSettings,
  { databases, settings: { publicUrl } }: Service,
): Markup {
  const answer = (content: Markup | string): Markup => html`<p class="message answer" role="status">${content}</p>`;
  const priref = parsePriref(asked.replace(/(?<=\d)[,. ](?=\d{3}\b)/g, ''));
  if (priref === undefined)
    return answer('Give the record number (priref), which is digits only. The object number will not do.');
  const explanation = databases.find((collection) => collection.settings === settings)?.explain(priref);
  if (!explanation)
    return answer('This database is not loaded under the current settings yet, so every record answers 503.');

  const { standing, reason, url, urlSetStart } = explanation;
  const links =
    url !== undefined &&
    urlSetStart !== undefined &&
    html`See <a href="${url}">its page</a> and <a href="${linkTo(urlSetLink(publicUrl, settings.name, 'sitemapper'), urlSetStart)}">its URL set</a>.`;
  return answer(
    html`<strong>Record ${priref} is ${standing === 'held' ? 'held' : standing === 'public' ? 'in' : 'out'}.</strong> ${reason} ${links}`,
  );
}
