import type { RecordKey } from '../domain/ancestry.js';
import type { Card, Topic } from '../domain/cards.js';
import { rememberRecent } from '../platform/caches.js';
import { digestOf } from '../platform/fingerprint.js';
import { packCard } from './packed-cards.js';

// As in a library's card index, a card is filed under a key in each of several drawers. A key is one integer, whose
// last three bits are its drawer, so that one narrow table serves topics, relatives and look-alikes.

export enum Drawer {
  /** By `twinKeys`. */
  Twins,
  /** By `nameKey`, unless that is one of the `twinKeys`. */
  Names,
  /** By each parent that it names, and by each part. */
  PartOf,
  WholeOf,
  /** By its record number. Nothing is filed here, but a change is dated. */
  Numbers,
  Makers,
  Types,
}

const DRAWERS = 8;
export const isTopicKeySql = (key: string): string => `${key} & ${DRAWERS - 1} >= ${Drawer.Makers}`;
export const numberKeySql = (priref: string): string => `${priref} * ${DRAWERS} + ${Drawer.Numbers}`;

/** A date under this key counts for every key. A first load sets it, in place of a date for each card. */
export const EVERY_KEY = keyIn(Drawer.Numbers, 0);

export function keyIn(drawer: Drawer, key: RecordKey): number {
  return key * DRAWERS + drawer;
}

const digestOfSlug = rememberRecent(digestOf);

export function topicKeyOf({ kind, slug }: Omit<Topic, 'name'>): number {
  return keyIn(kind === 'maker' ? Drawer.Makers : Drawer.Types, digestOfSlug(slug));
}

/** A search goes through this many record numbers at a time. */
export const STRETCH = 2 ** 16;

/** A word that all records of one stretch have. It begins with a private-use character, which no search can hold. */
export function stretchWordOf(priref: number): string {
  return `\ue000${Math.floor(priref / STRETCH)}`;
}

/** A card as it is stored, with the keys that it is filed under and the words that it is found by. */
export type CardRow = [card: string, keys: string, words: string];

export function toCardRow(priref: number, card: Card, words: string): CardRow {
  const { captions, nameKey, twinKeys, parents = [], parts = [] } = card;
  const keys = captions[0].topics.map(topicKeyOf);
  for (const key of twinKeys) if (!keys.includes(keyIn(Drawer.Twins, key))) keys.push(keyIn(Drawer.Twins, key));
  if (nameKey !== undefined && !twinKeys.includes(nameKey)) keys.push(keyIn(Drawer.Names, nameKey));
  for (const parent of parents) keys.push(keyIn(Drawer.PartOf, parent));
  for (const part of parts) keys.push(keyIn(Drawer.WholeOf, part));
  return [packCard(card), `[${keys.join()}]`, `${words} ${stretchWordOf(priref)}`];
}
