import { isSameName } from '../../axiell/fields.js';
import type { Intent } from '../../catalogue/merge.js';
import { OUTCOMES, type Reason, rulesOf } from '../../domain/rules.js';
import type { RefreshContext } from '../strategy.js';
import { guardSameField, guardsIn, reversedRules, rulesNotIn } from './guards.js';

// Tells what an edit to the settings did from what the source did.

/** The losses that an edit to the settings intends: what a new rule withholds, and what falls outside new ranges. */
export function intentOf({ plan, catalogue: { state } }: RefreshContext): Intent {
  const { publish } = plan.database;
  const old = state?.history?.rules.publish ?? publish;
  const added = rulesNotIn(reversedRules(old, publish), [
    ...rulesNotIn(old.require, publish.require),
    ...rulesNotIn(old.exclude, publish.exclude),
  ]);
  const reasons = rulesOf(publish).flatMap((rule, at): Reason[] => {
    if (rule.parentIn) return added.includes(rule) ? ['closed parent', `unclear ${at}`] : [];
    // Where the old rules required this field too, a record that lacks it was changed by the source and not by the edit.
    const wasRequired = old.require.some(({ field }) => isSameName(field, rule.field));
    const outcomes = OUTCOMES.filter((outcome) => added.includes(rule) && !(wasRequired && outcome === 'lacks'));
    return outcomes.map((outcome): Reason => `${outcome} ${at}`);
  });
  // Ranges that shrink with no edit to the settings may come from a damaged .inf, so those losses are not intended.
  return { reasons, ranges: state?.load.selection === plan.selection ? undefined : plan.ranges };
}

/** The reasons that say that a field has gone or can no longer be read, and that no edit explains. */
export function vanishingReasons(context: RefreshContext): Reason[] {
  const { reasons } = intentOf(context);
  return rulesOf(context.plan.database.publish)
    .flatMap((_, at): Reason[] => [`lacks ${at}`, `unclear ${at}`])
    .filter((reason) => !reasons.includes(reason))
    .concat('no address');
}

/**
 * Passes an edited rule's lapsed records on to the new rule on that field, so that the gate still counts them.
 */
export function carryLapsesOver({ catalogue, intake: { judge } }: RefreshContext): void {
  const rules = catalogue.state?.history?.rules;
  const dropped = (rules ? guardsIn(rules) : []).filter((old) => !judge.guards.some(({ key }) => key === old.key));
  for (const old of dropped) {
    for (const guard of judge.guards) if (guardSameField(old, guard)) catalogue.exclusions.copyLapses(old, guard);
  }
}
