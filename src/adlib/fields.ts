import type { XmlElement } from './record.js';

// Fields that usually link to another record, for exports that embed one without saying so.
const LINK_NAME = /reference$|^(part_of|parts|related|documentation)/i;

export interface Occurrence {
  element: XmlElement;
  /** Its group, or the record. */
  holder: XmlElement;
}

/**
 * What the record itself holds in a field. `doubts` are values that may or may not be its own; undefined among them
 * is content without a value to compare, such as an enumeration's label without its code.
 */
export function ownContent(
  record: XmlElement,
  field: string,
): { values: string[]; isFilled: boolean; doubts: (string | undefined)[] } {
  const { own, doubtful } = occurrencesOf(record, field);
  const found = valuesOfAll(elementsOf(own));
  // An export can have a link's number without its term.
  const links = found.length > 0 ? [] : elementsOf(occurrencesOf(record, `${field}.lref`).own).filter(hasText);
  const unknowns = [...found.filter((value) => value === undefined), ...links.map(() => undefined)];
  return {
    values: found.filter((value) => value !== undefined),
    // A table's false is a value to compare with, and also an unticked box.
    isFilled:
      links.length > 0 || (found.length > 0 && !own.every(({ element }) => element.attributes.boolean === 'false')),
    doubts: [...unknowns, ...valuesOfAll(elementsOf(doubtful))],
  };
}

/** Names match in any case. Tags, which have two characters, do not. */
export function isSameName(a: string, b: string): boolean {
  return a === b || (a.length > 2 && a.length === b.length && a.toLowerCase() === b.toLowerCase());
}

/** A field lies directly in the record or in its groups, and never in a linked record. */
export function occurrencesOf(record: XmlElement, field: string): { own: Occurrence[]; doubtful: Occurrence[] } {
  const isField = ({ name }: XmlElement): boolean => isSameName(name, field);
  const wrappers = record.children.filter((child) => child.children.some(isField) && !isLinkedRecord(child, record));
  // A group is often named after its field: Material/material.
  const ungrouped = record.children.filter((child) => isField(child) && !wrappers.includes(child));
  const isGroup = (wrapper: XmlElement): boolean =>
    isField(wrapper) || (ungrouped.length === 0 && !LINK_NAME.test(wrapper.name));
  const fieldsIn = (holders: XmlElement[]): Occurrence[] =>
    holders.flatMap((holder) => holder.children.filter(isField).map((element) => ({ element, holder })));
  return {
    own: [...ungrouped.map((element) => ({ element, holder: record })), ...fieldsIn(wrappers.filter(isGroup))],
    doubtful: fieldsIn(wrappers.filter((wrapper) => !isGroup(wrapper))),
  };
}

function elementsOf(occurrences: Occurrence[]): XmlElement[] {
  return occurrences.map(({ element }) => element);
}

/** Groups are named differently at every site, so a linked record is told from one by what it carries. */
function isLinkedRecord({ name, attributes, children }: XmlElement, record: XmlElement): boolean {
  return (
    attributes.priref !== undefined ||
    attributes.linkref !== undefined ||
    children.some((child) => child.name === 'priref') ||
    record.children.some((sibling) => sibling.name === `${name}.lref`)
  );
}

/** An enumeration's labels do not count where its code is beside them. */
function valuesOfAll(elements: XmlElement[]): (string | undefined)[] {
  const hasCode = elements.some((element) => element.attributes.lang === 'neutral' && hasText(element));
  return elements.filter((element) => !(hasCode && isLabel(element))).flatMap(valuesOf);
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

export function isLabel({ attributes }: XmlElement): boolean {
  return /^\d+$/.test(attributes.lang ?? '');
}

function hasText({ text }: XmlElement): boolean {
  return text.trim() !== '';
}
