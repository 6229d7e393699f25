import { keyOfName, type RecordKey } from '../domain/ancestry.js';
import { type FieldContent, type ParentFields, type PublishRules, parentRuleOf } from '../domain/rules.js';
import { rememberLast } from '../platform/caches.js';
import { folded } from '../platform/wording.js';
import { isAmong, isLinkedRecord, isLinkNumber, isSameName, linkedNumberIn, ownContent } from './fields.js';
import { parsePriref, type XmlElement } from './record.js';
import { shownValueOf } from './shown-values.js';

export const USUAL_PARENT_LINKS = ['part_of_reference', 'part_of'];
/** The field by which a child may name its parent. */
export const OBJECT_NUMBER = 'object_number';
/** Remembers its last answer, since a load asks twice for each record: to judge it, and for its card. */
export const objectNumberIn = rememberLast(ownObjectNumber);

// Groups that describe another record, so that a link inside them is not this record's own.
const NOT_UPWARD = /reference$|^(parts|related|documentation)/i;
const NOT_DOWNWARD = /reference$|^(part_of|related|documentation)/i;

const withNumbers = (links: string[]): ParentFields => ({ links, prirefs: links.map((link) => `${link}.lref`) });
export const USUAL_PARENT_FIELDS = withNumbers(USUAL_PARENT_LINKS);
export const CITED_FIELDS = withNumbers(['source.title']);
export const PART_FIELDS = withNumbers(['parts_reference']);

/** As `ownContent`, and for the rule on parents the keys of the record's parents. */
export function ruleContent(record: XmlElement, field: string, rules: PublishRules): FieldContent {
  const rule = parentRuleOf(rules);
  if (field !== rule?.field) return ownContent(record, field);
  const keys = [...new Set(keysIn(record, rule.parentIn, NOT_UPWARD))];
  return {
    values: keys.filter((key) => key !== undefined).map(String),
    isFilled: keys.length > 0,
    doubts: keys.filter((key) => key === undefined),
  };
}

/**
 * What to ask of a source that knows which fields it has. If it has none that could name a parent, the first is asked
 * for all the same, so that it is refused like any unknown field of a rule.
 */
export function fieldsForParents(parentIn: ParentFields | undefined, isKnown: (field: string) => boolean): string[] {
  if (!parentIn) return [];
  const all = [...parentIn.links, ...parentIn.prirefs];
  const known = all.filter(isKnown);
  return [...(known.length > 0 ? known : all.slice(0, 1)), ...[OBJECT_NUMBER].filter(isKnown)];
}

/** The records that this one names as its parents, and as its parts. */
export function relativesNamedIn(record: XmlElement, parentIn: ParentFields): Record<'parents' | 'parts', RecordKey[]> {
  const known = (keys: (RecordKey | undefined)[]): RecordKey[] => [...new Set(keys)].filter((key) => key !== undefined);
  return {
    parents: known(keysIn(record, parentIn, NOT_UPWARD)),
    parts: known(keysIn(record, PART_FIELDS, NOT_DOWNWARD)),
  };
}

/** The numbers of the journals or books that an article was published in. */
export function citedIn(record: XmlElement): number[] {
  return keysIn(record, CITED_FIELDS, NOT_DOWNWARD)
    .filter((key) => key !== undefined)
    .filter((key) => key > 0);
}

/** Undefined stands for a record that is mentioned without a number of either kind. */
function keysIn(record: XmlElement, { links, prirefs }: ParentFields, otherLink: RegExp): (RecordKey | undefined)[] {
  const fields = [...links, ...prirefs];
  const isGroup = (child: XmlElement): boolean =>
    !isLinkedRecord(child) &&
    child.children.some(({ name }) => isAmong(name, fields)) &&
    (!otherLink.test(child.name) ||
      fields.some((field) => folded(field).startsWith(`${folded(child.name)}.reference`)));
  const groups = record.children.filter(isGroup);
  return [record, ...groups].flatMap(({ children }) => {
    const named = (field = ''): XmlElement[] =>
      children.filter((child) => isSameName(child.name, field) && !groups.includes(child));
    return prirefs.flatMap((field, at) => keysOfPairs(named(links[at]), named(field)));
  });
}

/** An object number need not be unique, so a link counts only where it has no record number beside it. */
function keysOfPairs(links: XmlElement[], numbers: XmlElement[]): (RecordKey | undefined)[] {
  const isMention = (link: XmlElement): boolean => link.text.trim() !== '' || linkedNumberIn(link) !== undefined;
  const areAligned = links.length === numbers.length;
  const areCovered = links.filter(isMention).length <= numbers.filter(isLinkNumber).length;
  const alone = links.filter((link, at) => isMention(link) && !(areAligned ? isLinkNumber(numbers[at]) : areCovered));
  return [...numbers.filter(isLinkNumber).map(({ text }) => parsePriref(text)), ...alone.map(keyOfLink)];
}

function ownObjectNumber(element: XmlElement): string | undefined {
  return ownContent(element, OBJECT_NUMBER).values[0];
}

/** A link is the parent's object number, or a part of the parent's record. */
function keyOfLink(link: XmlElement): RecordKey | undefined {
  const objectNumber = ownObjectNumber(link) ?? shownValueOf(link, 'en')?.text;
  return linkedNumberIn(link) ?? (objectNumber ? keyOfName(objectNumber) : undefined);
}
