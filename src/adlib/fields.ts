import { textOf, type XmlElement } from './record.js';

/**
 * The record's own values of a field, named in any letter case. `hasUnknown` tells of content that has no value
 * to compare: an enumeration's label without its code, or a linked record without its term.
 */
export function ownContent(record: XmlElement, field: string): { values: string[]; hasUnknown: boolean } {
  const occurrences = ownOccurrences(record, field.toLowerCase());
  // Unstructured XML has an enumeration's code and labels side by side.
  const hasCodes = occurrences.some((element) => element.attributes.lang === 'neutral' && isFilled(element));
  const found = occurrences.filter((element) => !(hasCodes && isLabel(element))).flatMap(valuesOf);
  return { values: found.filter((value) => value !== undefined), hasUnknown: found.includes(undefined) };
}

/** A field lies directly in the record or in its groups, never in both, and never in a linked record. */
function ownOccurrences(record: XmlElement, field: string): XmlElement[] {
  const isField = ({ name }: XmlElement): boolean => name.length === field.length && name.toLowerCase() === field;
  const ungrouped = record.children.filter(isField);
  if (ungrouped.length > 0) return ungrouped;
  return record.children
    .filter((child) => child.children.some(isField) && !isLinkedRecord(child, record))
    .flatMap((group) => group.children.filter(isField));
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

function valuesOf(element: XmlElement): (string | undefined)[] {
  // Older exports put an enumeration's code in an attribute.
  const code = element.attributes.option?.trim();
  if (code) return [code];
  if (!isFilled(element)) return [];
  if (isLabel(element)) return [undefined];

  const parts = element.children.filter(({ name }) => name !== 'highlight');
  if (parts.length === 0) return [textOf(element).trim()];
  const translations = parts.filter(({ name }) => name === 'value');
  const codes = translations.filter((value) => value.attributes.lang === 'neutral' && isFilled(value));
  const terms = parts.filter(({ name }) => name === 'term' || name === 'name');
  const holders = [codes, translations, terms].find((elements) => elements.length > 0);
  return holders ? holders.flatMap(valuesOf) : [undefined];
}

function isLabel({ attributes }: XmlElement): boolean {
  return /^\d+$/.test(attributes.lang ?? '');
}

function isFilled(element: XmlElement): boolean {
  return textOf(element).trim() !== '';
}
