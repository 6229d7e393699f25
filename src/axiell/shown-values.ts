import { withDublinCore } from './dublin-core.js';
import { isAmong, occurrencesOf } from './fields.js';
import { NameSieve } from './name-sieve.js';
import { byPlace, type Occurrence } from './places.js';
import { plainTextOf } from './plain-text.js';
import { isPrivateName, withoutFilePaths } from './private-fields.js';
import type { XmlElement } from './record.js';
import { inNearestLanguage, languageOf, nearestOf } from './translations.js';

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
const TEXT_MARKUP = /^(highlight|[abipu]|em|strong|su[bp]|span|font|br|div|[ou]l|li|h[1-6])$/i;
const VALUE_HOLDERS = [/^(value|text)$/, /^term$/, /^name$/, /^reference_number$/, /(^|:)prefLabel$/, /(^|:)Concept$/];
const PLACEHOLDER = /^(-*|0000(-00-00)?)$/;

/** A value, and what the record says of it in other fields. */
export interface AccompaniedValue extends ShownValue {
  element: XmlElement;
  /** The texts of those fields, where they may be shown. */
  companions: (string | undefined)[];
  /** The same texts, hidden ones included. They are for judging the value, and must not be shown. */
  unfiltered: (string | undefined)[];
}

/** Whether the record has this companion of a value, and may not show it. */
export function lacksCompanion({ companions, unfiltered }: AccompaniedValue, at: number): boolean {
  return companions[at] !== unfiltered[at];
}

/** Reads the allowed fields of one record, in one language. A load asks it of every record, hence the plain loops. */
export class ShownValues {
  private readonly record: XmlElement;
  /** Most of the fields that are asked for are not there, and this says so at once. */
  private readonly names = new NameSieve();
  private readonly values = new Map<string, ShownValue[]>();

  constructor(
    private readonly original: XmlElement,
    private readonly allowed: readonly string[],
    readonly language: string,
  ) {
    this.record = withDublinCore(original);
    for (const child of this.record.children) {
      this.names.add(child.name);
      for (const { name } of child.children) this.names.add(name);
    }
  }

  inLanguage(language: string): ShownValues {
    return language === this.language ? this : new ShownValues(this.original, this.allowed, language);
  }

  shows(field: string): boolean {
    return this.allowed.includes(field) || isAmong(field, this.allowed);
  }

  /** False only if the record surely lacks it. */
  mayHave(field: string): boolean {
    return this.names.mayHave(field);
  }

  of(field: string): ShownValue[] {
    return this.mayHave(field) && this.shows(field) ? this.unfiltered(field) : [];
  }

  /** The values even of a hidden field. They are for judging the record, and must not be shown. */
  unfiltered(field: string): ShownValue[] {
    let values = this.values.get(field);
    if (!values) {
      values = this.occurrences(field)
        .map(({ element }) => this.valueIn(element))
        .filter((value) => value !== undefined);
      this.values.set(field, values);
    }
    return values;
  }

  /** Each value with the texts that stand beside it: in its group, or at its position in an unstructured record. */
  withCompanions(field: string, others: string[]): AccompaniedValue[] {
    const values: AccompaniedValue[] = [];
    if (!this.mayHave(field) || !this.shows(field)) return values;
    const candidates = others.map((other) => (this.mayHave(other) ? byPlace(this.inAllLanguages(other)) : undefined));
    for (const [holder, positions] of byPlace(this.occurrences(field))) {
      for (let position = 0; position < positions.length; position++) {
        const element = nearestOf(positions[position] ?? [], this.language);
        const value = element && this.valueIn(element);
        if (!value) continue;
        const unfiltered = candidates.map((all) => {
          const translations = all?.get(holder)?.[position];
          const companion = translations && nearestOf(translations, this.language);
          return companion && this.valueIn(companion)?.text;
        });
        const companions = unfiltered.map((text, at) => (text && this.shows(others[at] ?? '') ? text : undefined));
        values.push({ text: value.text, language: value.language, element, companions, unfiltered });
      }
    }
    return values;
  }

  /** The first title gets back its leading article, which libraries keep in `lead_word`. */
  get titles(): ShownValue[] {
    const titles = this.of('title');
    const [first, ...others] = titles;
    const [leadWord] = first ? this.of('lead_word') : [];
    if (!first || !leadWord) return titles;
    const grouped = this.withCompanions('title', ['lead_word'])[0]?.companions[0];
    const article = grouped ?? (others.length === 0 ? leadWord.text : undefined);
    const prefix = article === undefined ? '' : /['’]$/.test(article) ? article : `${article} `;
    return [{ ...first, text: prefix + first.text }, ...others];
  }

  private occurrences(field: string): Occurrence[] {
    return this.mayHave(field)
      ? inNearestLanguage(this.inAllLanguages(field), ({ element }) => element, this.language)
      : [];
  }

  private inAllLanguages(field: string): Occurrence[] {
    const found = occurrencesOf(this.record, field).own;
    let last: { holder: XmlElement; isOwn: boolean } | undefined;
    return found.filter(({ holder }) => {
      // A group's occurrences follow each other, and it is judged once.
      if (last?.holder !== holder)
        last = {
          holder,
          isOwn: holder === this.record || (isSurelyGroup(holder, field) && !this.isOtherRecord(holder)),
        };
      return last.isOwn;
    });
  }

  /** Recognises an embedded record that has no priref: it has a title, or an object number besides the record's own. */
  private isOtherRecord({ name, children }: XmlElement): boolean {
    const has = (holder: XmlElement[], field: string): boolean => holder.some((child) => child.name === field);
    if (has(children, 'title') && !GROUP_NAMES.get('title')?.test(name)) return true;
    return (
      has(children, 'object_number') &&
      name.toLowerCase() !== 'object_number' &&
      has(this.record.children, 'object_number')
    );
  }

  private valueIn(element: XmlElement): ShownValue | undefined {
    // The journal of an article may be embedded whole.
    const journal = element.name === 'source.title' ? occurrencesOf(element, 'title').own[0]?.element : undefined;
    const value = shownValueOf(journal ?? element, this.language);
    const text = withoutFilePaths(plainTextOf(value?.text ?? ''));
    return PLACEHOLDER.test(text) ? undefined : { text, language: value?.language };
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
  for (const holder of VALUE_HOLDERS) {
    const translations = parts.filter(({ name }) => holder.test(name));
    const nearest = nearestOf(translations, language);
    if (nearest) return shownValueOf(nearest, language);
  }
  return undefined;
}

function textOf({ text, children }: XmlElement): string {
  return children.length > 0
    ? text
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean)
        .join('\n')
    : text.trim();
}

/** Stricter than the publish rules: a wrong guess here would show what belongs to a donor or a valuation. */
function isSurelyGroup({ name, children }: XmlElement, field: string): boolean {
  if (isPrivateName(name) || (OTHER_SUBJECT.test(name) && !OTHER_SUBJECT.test(field))) return false;
  if (children.some((child) => child.name === 'term' || child.name === 'name')) return false;
  if (MEDIA_GROUP.test(name)) return MEDIA_GROUP.test(field);
  return GROUP_NAMES.get(field)?.test(name) ?? true;
}
