import { folded } from './wording.js';

export interface Rule {
  field: string;
  /** Without it, any value will do. */
  equals?: string;
}

export interface PublishRules {
  require: Rule[];
  exclude: Rule[];
}

/** What a record holds in one field. */
export interface FieldContent {
  /** The non-empty occurrences, trimmed; enumerations by their neutral code. */
  values: string[];
  isFilled: boolean;
  /** Values that may not be the record's own. Undefined stands for content that could be any value. */
  doubts: (string | undefined)[];
}

export function fieldsOf({ require, exclude }: PublishRules): string[] {
  return [...new Set([...require, ...exclude].map(({ field }) => field))];
}

/** Every Require holds and no Exclude does. A rule that cannot be judged withholds, whichever kind it is. */
export function isPublic(rules: PublishRules, contentOf: (field: string) => FieldContent): boolean {
  return (
    rules.require.every((rule) => judge(rule, contentOf(rule.field)) === true) &&
    rules.exclude.every((rule) => judge(rule, contentOf(rule.field)) === false)
  );
}

export function describeRule({ field, equals }: Rule): string {
  return equals === undefined ? `${field} is filled` : `${field} is "${equals}"`;
}

/** What is true of a record that passes them. */
export function describeRules({ require, exclude }: PublishRules): string[] {
  return [...require.map(describeRule), ...exclude.map((rule) => `it is not so that ${describeRule(rule)}`)];
}

function judge({ equals }: Rule, { values, isFilled, doubts }: FieldContent): boolean | undefined {
  const matches = (value: string | undefined): boolean =>
    value === undefined || equals === undefined || folded(value) === folded(equals);
  if (equals === undefined ? isFilled : values.some(matches)) return true;
  return doubts.some(matches) ? undefined : false;
}
