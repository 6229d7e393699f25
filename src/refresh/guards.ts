import type { Guard, RuleSet, Subject } from '../catalogue/history.js';
import { keyOf, type Rule } from '../model/publish.js';
import { searchOf } from '../settings/source-settings.js';
import type { Criteria } from './plan.js';

export function ruleSetOf({ database: { publish, hasPublish, source }, presentation }: Criteria): RuleSet {
  const pictureExcludes = presentation.summary?.images?.rules.exclude ?? [];
  return { publish, pictureExcludes, hasPublish, search: searchOf(source) };
}

/** In the order of a record's findings. */
export function guardsOf(criteria: Criteria): Guard[] {
  const { source } = criteria.database;
  const hasRights = source.type === 'sql' && !source.ignoresRights;
  return [...(hasRights ? [{ key: 'record rights', of: 'records' } as const] : []), ...guardsIn(ruleSetOf(criteria))];
}

export function guardsIn({ publish, pictureExcludes }: RuleSet): Guard[] {
  const guarding =
    (of: Subject) =>
    (rule: Rule): Guard => ({ key: `${of} ${keyOf(rule)}`, of, rule });
  return [...publish.exclude.map(guarding('records')), ...pictureExcludes.map(guarding('pictures'))];
}

export function rulesNotIn(others: Rule[], rules: Rule[]): Rule[] {
  return rules.filter((rule) => !others.some((other) => keyOf(other) === keyOf(rule)));
}
