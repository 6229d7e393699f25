import { isSameName } from '../../axiell/fields.js';
import type { Guard, RuleSet, Subject } from '../../catalogue/history.js';
import { type PublishRules, type Rule, ruleKey } from '../../domain/rules.js';
import { searchOf } from '../../settings/source-settings.js';
import { descriptorOf } from '../../sources/descriptors.js';
import type { Criteria } from '../plan.js';

export function ruleSetOf({ database: { publish, hasPublish, source }, layout }: Criteria): RuleSet {
  const pictureExcludes = layout.summary?.images?.rules.exclude ?? [];
  return { publish, pictureExcludes, hasPublish, search: searchOf(source) };
}

export function guardsOf(criteria: Criteria): Guard[] {
  const { source, publish } = criteria.database;
  const rights: Guard = { key: 'record rights', of: 'records', place: publish.exclude.length };
  return [...guardsIn(ruleSetOf(criteria)), ...(descriptorOf(source).appliesRights ? [rights] : [])];
}

export function guardsIn({ publish, pictureExcludes }: RuleSet): Guard[] {
  const guarding =
    (of: Subject) =>
    (rule: Rule, place: number): Guard => ({ key: `${of} ${ruleKey(rule)}`, of, place, rule });
  return [...publish.exclude.map(guarding('records')), ...pictureExcludes.map(guarding('pictures'))];
}

export function guardSameField(one: Guard, other: Guard): boolean {
  return (
    one.of === other.of &&
    one.rule !== undefined &&
    other.rule !== undefined &&
    isSameName(one.rule.field, other.rule.field)
  );
}

/** The rules that an edit has moved from Require to Exclude, or the other way. */
export function reversedRules(old: PublishRules, now: PublishRules): Rule[] {
  const moved = (kind: keyof PublishRules, other: keyof PublishRules): Rule[] =>
    rulesNotIn(old[kind], now[kind]).filter(
      (rule) => rulesNotIn(rulesNotIn(now[other], old[other]), [rule]).length === 0,
    );
  return [...moved('require', 'exclude'), ...moved('exclude', 'require')];
}

export function rulesNotIn(others: Rule[], rules: Rule[]): Rule[] {
  return rules.filter((rule) => !others.some((other) => ruleKey(other) === ruleKey(rule)));
}
