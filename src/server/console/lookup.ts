import { isCatalogueError } from '../../catalogue/files.js';
import { isHttpUrl } from '../../domain/links.js';
import { counted } from '../../platform/wording.js';
import { html, type Markup } from '../../publish/pages/markup.js';
import type { Explanation } from '../../refresh/explain.js';
import type { Collection } from '../../runtime/collection.js';
import type { Host } from '../../runtime/host.js';
import { googleOnRecord } from './google.js';
import { hidden, type PageRequest, timeOf } from './parts.js';
import { type Reading, readingsOf } from './readings.js';
import { sitemapLink } from './sitemap-tables.js';

interface Finding extends Reading {
  collection: Collection;
  explanation: NonNullable<ReturnType<Collection['explain']>>;
}

const MOST_SHOWN = 10;
const VERDICTS: Record<Explanation['standing'], { word: string; tone: string; rank: number }> = {
  public: { word: 'in', tone: 'fine', rank: 0 },
  held: { word: 'held', tone: 'warning', rank: 0 },
  withheld: { word: 'out', tone: '', rank: 0 },
  absent: { word: 'out', tone: '', rank: 1 },
  'out-of-range': { word: 'out', tone: '', rank: 2 },
};

/** The form that asks why a record is in or out, and its answer. */
export async function lookupSection(host: Host, request: PageRequest): Promise<Markup> {
  const asked = request.question.get('record')?.trim();
  // The form's address has no fragment, or a browser would not load the page again for the same question.
  return html`<section id="lookup" aria-label="Look up a record">
<form method="get" action="./">
<label for="record">Why is a record in or out?</label>
<input id="record" name="record" value="${asked}" placeholder="Object number, record number or URL" autocapitalize="off" spellcheck="false" required>
<button>Explain</button>
</form>
${asked && html`<div id="answer" role="status" tabindex="-1" autofocus>${await answersTo(asked, host, request)}</div>`}
</section>`;
}

async function answersTo(asked: string, host: Host, request: PageRequest): Promise<Markup[]> {
  const { databases, settings } = host.service;
  const named = databases.filter((collection) => collection.settings.name === request.question.get('database'));
  const findings: Finding[] = [];
  const unread: string[] = [];
  const gaps: string[] = [];
  for (const collection of named.length > 0 ? named : databases) {
    const { name } = collection.settings;
    try {
      if (collection.publicCount === undefined) {
        unread.push(`${name} is not loaded under the current settings yet, so all its records answer 503.`);
        continue;
      }
      const { readings, unnumbered } = await readingsOf(asked, collection.open(), settings.publicUrl);
      if (unnumbered > 0) gaps.push(`${counted(unnumbered, 'record')} in ${name}`);
      for (const reading of readings) {
        const explanation = collection.explain(reading.priref);
        if (explanation) findings.push({ ...reading, collection, explanation });
      }
    } catch (error) {
      if (!isCatalogueError(error)) throw error;
      unread.push(`The catalogue of ${name} cannot be read just now.`);
    }
  }

  const shown = mostTelling(findings);
  const isByNumberOnly = shown.every(({ as }) => as === 'record number');
  const isBeyondDoubt = isByNumberOnly && /^\d+$/.test(asked);
  const remarks = [
    ...(shown.length > MOST_SHOWN ? [`${shown.length - MOST_SHOWN} more records have this number.`] : []),
    ...(shown.length === 0 && unread.length < databases.length ? [nothingFound(asked, gaps)] : []),
    ...(shown.length > 0 && isByNumberOnly && !isBeyondDoubt ? [noObjectNumber(asked, gaps)] : []),
    ...unread,
  ];
  return [
    ...shown.slice(0, MOST_SHOWN).map((finding) => answer(finding, !isBeyondDoubt, host, request)),
    ...remarks.map((remark) => html`<p class="message">${remark}</p>`),
  ];
}

/** A database that does not have the record says so only if no other has it. */
function mostTelling(findings: Finding[]): Finding[] {
  const rankOf = ({ explanation }: Finding): number => VERDICTS[explanation.standing].rank;
  return findings.filter((one) => !findings.some((other) => other.as === one.as && rankOf(other) < rankOf(one)));
}

function nothingFound(asked: string, gaps: string[]): string {
  if (isHttpUrl(asked))
    return 'No record is known at that address. One that has never been public, or has left the source, may have none. Try its object number or its record number.';
  return `${noObjectNumber(asked, gaps)} Try its record number (priref), or paste the URL of its page.`;
}

function noObjectNumber(asked: string, gaps: string[]): string {
  const gap = gaps.length > 0 ? ` But the source gave no object_number for ${gaps.join(' and ')}.` : '';
  return `No record was found with the object number “${asked}”.${gap}`;
}

function answer(finding: Finding, saysHow: boolean, host: Host, { token, question }: PageRequest): Markup {
  const { as, priref, collection, explanation } = finding;
  const { standing, reason, title, url, urlSetStart } = explanation;
  const { settings } = collection;
  const { databases, google } = host.service;
  const { word, tone } = VERDICTS[standing];
  const source = [saysHow && `By its ${as}`, databases.length > 1 && `${saysHow ? 'in' : 'In'} ${settings.name}`];
  const links =
    url !== undefined &&
    urlSetStart !== undefined &&
    html`See <a href="${url}">its page</a> and <a href="${sitemapLink({ database: settings.name, start: urlSetStart, at: priref })}#record-${priref}">its URL set</a>.`;
  const fields = hidden({ token, database: settings.name, priref, question: String(question) });

  return html`<div class="message ${tone}">
${source.some(Boolean) && html`<p class="quiet">${source.filter(Boolean).join(', ')}:</p>`}
<p><strong>Record ${priref} is ${word}.</strong> ${title && html`<cite>${title}</cite>`}</p>
<p>${reason} ${links}</p>
${caveats(finding, host).map((caveat) => html`<p>${caveat}</p>`)}
${google && standing === 'public' && settings.announce && googleOnRecord(google.answerAbout(settings, priref), fields)}
</div>`;
}

/** Why the stored reason may be out of date or incomplete just now. */
function caveats({ collection, explanation }: Finding, { refusal }: Host): (Markup | string)[] {
  const { settings, concerns, refresh, isReady } = collection.status();
  const hasProblem = (topic: string): boolean =>
    concerns.some((concern) => concern.level === 'problem' && concern.topic === topic);
  const isPublic = explanation.standing === 'public';
  const when = refresh.succeededAt !== undefined && html`, ${timeOf(refresh.succeededAt)}`;
  return [
    hasProblem('source') &&
      html`That is how it was when the source could last be read${when}. A later edit to the record may not have arrived: see the problem under ${settings.name}.`,
    refusal !== undefined && 'That goes by the settings from before the edit that is not in use.',
    isPublic && !isReady && 'Its page answers 503 until the records have been loaded for it.',
    isPublic && hasProblem('page') && `Its page may fail: see the problem under ${settings.name}.`,
    isPublic && !settings.announce && `No search engine is told of it, because ${settings.name} is not announced.`,
  ].filter((caveat) => caveat !== false);
}
