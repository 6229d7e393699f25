import type { Range } from './ranges.js';

/** The record numbers, `first` to `last`, that one URL set lists. */
export interface Window {
  /** The number in the URL set's address: `first`, or the range's lower limit for its first occupied window. */
  start: number;
  first: number;
  last: number;
}

interface WindowPlan {
  ranges: readonly Range[];
  pageSize: number;
  /** Whether the records with these numbers fit in the bytes that a URL set may have. */
  fits(first: number, last: number): boolean;
}

/** The numbers of the records that the sitemaps list. */
export interface ListedNumbers {
  firstFrom(priref: number): number | undefined;
}

/** The windows that hold a listed record, in rising order. */
export function occupiedWindows({ ranges, pageSize, fits }: WindowPlan, listed: ListedNumbers): Window[] {
  function halveToFit(first: number, last: number): Window[] {
    if ((listed.firstFrom(first) ?? Infinity) > last) return [];
    if (first === last || fits(first, last)) return [{ start: first, first, last }];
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
  let [low, high] = [0, windows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (wanted <= (windows[middle]?.last ?? 0)) high = middle;
    else low = middle + 1;
  }
  const window = windows[low];
  if (!window || (wanted < window.first && wanted !== window.start)) return undefined;
  return { window, from: Math.max(wanted, window.first) };
}
