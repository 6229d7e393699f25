import { rememberRecent } from '../platform/caches.js';
import type { RecordKey } from './ancestry.js';
import { slugOf } from './record-links.js';
import type { ParentFields } from './rules.js';

// A card is what other pages may say of a public record: lists, topics, search results and its relatives' pages. It
// is made from the record's own allowed fields, and goes when the record does.

export const TOPIC_KINDS = ['maker', 'type'] as const;
export type TopicKind = (typeof TOPIC_KINDS)[number];

/** A maker or object name. */
export interface Topic {
  kind: TopicKind;
  /** From its name in the database's first language. */
  slug: string;
  name: string;
}

/** What tells a record from the others, in one language. */
export interface Caption {
  /** Its title, or what stands in for one. Empty if it has only its record number. */
  name: string;
  /** Its chief maker, with qualifier and role. */
  maker?: string;
  /** All who are named, where that is more than its chief maker. */
  makers?: string;
  /** Only where it has no maker. */
  place?: string;
  date?: string;
  /** Its object number or shelf mark. */
  number?: string;
  topics: Topic[];
}

export interface Card {
  /** In the order of the plan's languages. One stands for all where they are alike. */
  captions: [Caption, ...Caption[]];
  /** The key of its object number, by which other records may refer to it. */
  nameKey?: RecordKey;
  /** One for each caption. Records that share a key look alike, so their pages need more to tell them apart. */
  twinKeys: RecordKey[];
  /** The relatives that it names itself. */
  parents?: RecordKey[];
  parts?: RecordKey[];
  /** The numbers of the journals or books that it was published in, whose title its `source.title` copies. */
  cited?: number[];
}

/** The settings that cards are made by. */
export interface CardPlan {
  fields: string[];
  languages: string[];
  /** Absent where relatives are hidden. */
  parentIn?: ParentFields;
}

// A slug goes into a URL, whose length is limited.
const MAX_SLUG_CHARACTERS = 100;

export const topicSlugOf = rememberRecent((name) =>
  [...slugOf(name)].slice(0, MAX_SLUG_CHARACTERS).join('').replace(/-$/, ''),
);

/** For a page's title or a link: "Low tide · Varrow, Edith · 1890 (AHM 12)". `more` joins the number. */
export function labelOf({ name, maker, place, date, number }: Caption, more?: string): string {
  const numbers = [number === name ? undefined : number, more].filter(Boolean).join(', ');
  return [name, maker, place, date].filter(Boolean).join(' · ') + (numbers && ` (${numbers})`);
}
