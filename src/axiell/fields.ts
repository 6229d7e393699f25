import type { Day } from '../domain/calendar.js';
import { type ContentOf, type FieldContent, type PublishRules, type Reason, withholdingRule } from '../domain/rules.js';
import { byPlace, type Occurrence } from './places.js';
import { type AdlibRecord, parsePriref, type XmlElement } from './record.js';

// Fields that usually link to another record, for exports that embed one without saying so.
const LINK_NAME = /reference$|^(part_of|parts|related|documentation)/i;

/** What the record itself holds in a field. An enumeration's label without its code could be any value. */
export function ownContent(record: XmlElement, field: string): FieldContent {
  const { own, doubtful } = occurrencesOf(record, field);
  const found = valuesOfAll(elementsOf(own));
  // An export can have a link's number without its term.
  const numbers = elementsOf(occurrencesOf(record, `${field}.lref`).own).filter(isLinkNumber);
  const unknowns = found.filter((value) => value === undefined);
  if (lacksTerm(own, numbers.length)) unknowns.push(undefined);
  return {
    values: found.filter((value) => value !== undefined),
    // An SQL false can be compared with `equals`, but like an unticked box it does not fill the field.
    isFilled:
      found.length > 0 ? !own.every(({ element }) => element.attributes.boolean === 'false') : numbers.length > 0,
    doubts: [...unknowns, ...valuesOfAll(elementsOf(doubtful))],
  };
}

/** Whether one of a field's links has no value: in its own element, or for one of this many numbers beside it. */
function lacksTerm(own: Occurrence[], numbers: number): boolean {
  const hasValue = ({ element }: Occurrence): boolean => valuesOf(element).length > 0;
  if (own.some((each) => linkedNumberIn(each.element) !== undefined && !hasValue(each))) return true;
  return numbers > 0 && numbers > [...byPlace(own.filter(hasValue)).values()].flat().length;
}

/** Zero stands for no link. */
export function isLinkNumber(number: XmlElement | undefined): boolean {
  return !/^\s*0*\s*$/.test(number?.text ?? '');
}

/** The number of the record that an element links to, where it has that in itself. */
export function linkedNumberIn({ attributes, children }: XmlElement): number | undefined {
  const written = [attributes.priref, attributes.linkref, children.find(({ name }) => name === 'priref')?.text];
  return written.map((text) => text && parsePriref(text)).find(Boolean) || undefined;
}

/** Names match in any case. Tags, which have two characters, do not. */
export function isSameName(a: string, b: string): boolean {
  // Lengths first: nearly every comparison of a load ends there.
  return a.length === b.length && (a === b || (a.length > 2 && a.toLowerCase() === b.toLowerCase()));
}

export function isAmong(name: string, fields: readonly string[]): boolean {
  return fields.some((field) => isSameName(field, name));
}

/** A field lies directly in the record or in its groups, and never in a linked record. */
export function occurrencesOf(record: XmlElement, field: string): { own: Occurrence[]; doubtful: Occurrence[] } {
  const ungrouped: Occurrence[] = [];
  const wrapped: Occurrence[] = [];
  let links: Set<string> | undefined;
  // Plain loops, because a load comes here several times for every record.
  for (let at = 0; at < record.children.length; at++) {
    const child = record.children[at] as XmlElement;
    const before = wrapped.length;
    for (let inner = 0; inner < child.children.length; inner++) {
      const element = child.children[inner] as XmlElement;
      if (isSameName(element.name, field)) wrapped.push({ element, holder: child });
    }
    if (wrapped.length > before) {
      links ??= linkNamesIn(record);
      if (links.has(child.name) || isLinkedRecord(child)) wrapped.length = before;
    }
    // A group is often named after its field: Material/material.
    if (wrapped.length === before && isSameName(child.name, field)) ungrouped.push({ element: child, holder: record });
  }
  if (wrapped.length === 0) return { own: ungrouped, doubtful: wrapped };
  const isInGroup = ({ holder: { name } }: Occurrence): boolean =>
    isSameName(name, field) || (ungrouped.length === 0 && !LINK_NAME.test(name));
  return { own: ungrouped.concat(wrapped.filter(isInGroup)), doubtful: wrapped.filter((each) => !isInGroup(each)) };
}

function elementsOf(occurrences: Occurrence[]): XmlElement[] {
  return occurrences.map(({ element }) => element);
}

/** Groups are named differently at every site, so a linked record is told from one by what it carries. */
export function isLinkedRecord({ attributes, children }: XmlElement): boolean {
  return (
    attributes.priref !== undefined ||
    attributes.linkref !== undefined ||
    children.some((child) => child.name === 'priref')
  );
}

/** The fields that have a `<name>.lref` beside them. */
function linkNamesIn({ children }: XmlElement): Set<string> {
  const names = new Set<string>();
  for (const { name } of children) if (name.endsWith('.lref')) names.add(name.slice(0, -'.lref'.length));
  return names;
}

/** An enumeration's labels do not count where its code is beside them. */
function valuesOfAll(elements: XmlElement[]): (string | undefined)[] {
  const hasCode = elements.some((element) => element.attributes.lang === 'neutral' && hasText(element));
  const values: (string | undefined)[] = [];
  // Not flatMap, which is slow enough to show in a load.
  for (const element of elements)
    if (!(hasCode && isLabel(element))) for (const value of valuesOf(element)) values.push(value);
  return values;
}

function valuesOf(element: XmlElement): (string | undefined)[] {
  if (element.attributes.boolean) return element.attributes.boolean === 'true' ? ['true', '1', 'x'] : ['false', '0'];
  // Older exports put an enumeration's code in an attribute.
  const code = element.attributes.option?.trim();
  if (code) return [code];
  if (!hasText(element)) return [];
  if (isLabel(element)) return [undefined];

  const parts = element.children.filter(({ name }) => name !== 'highlight');
  if (parts.length === 0) return [element.text.trim()];
  const holders = parts.filter(({ name }) => name === 'value' || name === 'term' || name === 'name');
  return holders.length > 0 ? valuesOfAll(holders) : [undefined];
}

export function isLabel({ attributes: { lang } }: XmlElement): boolean {
  return lang !== undefined && /^\d+$/.test(lang);
}

function hasText({ text }: XmlElement): boolean {
  return text.trim() !== '';
}

/** Why a record may not be published, or undefined if it may. Refresh and live pages both ask here. */
export function reasonToWithhold(
  { isDeleted, isRestricted }: AdlibRecord,
  rules: PublishRules,
  today: Day,
  contentOf: ContentOf,
): Reason | undefined {
  if (isDeleted) return 'deleted';
  return isRestricted ? 'restricted' : withholdingRule(rules, contentOf, today);
}
