import { keyFileOf } from '../../../engines/index-now-key.js';
import { counted, grouped } from '../../../platform/wording.js';
import { html, type Markup } from '../../../publish/pages/markup.js';
import { concerns } from '../../../runtime/health.js';
import type { Service } from '../../../runtime/service.js';
import { messages, table, timeOf } from './parts.js';

export function indexNowSection(service: Service): Markup {
  return html`<section aria-labelledby="indexnow"><h2 id="indexnow">IndexNow</h2><div id="queue" data-live>${queues(service)}</div></section>`;
}

function queues({ settings: { indexNow, publicUrl }, databases, notifier }: Service): Markup {
  if (!indexNow)
    return html`<p class="quiet">Off. To tell Bing and others of each change, add <code>&lt;IndexNow key="…"/&gt;</code> to the settings, with 8 to 128 letters and digits of your choice.</p>`;
  const lanes = databases
    .filter(({ settings }) => settings.notifies)
    .map((database) => ({ database, ...notifier?.sendingOf(database.settings.name) }));
  const rows = lanes.map(({ database, lastSent, pausedUntil = 0 }): Parameters<typeof table>[2][number] => {
    const { url } = keyFileOf(indexNow.key, publicUrl, database.settings);
    return [
      database.settings.name,
      html`${grouped(database.tryOpen()?.catalogue.countNotices() ?? 0)}${pausedUntil > Date.now() && html`, next try ${timeOf(pausedUntil)}`}`,
      lastSent
        ? html`${counted(lastSent.urls, 'URL')}, ${timeOf(lastSent.at)}`
        : 'nothing since the settings were applied',
      html`<a href="${url}">${new URL(url).host}</a>`,
    ];
  });
  return html`${table('The IndexNow queues', ['Database', 'Records waiting', 'Last sent', 'Key file'], rows)}
${messages(
  concerns(
    'warning',
    'settings',
    lanes.flatMap(({ database, message }) => (message ? `${database.settings.name}: IndexNow ${message}` : [])),
  ),
)}`;
}
