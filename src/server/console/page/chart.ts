import { DateTime } from 'luxon';
import { ENGINES, type Engine } from '../../../engines/crawlers.js';
import { SECONDS_A_DAY } from '../../../platform/clock.js';
import { grouped } from '../../../platform/wording.js';
import { html, type Markup } from '../../../publish/pages/markup.js';

export interface Day {
  day: number;
  requests: Map<string, number>;
}

// In pixels. Sideways the chart is in percentages, so that its text keeps its size on any screen.
const [TOP, PLOT, FOOT] = [22, 170, 26];
const LABEL_EVERY = 7;

export function dayName(day: number): string {
  return DateTime.fromSeconds(day * SECONDS_A_DAY, { zone: 'utc', locale: 'en' }).toFormat('d MMM');
}

export function swatch(engine: Engine): Markup {
  return html`<span class="swatch engine-${ENGINES.indexOf(engine)}"></span>`;
}

/** A stacked bar for each day. */
export function chart(days: Day[]): Markup {
  const most = Math.max(...days.map(({ requests }) => [...requests.values()].reduce((sum, count) => sum + count, 0)));
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(most / 2)));
  const ceiling = Math.ceil(most / step) * step;
  const yOf = (count: number): number => TOP + PLOT * (1 - count / ceiling);
  const percent = (dayCount: number): string => `${((100 * dayCount) / days.length).toFixed(2)}%`;

  function bar({ day, requests }: Day, at: number): Markup[] {
    let stacked = 0;
    return ENGINES.flatMap((engine, colour) => {
      const count = requests.get(engine);
      if (!count) return [];
      stacked += count;
      return html`<rect class="engine-${colour}" x="${percent(at + 0.12)}" width="${percent(0.76)}" y="${yOf(stacked).toFixed(1)}" height="${((PLOT * count) / ceiling).toFixed(1)}"><title>${dayName(day)}, ${engine}: ${grouped(count)}</title></rect>`;
    });
  }
  const dates = days.map(
    ({ day }, at) =>
      at > 1 &&
      (days.length - 1 - at) % LABEL_EVERY === 0 &&
      html`<text x="${percent(at + 0.88)}" y="${TOP + PLOT + 18}" text-anchor="end">${dayName(day)}</text>`,
  );
  const levels = [0, ceiling / 2, ceiling];
  return html`<svg class="chart" width="100%" height="${TOP + PLOT + FOOT}" role="img" aria-label="Requests by day and engine; the busiest day had ${grouped(most)}. The tables below have the numbers.">
${levels.map((level) => html`<line x2="100%" y1="${yOf(level)}" y2="${yOf(level)}"/>`)}
${days.map(bar)}
${levels.slice(1).map((level) => html`<text y="${yOf(level) - 5}">${grouped(level)}</text>`)}
${dates}
</svg>`;
}
