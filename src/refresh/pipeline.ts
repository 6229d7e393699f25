import type { Cause, Hold } from '../catalogue/history.js';
import type { Intent, Merge, Restraint } from '../catalogue/merge.js';
import type { Change, LoadSummary } from '../catalogue/state.js';
import { fingerprint } from '../model/fingerprint.js';
import { covers, disjointRanges } from '../model/ranges.js';
import { type Facts, gate, holdsGains, holdsLosses } from './gate.js';
import { guardsIn, ruleSetOf } from './guards.js';
import { marksOf } from './marks.js';
import { measure } from './measure.js';
import type { Proposal, Reading, Strategy } from './strategy.js';
import { Witnesses } from './witnesses.js';

export interface Passage {
  change: Change;
  accepted: { hold: Hold; released: number }[];
}

const REMEMBERED_CHANGES = 5;

/** Takes each of a strategy's proposals through the gate and into the catalogue. Nothing else changes what is public. */
export async function follow(strategy: Strategy, reading: Reading): Promise<Passage> {
  const { catalogue, plan, intake } = reading;
  const witnesses = strategy.recall && new Witnesses(reading, strategy.recall);
  const earlierChanges = catalogue.state?.changes ?? [];
  let change: Change = { at: plan.now(), added: 0, released: 0, removed: 0, held: 0, returned: 0 };
  const accepted: Passage['accepted'] = [];

  for await (const proposal of strategy.proposals(reading)) {
    const history = catalogue.state?.history ?? { highs: [], rules: ruleSetOf(plan) };
    const merge = catalogue.prepareMerge(proposal.staging);
    if (proposal.isWhole && history.hold) merge.giveUpOnUnreadable();

    const { facts, intent } = await measure(proposal, merge, history, reading, witnesses);
    const decision = gate(history, facts, plan.accepts);
    const causes = decision.history.hold?.causes ?? [];
    merge.restrain(restraintOf(causes, intent));

    const load = summaryOf(proposal, merge, reading);
    change = withChanges(change, causes, facts, load.totals.public);
    catalogue.merge(merge, {
      load,
      presentation: plan.presentation,
      history: decision.history,
      changes: [...(hasChanged(change) ? [change] : []), ...earlierChanges].slice(0, REMEMBERED_CHANGES),
      notifies: plan.notifies,
      guards: intake.judge.guards,
      formerGuards: guardsIn(decision.history.rules),
      acceptedGuards: decision.accepted?.causes.flatMap((cause) => (cause.kind === 'release' ? cause.guard : [])) ?? [],
    });
    const { added, released } = facts.gains;
    if (decision.accepted)
      accepted.push({ hold: decision.accepted, released: holdsGains(decision.accepted.causes) ? added + released : 0 });
  }
  return { change, accepted };
}

export function hasChanged({ added, released, removed, held, returned }: Change): boolean {
  return added + released + removed + held + returned > 0;
}

function restraintOf(causes: Cause[], intent: Intent): Restraint {
  const isStepBack = causes.some(({ kind }) => kind === 'step back');
  return {
    holdsLossesExcept: holdsLosses(causes) ? intent : undefined,
    holdsGains: holdsGains(causes),
    holdsReturns: isStepBack || causes.some(({ kind }) => kind === 'slip'),
    holdsPictures: isStepBack || causes.some(({ of }) => of === 'pictures'),
    keepsContent: isStepBack,
  };
}

function summaryOf(
  { staging, version, repeated = 0 }: Proposal,
  merge: Merge,
  { plan, catalogue, intake }: Reading,
): LoadSummary {
  const { selection, ranges, database, presentation } = plan;
  const before = catalogue.state?.load;
  const totals = merge.totals(marksOf(plan).length);
  const mayHoldOutside = before !== undefined && totals.held > 0 && !covers(ranges, before.listedRanges);
  return {
    selection,
    rules: fingerprint(database.publish),
    version,
    ranges,
    listedRanges: mayHoldOutside ? disjointRanges([...ranges, ...before.listedRanges]) : ranges,
    hasXml: presentation.keepsXml,
    totals,
    skipped: intake.skipped(staging.scope, before?.skipped, repeated),
  };
}

function withChanges(change: Change, causes: Cause[], { gains, losses, before }: Facts, published: number): Change {
  const { added, released } = holdsGains(causes) ? { added: 0, released: 0 } : gains;
  const isHeld = holdsLosses(causes);
  return {
    at: change.at,
    added: change.added + added,
    released: change.released + released,
    removed: change.removed + (isHeld ? losses.intended : losses.count),
    held: change.held + (isHeld ? losses.newlyHeld : 0),
    returned: change.returned + published - (before.public - losses.werePublic) - added - released,
  };
}
