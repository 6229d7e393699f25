import { escapeXml } from './escape.js';
import { MAX_PRIREF, MAX_SITEMAP_BYTES } from './limits.js';
import { type DeepLink, linkTo } from './links.js';
import type { Range } from './ranges.js';

/** The record numbers, `first` to `last`, that one URL set lists. */
export interface Window {
  /** The number in the URL set's address: `first`, or the range's lower limit for its first occupied window. */
  start: number;
  first: number;
  last: number;
}

export interface WindowPlan {
  ranges: readonly Range[];
  pageSize: number;
  /** How many URLs fit in the bytes that a URL set may have. */
  capacity: number;
}

/** The numbers of the records that the sitemaps list. */
export interface ListedNumbers {
  firstFrom(priref: number): number | undefined;
  countBetween(first: number, last: number): number;
}

/** The most that a URL set spends on markup: around each link, and around the whole. */
export const ENTRY_MARKUP_BYTES = 62;
export const DOCUMENT_MARKUP_BYTES = 128;

export function longestEntryBytes(deepLink: DeepLink): number {
  return escapeXml(linkTo(deepLink, MAX_PRIREF)).length + ENTRY_MARKUP_BYTES;
}

export function capacityFor(deepLink: DeepLink): number {
  return Math.floor((MAX_SITEMAP_BYTES - DOCUMENT_MARKUP_BYTES) / longestEntryBytes(deepLink));
}

/** The windows that hold a listed record, in rising order. */
export function occupiedWindows({ ranges, pageSize, capacity }: WindowPlan, listed: ListedNumbers): Window[] {
  function halveToFit(first: number, last: number): Window[] {
    if ((listed.firstFrom(first) ?? Infinity) > last) return [];
    if (last - first < capacity || listed.countBetween(first, last) <= capacity) return [{ start: first, first, last }];
    const middle = Math.floor((first + last) / 2);
    return [...halveToFit(first, middle), ...halveToFit(middle + 1, last)];
  }

  return ranges.flatMap(({ lower, upper }) => {
    const windows: Window[] = [];
    let priref = listed.firstFrom(lower);
    while (priref !== undefined && priref <= upper) {
      const first = priref - ((priref - lower) % pageSize);
      const last = Math.min(first + pageSize - 1, upper);
      windows.push(...halveToFit(first, last));
      priref = listed.firstFrom(last + 1);
    }
    if (windows[0]) windows[0].start = lower;
    return windows;
  });
}

/** The window that `/sitemap/<start>` reads, and the number from which it lists. */
export function windowAt<W extends Window>(
  windows: readonly W[],
  ranges: readonly Range[],
  start: number,
): { window: W; from: number } | undefined {
  const wanted = start === 0 ? (ranges[0]?.lower ?? 0) : start;
  const window = windows.find(({ last }) => wanted <= last);
  if (!window || (wanted < window.first && wanted !== window.start)) return undefined;
  return { window, from: Math.max(wanted, window.first) };
}
