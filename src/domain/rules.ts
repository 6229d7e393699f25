import { folded } from '../platform/wording.js';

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

/** How a field stands to a rule: it fits, it is empty, it has some other value, or that cannot be told. */
export type RuleOutcome = 'matches' | 'lacks' | 'differs' | 'unclear';

/** The rule that withholds, by its place in `rulesOf`, and how the field stands to it. */
type RuleReason = `${RuleOutcome} ${number}`;

/** Why a record is not public. `held back` is the gate's doing: the rules would publish it. */
export type Reason = RuleReason | 'deleted' | 'restricted' | 'unreadable' | 'absent' | 'held back';

export function rulesOf({ require, exclude }: PublishRules): Rule[] {
  return [...require, ...exclude];
}

export function fieldsOf(rules: PublishRules): string[] {
  return [...new Set(rulesOf(rules).map(({ field }) => field))];
}

export function outcomeOf({ equals }: Rule, { values, isFilled, doubts }: FieldContent): RuleOutcome {
  const matches = (value: string | undefined): boolean =>
    value === undefined || equals === undefined || folded(value) === folded(equals);
  if (equals === undefined ? isFilled : values.some(matches)) return 'matches';
  if (doubts.some(matches)) return 'unclear';
  return values.length > 0 ? 'differs' : 'lacks';
}

/** A rule that cannot be judged withholds, whichever kind it is. */
export function excludes(outcome: RuleOutcome): boolean {
  return outcome === 'matches' || outcome === 'unclear';
}

/** Undefined if every Require holds and no Exclude does. */
export function withholdingRule(
  rules: PublishRules,
  contentOf: (field: string) => FieldContent,
): RuleReason | undefined {
  for (const [at, rule] of rulesOf(rules).entries()) {
    const outcome = outcomeOf(rule, contentOf(rule.field));
    if (at < rules.require.length ? outcome !== 'matches' : excludes(outcome)) return `${outcome} ${at}`;
  }
  return undefined;
}

/** The same for two rules that always hold together. Only a tag, which has two characters, is case-sensitive. */
export function ruleKey({ field, equals }: Rule): string {
  return (field.length > 2 ? field.toLowerCase() : field) + (equals === undefined ? '' : `=${folded(equals)}`);
}

export function describeRule({ field, equals }: Rule): string {
  return equals === undefined ? `${field} is filled` : `${field} is "${equals}"`;
}

/** What is true of a record that passes them. */
export function describeRules({ require, exclude }: PublishRules): string[] {
  return [...require.map(describeRule), ...exclude.map((rule) => `it is not so that ${describeRule(rule)}`)];
}

/** As it stands in mapper.xml. */
export function spellRule(name: 'Require' | 'Exclude', { field, equals }: Rule): string {
  return `<${name} field="${field}"${equals === undefined ? '' : ` equals="${equals}"`}/>`;
}
