import { ENGINES, type Engine } from '../../../engines/crawlers.js';
import { grouped } from '../../../platform/wording.js';
import { html, type Markup } from '../../../publish/pages/markup.js';
import type { Service } from '../../../runtime/service.js';
import { chart, type Day, dayName, swatch } from './chart.js';
import { table } from './parts.js';

const SHOWN_DAYS = 30;
// Their absence is news too.
const ALWAYS_SHOWN: Engine[] = ['Google', 'Bing'];

export function visitsSection({ visits, databases }: Service): Markup {
  const counted = visits.byDay();
  const days = Array.from({ length: SHOWN_DAYS }, (_, at): Day => {
    const day = visits.today - SHOWN_DAYS + 1 + at;
    return {
      day,
      requests: new Map(counted.filter((row) => row.day === day).map(({ engine, requests }) => [engine, requests])),
    };
  });
  const totalOf = (engine: Engine): number => days.reduce((sum, { requests }) => sum + (requests.get(engine) ?? 0), 0);
  const engines = ENGINES.filter((engine) => ALWAYS_SHOWN.includes(engine) || totalOf(engine) > 0);
  const busyDays = days.filter(({ requests }) => requests.size > 0).reverse();

  const shares = databases.map((database) => {
    const urlSets = database.tryOpen()?.snapshot.urlSets ?? [];
    return {
      name: database.settings.name,
      total: urlSets.length,
      fetched: visits.currentSets(database.settings.name, urlSets),
    };
  });
  const byEngine = table(
    'Requests and URL sets by engine',
    ['Engine', 'Requests', ...shares.map(({ name }) => name)],
    engines.map((engine) => [
      html`${swatch(engine)}${engine}`,
      grouped(totalOf(engine)),
      ...shares.map(({ total, fetched }) => share(fetched.get(engine) ?? 0, total)),
    ]),
  );
  const byDay = table(
    'Requests by day',
    ['Day', ...engines],
    busyDays.map(({ day, requests }) => [dayName(day), ...engines.map((engine) => grouped(requests.get(engine) ?? 0))]),
  );

  return html`<section aria-labelledby="visits">
<h2 id="visits">Crawler visits</h2>
<p class="quiet">Requests a day (UTC) over the last ${SHOWN_DAYS} days. A crawler is counted as what it claims to be: anyone can call themselves Googlebot. No addresses are kept.</p>
${busyDays.length > 0 ? chart(days) : html`<p class="message answer">No crawler has come yet. After you submit a sitemap, that can take a few days.</p>`}
${byEngine}
<p class="quiet">Under each database: the share of its URL sets that the engine has fetched since they last changed.</p>
${busyDays.length > 0 && html`<details><summary>The chart as a table</summary>${byDay}</details>`}
</section>`;
}

function share(fetched: number, total: number): Markup {
  if (total === 0) return html`–`;
  const percent = Math.floor((100 * fetched) / total);
  return html`<svg class="share" viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true"><rect width="${percent}" height="10"/></svg>${percent}% <span class="quiet">(${grouped(fetched)} of ${grouped(total)})</span>`;
}
