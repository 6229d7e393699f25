import { keyOfName } from '../domain/ancestry.js';
import { type FieldContent, type ParentFields, type PublishRules, parentRuleOf } from '../domain/rules.js';
import { isLinkedRecord, isSameName, ownContent } from './fields.js';
import { parsePriref, type XmlElement } from './record.js';

/** The field by which a child may name its parent. */
export const OBJECT_NUMBER = 'object_number';

// What lies in these is said of another record, such as a child's pointer back to this one.
const OTHER_LINK = /reference$|^(parts|related|documentation)/i;

/** As `ownContent`, and for the rule on parents the keys of the record's parents. */
export function ruleContent(record: XmlElement, field: string, rules: PublishRules): FieldContent {
  const rule = parentRuleOf(rules);
  if (field !== rule?.field) return ownContent(record, field);
  const keys = [...new Set(parentKeysIn(record, rule.parentIn))];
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

/** Undefined stands for a parent that is mentioned without a number of either kind. */
function parentKeysIn(record: XmlElement, { links, prirefs }: ParentFields): (number | undefined)[] {
  const named = ({ children }: XmlElement, fields: string[]): XmlElement[] =>
    children.filter(({ name }) => fields.some((field) => isSameName(name, field)));
  const groups = record.children.filter(
    (child) =>
      !OTHER_LINK.test(child.name) && !isLinkedRecord(child) && named(child, [...links, ...prirefs]).length > 0,
  );
  return [record, ...groups].flatMap((holder) => {
    const numbers = named(holder, prirefs).filter(({ text }) => !/^\s*0*\s*$/.test(text));
    const mentions = named(holder, links).filter((link) => !groups.includes(link) && isFilled(link));
    // An object number need not be unique, so it counts only where a parent has no record number beside it.
    return [
      ...numbers.map(({ text }) => parsePriref(text)),
      ...(mentions.length > numbers.length ? mentions.map(keyOf) : []),
    ];
  });
}

function isFilled(link: XmlElement): boolean {
  return link.text.trim() !== '' || link.attributes.priref !== undefined;
}

/** A link is the parent's object number, or a part of the parent's record. */
function keyOf(link: XmlElement): number | undefined {
  const priref = parsePriref(link.attributes.priref ?? link.children.find(({ name }) => name === 'priref')?.text ?? '');
  const [objectNumber] = [
    ...ownContent(link, OBJECT_NUMBER).values,
    ...ownContent({ ...link, children: [{ ...link, name: OBJECT_NUMBER }] }, OBJECT_NUMBER).values,
  ];
  return priref ?? (objectNumber === undefined ? undefined : keyOfName(objectNumber));
}
