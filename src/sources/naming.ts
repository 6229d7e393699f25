import type { FieldDefinition } from '../adlib/common-fields.js';
import { isSameName } from '../adlib/fields.js';
import { type FieldValue, xmlName } from './record-builder.js';

/**
 * The fields that a tag or heading fills: the one that it stands for, and one of its own name if a rule uses that.
 * What is unknown keeps its name.
 */
export function fieldsFor(
  written: string,
  known: FieldDefinition | undefined,
  ruleFields: string[],
): FieldValue['field'][] {
  const asWritten = { name: xmlName(written) };
  if (!known) return [asWritten];
  const isRuleName =
    ruleFields.some((field) => isSameName(field, asWritten.name)) && !isSameName(known.name, asWritten.name);
  return isRuleName ? [known, asWritten] : [known];
}

/** A tag that begins with a digit is written with `_` in front, as its element is. */
export function isTag(field: string): boolean {
  return /^(_\d.|..)$/.test(field);
}
