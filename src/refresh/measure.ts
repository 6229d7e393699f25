import type { History } from '../catalogue/history.js';
import type { Intent, Losses, Merge } from '../catalogue/merge.js';
import type { CatalogueState } from '../catalogue/state.js';
import { HALF_A_DAY_MS } from '../model/dates.js';
import type { Outcome, Reason } from '../model/publish.js';
import { type Facts, type GuardFacts, releaseCauseOf } from './gate.js';
import { guardsIn, ruleSetOf, rulesNotIn } from './guards.js';
import type { Proposal, Reading } from './strategy.js';
import { blamesSource, lackingReasons, type Witnesses } from './witnesses.js';

const OUTCOMES: Outcome[] = ['matches', 'lacks', 'differs', 'unclear'];

/** Finds out for the gate what a proposal would do, and asks the witnesses wherever something has disappeared. */
export async function measure(
  proposal: Proposal,
  merge: Merge,
  history: History,
  reading: Reading,
  witnesses: Witnesses | undefined,
): Promise<{ facts: Facts; intent: Intent }> {
  const { catalogue, plan, intake } = reading;
  const { state } = catalogue;
  const causes = history.hold?.causes ?? [];
  const coversEverything = proposal.staging.scope === 'everything';
  const isWhole = proposal.isWhole ?? false;
  const gains = merge.gains(HALF_A_DAY_MS);
  const published = merge.totals(0).public;
  // An edit that leaves nothing public is taken for a slip.
  const intent = isWhole && published > 0 ? intentOf(history, state, reading) : { reasons: [] };
  const losses = merge.losses(intent);

  const guards: GuardFacts[] = [];
  for (const [at, guard] of intake.judge.guards.entries()) {
    const { first, lapsed } = merge.unguardedGains(guard, at);
    const isInQuestion = first !== null || releaseCauseOf(guard, causes) !== undefined;
    const testimony = isInQuestion ? await witnesses?.ofGuard(guard, first ?? undefined) : undefined;
    guards.push({
      guard,
      ...catalogue.exclusions.countsAfter(guard, at, { coversEverything }),
      hasGain: first !== null,
      hasRelease: lapsed > 0,
      isWitnessed: testimony !== undefined && blamesSource(testimony),
    });
  }

  const { isFromPages } = proposal;
  const disappearances: (Reason | null)[] = [...lackingReasons(reading), ...(isFromPages ? ['absent' as const] : [])];
  const suspect = losses.find(({ reason, count, held }) => disappearances.includes(reason) && count > held)?.first;
  const isInQuestion = suspect !== undefined || causes.some((cause) => cause.kind === 'loss' && cause.isWitnessed);
  const testimony = isInQuestion
    ? await witnesses?.ofPublicRecords({ suspect, countsAbsence: isFromPages })
    : undefined;
  const unintended = losses.filter(({ isIntended }) => !isIntended);

  const facts: Facts = {
    now: plan.now(),
    revision: proposal.staging.revision,
    coversEverything,
    isWhole,
    before: state?.load.totals ?? { public: 0, held: 0 },
    public: published,
    gains,
    losses: {
      count: sumOf(losses, 'count'),
      intended: sumOf(losses, 'count') - sumOf(unintended, 'count'),
      werePublic: sumOf(losses, 'count') - sumOf(losses, 'held'),
      newlyHeld: sumOf(unintended, 'count') - sumOf(unintended, 'held'),
      digest: sumOf(unintended, 'digest'),
      isWitnessed: testimony !== undefined && blamesSource(testimony),
    },
    guards,
    rules: ruleSetOf(plan),
    missedGuards: guardsIn(history.rules).filter(
      (old) => !guards.some(({ guard }) => guard.key === old.key) && catalogue.exclusions.remembersAny(old),
    ),
    age: proposal.age && { ...proposal.age, newest: gains.newest ?? undefined },
  };
  return { facts, intent };
}

/** What a new rule withholds was meant to go, and so was what new settings put out of range. */
function intentOf({ rules }: History, state: CatalogueState | undefined, { plan }: Reading): Intent {
  const { require, exclude } = plan.database.publish;
  const added = [...rulesNotIn(rules.publish.require, require), ...rulesNotIn(rules.publish.exclude, exclude)];
  return {
    reasons: [...require, ...exclude].flatMap((rule, at) =>
      added.includes(rule) ? OUTCOMES.map((outcome): Reason => `${outcome} ${at}`) : [],
    ),
    // Ranges that shrink by themselves may be those of a damaged .inf.
    ranges: state?.load.selection === plan.selection ? undefined : plan.ranges,
  };
}

function sumOf(losses: Losses[], key: 'count' | 'held' | 'digest'): number {
  return losses.reduce((sum, loss) => sum + loss[key], 0);
}
