import type { AdlibRecord } from '../axiell/record.js';
import { EVERY_NUMBER, inRanges } from '../domain/ranges.js';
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

/** The records with these numbers. An export cannot be asked for one, so it gives all that it has. */
export async function* recordsAmong(source: Source, numbers: number[]): AsyncGenerator<AdlibRecord> {
  if (source.kind === 'export') return yield* recordsOf(source, 0);
  if (source.kind === 'query') await source.look();
  // A repository has to have shown what its identifiers look like.
  else for await (const _ of recordsOf(source, 0)) break;
  for (const priref of numbers.filter((number) => inRanges([EVERY_NUMBER], number))) {
    const record = await (source.kind === 'query' ? source.fetch(priref, 'all') : source.find(priref, undefined));
    if (record) yield record;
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
