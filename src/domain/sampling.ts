/** What a random sample of one database's URLs found. */
export interface Sample {
  population: number;
  inspected: number;
  indexed: number;
}

/** The share that is indexed. The truth is within the margin of it 19 times in 20. Both are from 0 to 1. */
export interface Estimate extends Sample {
  share: number;
  margin: number;
}

const Z_95 = 1.96;

/** Of the databases together, each weighted by its size. Undefined if nothing has been inspected. */
export function estimateOf(all: Sample[]): Estimate | undefined {
  const samples = all.filter(({ inspected }) => inspected > 0);
  if (samples.length === 0) return undefined;
  const sumOf = (figure: (sample: Sample) => number): number => samples.reduce((sum, each) => sum + figure(each), 0);
  const population = sumOf((each) => each.population);
  return {
    population,
    inspected: sumOf((each) => each.inspected),
    indexed: sumOf((each) => each.indexed),
    share: sumOf((each) => (each.population * each.indexed) / each.inspected) / population,
    margin: (Z_95 * Math.sqrt(sumOf((each) => each.population ** 2 * varianceOf(each)))) / population,
  };
}

/**
 * The Agresti-Coull variance: adding two indexed and two unindexed pages keeps a uniform sample from looking exact. It
 * falls to zero as the sample nears the whole population.
 */
function varianceOf({ population, inspected, indexed }: Sample): number {
  const share = (indexed + 2) / (inspected + 4);
  return ((share * (1 - share)) / (inspected + 4)) * Math.max(0, 1 - inspected / population);
}

/**
 * Divides a sample among populations by the square roots of their sizes. In proportion, a small one would get too few
 * for a figure of its own; in equal parts, the figure for the whole would be poor.
 */
export function divideSample(total: number, sizes: number[]): number[] {
  const parts = sizes.map(() => 0);
  let left = total;
  let weightLeft = sizes.reduce((sum, size) => sum + Math.sqrt(size), 0);
  // The smallest first, so that what one cannot use goes to the others.
  for (const [at, size] of [...sizes.entries()].sort(([, a], [, b]) => a - b)) {
    const part = size && Math.min(size, left, Math.max(1, Math.round((left * Math.sqrt(size)) / weightLeft)));
    parts[at] = part;
    left -= part;
    weightLeft -= Math.sqrt(size);
  }
  return parts;
}

/** So many different whole numbers below `size`, in rising order. Every choice is as likely: Floyd's method. */
export function drawPlaces(count: number, size: number, random: () => number = Math.random): number[] {
  const drawn = new Set<number>();
  for (let limit = Math.max(0, size - count); limit < size; limit++) {
    const place = Math.floor(random() * (limit + 1));
    drawn.add(drawn.has(place) ? limit : place);
  }
  return [...drawn].sort((a, b) => a - b);
}
