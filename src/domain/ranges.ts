import { grouped } from '../platform/wording.js';
import { MAX_PRIREF } from './limits.js';

/** Record numbers from `lower` to `upper`, both included. */
export interface Range {
  lower: number;
  upper: number;
}

export interface Dataset extends Range {
  name: string;
}

export const EVERY_NUMBER: Range = { lower: 1, upper: MAX_PRIREF };

export function inRanges(ranges: readonly Range[], priref: number): boolean {
  return ranges.some(({ lower, upper }) => lower <= priref && priref <= upper);
}

/** Cuts ranges at every limit, so that each number lies in one of them; in rising order. */
export function disjointRanges(ranges: readonly Range[]): Range[] {
  const cuts = [...new Set(ranges.flatMap(({ lower, upper }) => [lower, upper + 1]))].sort((a, b) => a - b);
  return cuts.flatMap((lower, at) => {
    const next = cuts[at + 1];
    return next !== undefined && inRanges(ranges, lower) ? [{ lower, upper: next - 1 }] : [];
  });
}

/** Whether every number in `inner` is also in `outer`. */
export function covers(outer: readonly Range[], inner: readonly Range[]): boolean {
  return disjointRanges([...outer, ...inner]).every(({ lower }) => inRanges(outer, lower));
}

export function describeRanges(ranges: readonly Range[]): string {
  return ranges.map(({ lower, upper }) => `${grouped(lower)} to ${grouped(upper)}`).join(', ');
}
