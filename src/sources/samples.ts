import type { AdlibRecord } from '../axiell/record.js';
import { EVERY_NUMBER } from '../domain/ranges.js';
import type { QuerySource, Source } from './source.js';

/** Whole records from the beginning of a source, for as long as the caller goes on. A database gives a spread of `fetches`. */
export async function* recordsOf(source: Source, fetches: number): AsyncGenerator<AdlibRecord> {
  if (source.kind === 'export') for await (const records of (await source.look()).records()) yield* records;
  else if (source.kind === 'harvest') for await (const { records } of source.harvest()) yield* records;
  else {
    await source.look();
    for (const priref of spreadOf(await firstNumbersOf(source, fetches), fetches)) {
      const record = await source.fetch(priref, 'all');
      if (record) yield record;
    }
  }
}

/** At most `count` of the items, evenly spaced, the first and the last among them. */
export function spreadOf<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, at) => items[Math.round((at * (items.length - 1)) / (count - 1))] as T);
}

async function firstNumbersOf(source: QuerySource, atLeast: number): Promise<number[]> {
  const numbers: number[] = [];
  for await (const { records } of source.listIn(EVERY_NUMBER)) {
    numbers.push(...records.flatMap(({ priref, isUnreadable }) => (priref && !isUnreadable ? priref : [])));
    if (numbers.length >= atLeast) break;
  }
  return numbers;
}
