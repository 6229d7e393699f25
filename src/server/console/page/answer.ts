import { parsePriref } from '../../../axiell/record.js';
import { linkTo, urlSetLink } from '../../../domain/links.js';
import { windowAt } from '../../../domain/windows.js';
import { html, type Markup } from '../../../publish/pages/markup.js';
import { explain } from '../../../refresh/explain.js';
import type { Collection } from '../../../runtime/collection.js';
import type { Settings } from '../../../settings/settings.js';

/** Why the record that was asked about is in or out. */
export function answerAbout(asked: string, database: Collection, { publicUrl }: Settings): Markup {
  const answer = (content: Markup | string): Markup => html`<p class="message answer" role="status">${content}</p>`;
  const priref = parsePriref(asked.replace(/(?<=\d)[,. ](?=\d{3}\b)/g, ''));
  if (priref === undefined)
    return answer('Give the record number (priref), which is digits only. The object number will not do.');
  const open = database.tryOpen();
  if (!open) return answer('This database is not loaded under the current settings yet, so every record answers 503.');

  const { snapshot, settings } = open;
  const { standing, reason } = explain(settings, open, priref);
  const isListed = standing === 'public' || standing === 'held';
  const set = isListed ? windowAt(snapshot.urlSets, snapshot.state.load.listedRanges, priref)?.window : undefined;
  const links =
    set &&
    html`See <a href="${linkTo(settings.deepLink, priref)}">its page</a> and <a href="${linkTo(urlSetLink(publicUrl, settings.name, 'sitemapper'), set.start)}">its URL set</a>.`;
  return answer(
    html`<strong>Record ${priref} is ${standing === 'held' ? 'held' : isListed ? 'in' : 'out'}.</strong> ${reason} ${links}`,
  );
}
