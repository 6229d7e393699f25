import type { Cause, Guard, History } from '../catalogue/history.js';
import type { CatalogueState } from '../catalogue/state.js';
import type { CatalogueWriter } from '../catalogue/writer.js';
import { imageFieldsOf } from '../domain/images.js';
import type { PublishRules } from '../domain/rules.js';
import { fingerprint } from '../platform/fingerprint.js';
import { isFetchedLive } from '../settings/source-settings.js';
import { guardsOf, ruleSetOf } from './gate/guards.js';
import { countedFieldsOf, RESTRICTED, toFilledBits } from './judge.js';
import type { Criteria } from './plan.js';

/** What formats 1 and 2 kept, and format 3 keeps otherwise. */
interface Format2 {
  load: { vanishedFields?: string[] };
  vanishedImageFields?: string[];
  memo?: { key: string; value: { history?: number[]; ending?: number } };
}

// Those formats raised a hold only for a field that over 100 records had had. It ends when over half of 100 have it.
const HALF_OF_COMMON = 51;
const NO_RULES: PublishRules = { require: [], exclude: [] };
// Those formats have only a fingerprint of their rules. This stands for rules that have since been edited.
const UNKNOWN_RULES: PublishRules = { require: [{ field: '…' }], exclude: [] };

/** Gives a catalogue of an earlier format the history that the gate needs, from what it did keep. */
export function startHistory(catalogue: CatalogueWriter, state: CatalogueState & Format2, criteria: Criteria): void {
  const { load, memo, vanishedImageFields = [] } = state;
  const { public: published, held } = load.totals;
  const areRulesSame = load.rules === fingerprint(criteria.database.publish);
  const vanished = [...(load.vanishedFields ?? []), ...vanishedImageFields];
  const hasVanished = ({ rule }: Guard): boolean => vanished.some((field) => field === rule?.field);
  const guards = guardsOf(criteria);
  if (areRulesSame) for (const guard of guards) assumeExclusions(catalogue, guard, criteria);

  const causes = guards
    .filter(hasVanished)
    .map((guard): Cause => ({ kind: 'release', of: guard.of, guard, lapsed: 0, total: 0, endsAt: HALF_OF_COMMON }));
  const before = published + held;
  if (held > 0) causes.push({ kind: 'loss', of: 'records', before, peak: before, left: published });
  const rules = ruleSetOf(criteria);
  const history: History = {
    highs: [],
    rules: areRulesSame
      ? rules
      : { ...rules, publish: load.rules === fingerprint(NO_RULES) ? NO_RULES : UNKNOWN_RULES },
    hold:
      causes.length > 0 ? { id: fingerprint(causes).slice(0, 8), causes, rules: '', drops: held, since: 0 } : undefined,
  };
  const { history: writeTimes, ending = 0 } = memo?.value ?? {};
  catalogue.note({
    history,
    // One more load gives each record its reason, and tells what each guard really withholds.
    load: { ...load, version: '' },
    checkpoint: memo && writeTimes && { kind: 'export', selection: memo.key, writeTimes, ending },
    ...({ memo: undefined, vanishedImageFields: undefined } satisfies Omit<Format2, 'load'>),
  });
}

/** A record that had the field is taken to have been withheld for it. The next load puts that right. */
function assumeExclusions(catalogue: CatalogueWriter, guard: Guard, criteria: Criteria): void {
  const { database, layout } = criteria;
  const isInSummaries = guard.of === 'pictures' && isFetchedLive(database.source);
  const names = isInSummaries ? imageFieldsOf(layout.summary?.images) : countedFieldsOf(criteria);
  const bit = toFilledBits(names, (name) => name === (guard.rule?.field ?? RESTRICTED));
  catalogue.exclusions.assume(guard, isInSummaries ? 'summaries' : 'records', bit);
}
