import type { Guard, History } from '../../catalogue/history.js';
import type { Intent, Losses, Merge } from '../../catalogue/merge.js';
import { HALF_A_DAY_MS } from '../../domain/dates.js';
import type { Reason } from '../../domain/rules.js';
import type { Proposal, RefreshContext } from '../strategy.js';
import { intentOf, vanishingReasons } from './edits.js';
import { type Facts, type GuardFacts, isWitnessed, type LossFacts, releaseCauseOf } from './gate.js';
import { guardsIn, ruleSetOf } from './guards.js';
import { blamesSource, type Witnesses } from './witnesses.js';

/** Finds out for the gate what a proposal would do, and asks the witnesses wherever something has disappeared. */
export async function measure(
  proposal: Proposal,
  merge: Merge,
  history: History,
  context: RefreshContext,
  witnesses: Witnesses | undefined,
): Promise<{ facts: Facts; intent: Intent }> {
  const { catalogue, plan, intake } = context;
  const { isWhole = false, isFromPages = false, staging, age } = proposal;
  const causes = history.hold?.causes ?? [];
  const coversEverything = staging.scope === 'everything';
  const gains = merge.gains(HALF_A_DAY_MS);
  const published = merge.totals(0).public;
  // An edit that leaves nothing public is taken for a slip.
  const intent = isWhole && published > 0 ? intentOf(context) : { reasons: [] };

  async function measureGuard(guard: Guard): Promise<GuardFacts> {
    const counts = catalogue.exclusions.countsAfter(guard, { coversEverything });
    const { first, hasRelease } = merge.unguardedGains(guard);
    const suspect = isWitnessed(releaseCauseOf(guard, causes)) ? null : (counts.firstUndated ?? first);
    const testimony = suspect === null ? undefined : await witnesses?.ofGuard(guard, suspect);
    return {
      guard,
      ...counts,
      hasGain: first !== null,
      hasRelease: hasRelease === 1,
      isWitnessed: blamesSource(testimony),
    };
  }

  async function measureLosses(): Promise<LossFacts> {
    const all = merge.losses(intent);
    const unintended = all.filter(({ isIntended }) => !isIntended);
    const vanishing: (Reason | null)[] = vanishingReasons(context);
    const vanished = all.filter(({ reason }) => vanishing.includes(reason) || (isFromPages && reason === 'absent'));
    const isKnown = causes.some((cause) => cause.kind === 'loss' && isWitnessed(cause));
    const suspect = isKnown ? undefined : vanished.find(({ count, held }) => count > held)?.first;
    const testimony = suspect === undefined ? undefined : await witnesses?.ofPublicRecords(suspect, isFromPages);
    return {
      count: sumOf(all, 'count'),
      werePublic: sumOf(all, 'count') - sumOf(all, 'held'),
      intended: sumOf(all, 'count') - sumOf(unintended, 'count'),
      newlyHeld: sumOf(unintended, 'count') - sumOf(unintended, 'held'),
      digest: sumOf(unintended, 'digest'),
      undated: sumOf(vanished, 'undated'),
      isWitnessed: blamesSource(testimony),
    };
  }

  const guards: GuardFacts[] = [];
  for (const guard of intake.judge.guards) guards.push(await measureGuard(guard));
  const facts: Facts = {
    now: plan.now(),
    revision: staging.revision,
    coversEverything,
    isWhole,
    before: catalogue.state?.load.totals ?? { public: 0, held: 0 },
    public: published,
    gains,
    reopened: merge.reopened(),
    losses: await measureLosses(),
    guards,
    rules: ruleSetOf(plan),
    missedGuards: guardsIn(history.rules).filter(
      (old) => !guards.some(({ guard }) => guard.key === old.key) && catalogue.exclusions.remembersAny(old),
    ),
    age: age && { ...age, newest: gains.newest ?? undefined },
  };
  return { facts, intent };
}

function sumOf(losses: Losses[], key: 'count' | 'held' | 'undated' | 'digest'): number {
  return losses.reduce((sum, loss) => sum + loss[key], 0);
}
