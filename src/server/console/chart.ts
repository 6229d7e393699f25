import { DateTime } from 'luxon';
import { SECONDS_A_DAY } from '../../platform/clock.js';
import { html, type Markup } from '../../publish/pages/markup.js';

/** Turns days and values into SVG coordinates. A day spans from `xOf(day)` to `xOf(day + 1)`. */
interface Scales {
  xOf(day: number): string;
  widthOf(days: number): string;
  yOf(value: number): string;
  heightOf(value: number): string;
}

interface Axes {
  firstDay: number;
  lastDay: number;
  ceiling: number;
  nameOf(level: number): string;
}

// In pixels. Sideways the chart is in percentages, so that its text keeps its size on any screen.
const [TOP, PLOT, FOOT] = [22, 170, 26];
const MOST_DATES = 5;

export function dayName(day: number): string {
  return DateTime.fromSeconds(day * SECONDS_A_DAY, { zone: 'utc', locale: 'en' }).toFormat('d MMM');
}

/** The axes of a chart of days, around the marks that `draw` makes. `label` says what it shows to those who cannot see it. */
export function dayChart(
  { firstDay, lastDay, ceiling, nameOf }: Axes,
  label: string,
  draw: (scales: Scales) => Markup[],
): Markup {
  const days = lastDay - firstDay + 1;
  const widthOf = (count: number): string => `${((100 * count) / days).toFixed(2)}%`;
  const xOf = (day: number): string => widthOf(day - firstDay);
  const heightOf = (value: number): string => ((PLOT * value) / ceiling).toFixed(1);
  const yOf = (value: number): string => (TOP + PLOT * (1 - value / ceiling)).toFixed(1);

  const step = Math.ceil(days / MOST_DATES);
  const dates = Array.from({ length: Math.floor(days / step) }, (_, at) => lastDay - at * step).map(
    (day) => html`<text x="${xOf(day + 0.88)}" y="${TOP + PLOT + 18}" text-anchor="end">${dayName(day)}</text>`,
  );
  const levels = [0, ceiling / 2, ceiling];
  return html`<svg class="chart" width="100%" height="${TOP + PLOT + FOOT}" role="img" aria-label="${label}">
${levels.map((level) => html`<line x2="100%" y1="${yOf(level)}" y2="${yOf(level)}"/>`)}
${draw({ xOf, widthOf, yOf, heightOf })}
${levels.slice(1).map((level) => html`<text y="${yOf(level)}" dy="-5">${nameOf(level)}</text>`)}
${dates}
</svg>`;
}
