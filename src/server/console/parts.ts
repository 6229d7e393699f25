import { DateTime } from 'luxon';
import { html, type Markup } from '../../publish/pages/markup.js';
import { type Concern, messagesAt } from '../../runtime/health.js';

const LEVELS = [
  ['problem', 'Problem'],
  ['warning', 'Warning'],
] as const;

/** What a request for the page brings with it. */
export interface PageRequest {
  token: string;
  question: URLSearchParams;
}

/** In words, such as "2 hours ago". Its tooltip has the exact time on the server's clock. */
export function timeOf(milliseconds: number): Markup {
  const time = DateTime.fromMillis(milliseconds, { locale: 'en' });
  const words = Math.abs(Date.now() - milliseconds) < 5000 ? 'just now' : (time.toRelative() ?? '');
  return html`<time datetime="${time.toISO() ?? ''}" title="${time.toFormat('yyyy-MM-dd HH:mm:ss ZZZZ')}">${words}</time>`;
}

/** The problems first. */
export function messages(concerns: Concern[]): Markup[] {
  return LEVELS.flatMap(([level, label]) =>
    messagesAt(level, concerns).map((line) => html`<p class="message ${level}"><strong>${label}</strong> ${line}</p>`),
  );
}

/** The script shows the button. */
export function copyable(label: string, url: string): Markup {
  return html`<div class="copyable"><a href="${url}">${url}</a><button type="button" data-copy="${url}" aria-label="Copy ${label}" aria-live="polite" hidden>Copy</button></div>`;
}

/** Its first cell is its heading. */
export type Row = [string | Markup, ...(string | Markup)[]];

/** A table that scrolls sideways on a phone. */
export function table(label: string, headings: string[], rows: Row[]): Markup {
  const row = ([head, ...cells]: Row): Markup =>
    html`<tr><th scope="row">${head}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="scrolls" role="group" aria-label="${label}" tabindex="0"><table>
<thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody>
</table></div>`;
}
