import { groupBy } from '../platform/group-by.js';
import { withDublinCore } from './dublin-core.js';
import { isSameName, type Occurrence, occurrencesOf } from './fields.js';
import { isPrivateName, withoutFilePaths } from './private-fields.js';
import type { XmlElement } from './record.js';

export interface ShownValue {
  text: string;
  language?: string;
}

// Any linked record may have these two, so they count only in a group that is named after them.
const GROUP_NAMES = new Map([
  ['title', /tit/i],
  ['description', /schr|scr/i],
]);
// The photographer of a reproduction is not the maker of the work.
const MEDIA_GROUP = /^(reproduction|media)/i;
const OTHER_SUBJECT = /^(exhibition|tentoonstelling|ausstellung|exposition)/i;
const TEXT_MARKUP = /^(highlight|[abipu]|em|strong|su[bp]|span|br|div|[ou]l|li)$/i;
const PLACEHOLDER = /^(-*|0000(-00-00)?)$/;

/** The fields that can give a record its name. */
export const NAMING_FIELDS = ['title', 'lead_word', 'object_name', 'object_number'];

/** Reads the allowed fields of one record, in one language. */
export class ShownValues {
  private readonly record: XmlElement;

  constructor(
    record: XmlElement,
    private readonly allowed: readonly string[],
    private readonly language: string,
  ) {
    this.record = withDublinCore(record);
  }

  of(field: string): ShownValue[] {
    return this.occurrences(field).flatMap(({ element }) => this.valueIn(element) ?? []);
  }

  /** Each value with the texts that stand beside it: in its group, or at its position in an unstructured record. */
  withCompanions(field: string, others: string[]): (ShownValue & { companions: (string | undefined)[] })[] {
    const byHolder = (name: string): Map<XmlElement, Occurrence[]> =>
      groupBy(this.occurrences(name), ({ holder }) => holder);
    const candidates = others.map(byHolder);
    return [...byHolder(field)].flatMap(([holder, own]) =>
      own.flatMap(({ element }, at) => {
        const companions = candidates.map((all) => {
          // Where empty occurrences were left out, positions say nothing.
          const beside = all.get(holder);
          const companion = beside?.length === own.length ? beside[at] : undefined;
          return companion && this.valueIn(companion.element)?.text;
        });
        const value = this.valueIn(element);
        return value ? { ...value, companions } : [];
      }),
    );
  }

  /** With its article, which libraries keep apart. */
  get titles(): ShownValue[] {
    const titles = this.of('title');
    const [first, ...others] = titles;
    if (!first || this.occurrences('lead_word').length === 0) return titles;
    const grouped = this.withCompanions('title', ['lead_word'])[0]?.companions[0];
    const article = grouped ?? (others.length === 0 ? this.of('lead_word')[0]?.text : undefined);
    const prefix = article === undefined ? '' : /['’]$/.test(article) ? article : `${article} `;
    return [{ ...first, text: prefix + first.text }, ...others];
  }

  /** What the record is called in a heading or a list. */
  get name(): ShownValue | undefined {
    const name = this.titles[0] ?? this.of('object_name')[0] ?? this.of('object_number')[0];
    return name && { ...name, text: name.text.replace(/\s+/g, ' ') };
  }

  private occurrences(field: string): Occurrence[] {
    if (!this.allowed.some((name) => isSameName(name, field))) return [];
    let last: { holder: XmlElement; isOwn: boolean } | undefined;
    const own = occurrencesOf(this.record, field).own.filter(({ holder }) => {
      // A group's occurrences follow each other, and it is judged once.
      if (last?.holder !== holder) last = { holder, isOwn: holder === this.record || isSurelyGroup(holder, field) };
      return last.isOwn;
    });
    return inNearestLanguage(own, ({ element }) => element, this.language);
  }

  private valueIn(element: XmlElement): ShownValue | undefined {
    const value = shownValueOf(element, this.language);
    const text = withoutFilePaths(value?.text ?? '');
    return PLACEHOLDER.test(text) ? undefined : { ...value, text };
  }
}

/** For a link: the record's own first value, in the nearest language where it has several. */
export function firstValueIn(record: XmlElement, field: string, language: string): string | undefined {
  const own = occurrencesOf(record, field).own.filter(
    ({ holder }) => holder === record || isSurelyGroup(holder, field),
  );
  return inNearestLanguage(own, ({ element }) => element, language)
    .map(({ element }) => shownValueOf(element, language)?.text)
    .find(Boolean);
}

/** Of a linked record only the term, name or reference is taken: the rest of it may be private. */
export function shownValueOf(element: XmlElement, language: string): ShownValue | undefined {
  const parts = element.children.filter(({ name }) => !TEXT_MARKUP.test(name));
  if (parts.length === 0) return { text: textOf(element), language: languageOf(element) };
  const holders = [['value', 'text'], ['term'], ['name'], ['reference_number']].map((names) =>
    parts.filter(({ name }) => names.includes(name)),
  );
  const nearest = holders.map((translations) => nearestOf(translations, language)).find(Boolean);
  return nearest && shownValueOf(nearest, language);
}

function textOf({ text, children }: XmlElement): string {
  const isAllParagraphs = children.length > 1 && children.every(({ name }) => name === 'p');
  return isAllParagraphs ? children.map((paragraph) => paragraph.text.trim()).join('\n') : text.trim();
}

/** Stricter than the publish rules: a wrong guess here would show what belongs to a donor or a valuation. */
function isSurelyGroup({ name, children }: XmlElement, field: string): boolean {
  if (isPrivateName(name) || (OTHER_SUBJECT.test(name) && !OTHER_SUBJECT.test(field))) return false;
  if (children.some((child) => child.name === 'term' || child.name === 'name')) return false;
  if (MEDIA_GROUP.test(name)) return MEDIA_GROUP.test(field);
  return GROUP_NAMES.get(field)?.test(name) ?? true;
}

/** Axiell numbers the languages of an enumeration's labels. */
const NUMBERED_LANGUAGES: Record<string, string> = {
  0: 'en',
  1: 'nl',
  2: 'fr',
  3: 'de',
  4: 'ar',
  5: 'it',
  6: 'el',
  9: 'sv',
  10: 'he',
  14: 'zh',
};

/** Undefined for a value that is in no language, or in one that we cannot name. */
function languageOf(element: XmlElement): string | undefined {
  const mark = markOf(element);
  return /^[a-z]{2,3}(-[a-z0-9]{2,8})*$/i.test(mark) ? mark : NUMBERED_LANGUAGES[Number.parseInt(mark, 10)];
}

/** Of values that may be translations of each other: those in the nearest language, and those that name none. */
function inNearestLanguage<T>(values: T[], elementOf: (value: T) => XmlElement, wanted: string): T[] {
  const marked = values.map(elementOf).filter((element) => markOf(element) !== '');
  const nearest = nearestOf(marked, wanted) ?? marked[0];
  return nearest ? values.filter((value) => ['', markOf(nearest)].includes(markOf(elementOf(value)))) : values;
}

/** The filled translation that serves a reader of this language best. */
function nearestOf(translations: XmlElement[], wanted: string): XmlElement | undefined {
  return translations
    .filter(({ text }) => text.trim() !== '')
    .sort((a, b) => distance(a, wanted) - distance(b, wanted))[0];
}

function distance(element: XmlElement, wanted: string): number {
  const language = languageOf(element)?.toLowerCase();
  const primary = language?.split('-')[0];
  const mark = markOf(element);
  return [
    language === wanted.toLowerCase(),
    primary === wanted.split('-')[0],
    mark === '',
    element.attributes.invariant?.toLowerCase() === 'true',
    primary === 'en',
    mark !== 'neutral',
    true,
  ].indexOf(true);
}

function markOf({ attributes }: XmlElement): string {
  return (attributes.lang ?? attributes['xml:lang'] ?? attributes.language ?? '').trim();
}
