// A page of records is named by the record number that it starts at. Were it cut after a fixed count, one new record
// would move every later page. So it is cut at the roundest number in reach, which an edit elsewhere leaves in place.

const FEWEST = 32;
const MOST = 64;

interface PageOfNumbers {
  numbers: number[];
  /** Where the next page starts, if there is one. */
  next?: number;
}

/** `first` gives at most so many numbers from the page's start on, in rising order. */
export function pageOf(first: (limit: number) => number[]): PageOfNumbers {
  const numbers = first(MOST + 1);
  const [after, upTo] = [numbers[FEWEST - 1], numbers[MOST]];
  if (after === undefined || upTo === undefined) return { numbers };
  const next = roundestBetween(after, upTo);
  return { numbers: numbers.filter((number) => number < next), next };
}

/** The one that is a multiple of the highest power of two. */
function roundestBetween(after: number, upTo: number): number {
  const step = 2 ** (31 - Math.clz32(after ^ upTo));
  return upTo - (upTo % step);
}
