import { folded } from '../platform/wording.js';
import { type Day, dayOfBound, lagOf, periodOf } from './calendar.js';

/** A field, and one test of its values: `equals`, `oneOf`, `startsWith`, or the dates. Without a test, any value will do. */
export interface Rule {
  field: string;
  equals?: string;
  /** Only in a Require. An Exclude with several values is a rule for each, so that a misspelt one is noticed. */
  oneOf?: string[];
  startsWith?: string;
  before?: string;
  notBefore?: string;
  /**
   * Set for `<RequireParent/>`, which counts as an Exclude because losing its field would publish records. `field` is
   * then only a description. No record matches on its own: the catalogue decides from its ancestors.
   */
  parentIn?: ParentFields;
}

/**
 * The fields that name a record's parent. `links` hold its object number or an embedded part of its record, and
 * `prirefs`, at the same index, its record number.
 */
export interface ParentFields {
  links: string[];
  prirefs: string[];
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

export type ContentOf = (field: string) => FieldContent;

/** How a field stands to a rule: it fits, some of its days do, it is empty, it has another value, or that cannot be told. */
export const OUTCOMES = ['matches', 'overlaps', 'lacks', 'differs', 'unclear'] as const;
export type RuleOutcome = (typeof OUTCOMES)[number];

/** The rule that withholds, by its place in `rulesOf`, and how the field stands to it. */
type RuleReason = `${RuleOutcome} ${number}`;

/** The reasons for which a record is withheld although it passes the rules itself. */
export const PASSED_REASONS = ['closed parent', 'no address', 'shared address'] as const;

/** Why a record is not public. `held back` is the gate's doing: the rules would publish it. */
export type Reason =
  RuleReason | (typeof PASSED_REASONS)[number] | 'deleted' | 'restricted' | 'unreadable' | 'absent' | 'held back';

export function rulesOf({ require, exclude }: PublishRules): Rule[] {
  return [...require, ...exclude];
}

export function fieldsOf(rules: PublishRules): string[] {
  return [...new Set(rulesOf(rules).map(({ field }) => field))];
}

/** The fields that a source must know. The parent rule is left out, since its `field` is only a description. */
export function namedFieldsOf({ require, exclude }: PublishRules): string[] {
  return fieldsOf({ require, exclude: exclude.filter(({ parentIn }) => !parentIn) });
}

type ParentRule = Rule & { parentIn: ParentFields };

export function parentRuleOf({ exclude }: PublishRules): ParentRule | undefined {
  return exclude.find((rule): rule is ParentRule => rule.parentIn !== undefined);
}

export function isOnDates({ before, notBefore }: Rule): boolean {
  return before !== undefined || notBefore !== undefined;
}

export function takesAnyValue(rule: Rule): boolean {
  return (rule.equals ?? rule.oneOf ?? rule.startsWith ?? rule.parentIn) === undefined && !isOnDates(rule);
}

export function outcomeOf(rule: Rule, content: FieldContent, today: Day): RuleOutcome {
  if (isOnDates(rule)) return outcomeOfDates(rule, content, today);
  const { values, isFilled, doubts } = content;
  const matches = (value: string | undefined): boolean => value === undefined || fits(rule, value);
  if (takesAnyValue(rule) ? isFilled : values.some(matches)) return 'matches';
  if (doubts.some(matches)) return 'unclear';
  return values.length > 0 ? 'differs' : 'lacks';
}

export function fits({ equals, oneOf, startsWith, parentIn }: Rule, value: string): boolean {
  if (equals !== undefined) return folded(value) === folded(equals);
  if (startsWith !== undefined) return folded(value).startsWith(folded(startsWith));
  return oneOf?.some((each) => folded(value) === folded(each)) ?? !parentIn;
}

/** A record matches only if every day that its dates may stand for does, and differs only if none does. */
function outcomeOfDates({ before, notBefore }: Rule, { values, doubts }: FieldContent, today: Day): RuleOutcome {
  const from = notBefore === undefined ? -Infinity : dayOfBound(notBefore, today);
  const until = before === undefined ? Infinity : dayOfBound(before, today);
  function outcomeOfOne(value: string | undefined): RuleOutcome {
    const period = periodOf(value ?? '');
    if (!period) return 'unclear';
    if (period.last < from || period.first >= until) return 'differs';
    return period.first >= from && period.last < until ? 'matches' : 'overlaps';
  }
  const outcomes = new Set(values.map(outcomeOfOne));
  const [only = 'lacks'] = outcomes;
  if (outcomes.has('unclear') || doubts.includes(undefined)) return 'unclear';
  if (outcomes.size > 1) return 'overlaps';
  return excludes(only) || doubts.every((doubt) => outcomeOfOne(doubt) === 'differs') ? only : 'unclear';
}

/** A rule that cannot be judged withholds, whichever kind it is. */
export function excludes(outcome: RuleOutcome): boolean {
  return outcome !== 'lacks' && outcome !== 'differs';
}

/** Undefined if every Require holds and no Exclude does. */
export function withholdingRule(rules: PublishRules, contentOf: ContentOf, today: Day): RuleReason | undefined {
  for (const [at, rule] of rulesOf(rules).entries()) {
    const outcome = outcomeOf(rule, contentOf(rule.field), today);
    if (at < rules.require.length ? outcome !== 'matches' : excludes(outcome)) return `${outcome} ${at}`;
  }
  return undefined;
}

/** The bounds that move with the day, each as its field and how far it lies behind. */
export function movingBoundsOf(rules: PublishRules | undefined): { field: string; lag: Day }[] {
  return (rules ? rulesOf(rules) : []).flatMap(({ field, before, notBefore }) =>
    [before, notBefore].flatMap((bound) => {
      const lag = lagOf(bound ?? '');
      return lag === undefined ? [] : { field, lag };
    }),
  );
}

/** The last day on which these bounds are sure to give what they give today. Infinity if no later day can change that. */
export function lastDayOfVerdict(bounds: ReturnType<typeof movingBoundsOf>, contentOf: ContentOf, today: Day): Day {
  let lastDay = Infinity;
  for (const { field, lag } of bounds) {
    const { values, doubts } = contentOf(field);
    for (const period of [...values, ...doubts].map((value) => periodOf(value ?? ''))) {
      const ends = period ? [period.first + lag, period.last + lag] : [];
      lastDay = Math.min(lastDay, ...ends.filter((end) => end >= today));
    }
  }
  return lastDay;
}

/** The same for two rules that always hold together. Only a tag, which has two characters, is case-sensitive. */
export function ruleKey({ field, equals, oneOf, startsWith, before, notBefore }: Rule): string {
  const tests = { '=': equals ?? oneOf?.map(folded).sort().join('\n'), '^': startsWith, '<': before, '>': notBefore };
  const written = Object.entries(tests).map(([sign, value]) => (value === undefined ? '' : sign + folded(value)));
  return (field.length > 2 ? field.toLowerCase() : field) + written.join('');
}

/** What a value has to be, to follow "is". */
export function describeTest({ equals, oneOf, startsWith, before, notBefore }: Rule): string {
  const values = (equals === undefined ? oneOf : [equals])?.map((value) => `"${value}"`).join(' or ');
  const dates = [notBefore && `${notBefore} or later`, before && `before ${before}`].filter(Boolean).join(' and ');
  return values ?? (startsWith === undefined ? dates || 'filled' : `a value that starts with "${startsWith}"`);
}

export function describeRule(rule: Rule): string {
  return `${rule.field} is ${describeTest(rule)}`;
}

function describeOpposite(rule: Rule): string {
  const { field, startsWith, before, notBefore, parentIn } = rule;
  if (parentIn) return 'all that it is part of is public';
  if (takesAnyValue(rule)) return `it has no ${field}`;
  if (startsWith !== undefined) return `${field} does not start with "${startsWith}"`;
  const sides = [notBefore && `before ${notBefore}`, before && `${before} or later`].filter(Boolean);
  return isOnDates(rule) ? `${field} is empty or ${sides.join(', or ')}` : `${field} is not ${describeTest(rule)}`;
}

/** What is true of a record that passes them. */
export function describeRules({ require, exclude }: PublishRules): string[] {
  return [...require.map(describeRule), ...exclude.map(describeOpposite)];
}

/** As it stands in mapper.xml. */
export function spellRule(name: 'Require' | 'Exclude', { oneOf, parentIn, ...attributes }: Rule): string {
  if (parentIn) return `<RequireParent/> with ${attributes.field}`;
  const written = Object.entries(attributes).map(([key, value]) => (value === undefined ? '' : ` ${key}="${value}"`));
  const values = oneOf?.map((value) => `<Value>${value}</Value>`).join('');
  return `<${name}${written.join('')}${values ? `>${values}</${name}>` : '/>'}`;
}
