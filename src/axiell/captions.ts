import { isDeepStrictEqual } from 'node:util';
import { keyOfName } from '../domain/ancestry.js';
import {
  type Caption,
  type Card,
  type CardPlan,
  labelOf,
  TOPIC_KINDS,
  type Topic,
  type TopicKind,
  topicSlugOf,
} from '../domain/cards.js';
import { rememberLast } from '../platform/caches.js';
import { shortened } from '../platform/wording.js';
import { MAKER_FIELDS, type Maker, makersIn } from './makers.js';
import { CITED_FIELDS, citedIn, OBJECT_NUMBER, objectNumberIn, PART_FIELDS, relativesNamedIn } from './parents.js';
import { firstPeriodIn, PERIOD_STARTS, PUBLICATION_YEAR, periodFieldsOf } from './periods.js';
import type { XmlElement } from './record.js';
import { type ShownValue, ShownValues } from './shown-values.js';

/** The fields that give most records their name. */
export const NAMING_FIELDS = ['title', 'lead_word', 'object_name', OBJECT_NUMBER];
const DESCRIPTIONS = ['description', 'content.description', 'abstract', 'label.text'];

/** The fields that a caption can show. */
export const CAPTION_FIELDS = [
  ...NAMING_FIELDS,
  ...Object.entries(MAKER_FIELDS).flatMap(([field, [qualifier = '', role = '']]) => [field, qualifier, role]),
  ...PERIOD_STARTS.flatMap(periodFieldsOf),
  PUBLICATION_YEAR,
  'production.place',
  'shelf_mark',
  ...DESCRIPTIONS,
];

const MAX_CHARACTERS = 200;
const MAX_GIST_CHARACTERS = 70;
// Of one record, so that its page does not drown in links.
const MAX_TOPICS_OF_A_KIND = 10;
const MAX_RELATIVES = 1000;

/** What a live source has to list for cards. A hidden qualifier is among them, since it keeps its value from being shown. */
export function fieldsForCards(plan: CardPlan): string[] {
  return [...CAPTION_FIELDS, ...linkFieldsOf(plan), ...CITED_FIELDS.links, ...CITED_FIELDS.prirefs];
}

const linkFieldsOf = rememberLast(({ parentIn }: CardPlan) =>
  (parentIn ? [parentIn, PART_FIELDS] : []).flatMap(({ links, prirefs }) => [...links, ...prirefs]),
);

/** What the record is called in its heading. `isTitle` is false for a term or number that stands in for one. */
export function headingOf(record: ShownValues): (ShownValue & { isTitle: boolean }) | undefined {
  const [title] = record.titles;
  const name = title ?? record.of('object_name')[0] ?? gistOf(record) ?? record.of(OBJECT_NUMBER)[0];
  return name && { text: oneLine(name.text), language: name.language, isTitle: title !== undefined };
}

/** Without its topics. */
export function captionOf(record: ShownValues, makers = makersIn(record)): Caption {
  const named = makers.filter(({ isUnknown }) => !isUnknown);
  const chief = named.find(({ share }) => share === 'creator' || share === 'director') ?? named[0];
  const all = [...new Set(named.map(makerText))];
  const place = chief ? undefined : record.of('production.place')[0];
  const number = record.of(OBJECT_NUMBER)[0] ?? record.of('shelf_mark')[0];
  const date = firstPeriodIn(record);
  return {
    name: nameOf(record),
    maker: chief && makerText(chief),
    makers:
      all.length > 1
        ? all.slice(0, MAX_TOPICS_OF_A_KIND).join('; ') + (all[MAX_TOPICS_OF_A_KIND] ? '; …' : '')
        : undefined,
    place: place && brief(place.text),
    date: date && brief(date.text),
    number: number && brief(number.text),
    topics: [],
  };
}

/** A record's card, its heading in the first language, and the words by which a search finds it. */
export function describeRecord(element: XmlElement, plan: CardPlan): { card: Card; heading: string; words: string } {
  const [language = 'en', ...otherLanguages] = plan.languages;
  const record = new ShownValues(element, plan.fields, language);
  const words = new Set<string>();
  const first = readIn(record, words);
  const { caption } = first;
  caption.topics = topicsOf(first, first);
  const others = otherLanguages.map((other) => {
    const translation = readIn(record.inLanguage(other), words);
    return { ...translation.caption, topics: topicsOf(first, translation) };
  });

  const objectNumber = objectNumberIn(element);
  const nameKey = objectNumber === undefined ? undefined : keyOfName(objectNumber);
  const captions: Card['captions'] = others.every((other) => isDeepStrictEqual(other, caption))
    ? [caption]
    : [caption, ...others];
  const twinKeys = captions.map((each) =>
    nameKey !== undefined && each.number === objectNumber ? nameKey : keyOfName(labelOf(each)),
  );
  const card: Card = { captions, nameKey, twinKeys };
  if (record.mayHave('source.title')) card.cited = citedIn(element).slice(0, MAX_RELATIVES);
  if (plan.parentIn && linkFieldsOf(plan).some((field) => record.mayHave(field))) {
    const { parents, parts } = relativesNamedIn(element, plan.parentIn);
    if (parents.length > 0) card.parents = parents.slice(0, MAX_RELATIVES);
    if (parts.length > 0) card.parts = parts.slice(0, MAX_RELATIVES);
  }
  // Hiding a field resets the stored heading only if it is one of `NAMING_FIELDS`, so no other may be used.
  const heading = record.titles[0] ?? record.of('object_name')[0] ?? record.of(OBJECT_NUMBER)[0];
  return { card, heading: brief(heading?.text ?? ''), words: [...words].join(' ').slice(0, 10 * MAX_CHARACTERS) };
}

type Reading = { caption: Caption } & Record<TopicKind, string[]>;

/** A record's caption and the names of its topics in one language. It adds to `words` what the record is found by. */
function readIn(record: ShownValues, words: Set<string>): Reading {
  const makers = makersIn(record);
  const caption = captionOf(record, makers);
  const maker = makers.filter(({ isUnknown }) => !isUnknown).map(({ name }) => name);
  const type = textsOf(record.of('object_name'));
  words.add(caption.name).add(caption.number ?? '');
  for (const texts of [textsOf(record.titles), maker, type]) for (const text of texts) words.add(text);
  return { caption, maker, type };
}

/** Hundreds of records may be a "bottle", so one without a title takes the start of its description too. */
function nameOf(record: ShownValues): string {
  const [title] = record.titles;
  if (title) return brief(title.text);
  const words = textsOf([record.of('object_name')[0], gistOf(record)]).join(': ');
  return brief(words.replace(/^\p{Ll}/u, (initial) => initial.toUpperCase()) || (headingOf(record)?.text ?? ''));
}

/** The first sentence of its description, or the start of that. */
function gistOf(record: ShownValues): ShownValue | undefined {
  for (const field of DESCRIPTIONS) {
    const [description] = record.of(field);
    if (!description) continue;
    // A short word before a full stop is more likely an abbreviation.
    const [sentence = ''] = description.text.split(/\n|(?<=\p{Ll}{4})\.(?: |$)/u, 1);
    return { ...description, text: shortened(oneLine(sentence), MAX_GIST_CHARACTERS) };
  }
  return undefined;
}

/** Slugs come from the first language. Translated names are matched by position, so only if the counts are equal. */
function topicsOf(first: Reading, shown: Reading): Topic[] {
  const topics: Topic[] = [];
  for (const kind of TOPIC_KINDS) {
    const names = shown[kind].length === first[kind].length ? shown[kind] : first[kind];
    const most = topics.length + MAX_TOPICS_OF_A_KIND;
    for (const [at, name] of first[kind].entries()) {
      const slug = topicSlugOf(brief(name));
      if (slug === '' || topics.some((topic) => topic.kind === kind && topic.slug === slug)) continue;
      if (topics.push({ kind, slug, name: brief(names[at] ?? name) }) === most) break;
    }
  }
  return topics;
}

/** Shortens only the name, so that the qualifier and the role both stay. */
function makerText({ text, name }: Maker): string {
  return oneLine(name.length > MAX_CHARACTERS ? text.replace(name, () => brief(name)) : text);
}

function textsOf(values: (ShownValue | undefined)[]): string[] {
  return values.filter((value) => value !== undefined).map(({ text }) => text);
}

export function brief(text: string): string {
  return shortened(oneLine(text), MAX_CHARACTERS);
}

function oneLine(text: string): string {
  return /\s\s|[^\S ]/.test(text) ? text.replace(/\s+/g, ' ') : text;
}
