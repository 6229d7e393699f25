import type { Merge } from '../catalogue/merge.js';
import { HELD, PUBLIC } from '../catalogue/schema.js';
import type { LoadSummary } from '../catalogue/state.js';
import { covers, disjointRanges } from '../model/ranges.js';
import { imageExcludesOf, type MarkPlan, marksOf } from './marks.js';

/** Up to this many records, a sweeping change is taken for a cataloguer's work. */
export const PLAUSIBLE_RECORDS = 100;

type Guarded = Pick<LoadSummary, 'totals' | 'listedRanges' | 'commonFields' | 'vanishedFields'>;

/**
 * A changed export profile looks like a valid file. This holds back the two changes by which it shows: an Exclude
 * field that vanishes, and the loss of most records. Without a `before`, the load is believed.
 */
export function safeguard(
  merge: Merge,
  plan: MarkPlan,
  { selection, rules, ranges }: Pick<LoadSummary, 'selection' | 'rules' | 'ranges'>,
  before: LoadSummary | undefined,
): Guarded {
  const marks = marksOf(plan);
  const staged = merge.totals(marks.length);
  const withholding = plan.database.publish.exclude.map(({ field }) => field);
  const excluded = marks.filter((field) => [...withholding, ...imageExcludesOf(plan)].includes(field));
  const countOf = (field: string): number => staged.marked[marks.indexOf(field)] ?? 0;
  const isCommon = (field: string): boolean => countOf(field) > PLAUSIBLE_RECORDS;
  if (!before)
    return { totals: staged, listedRanges: ranges, commonFields: excluded.filter(isCommon), vanishedFields: [] };

  const vanishedFields = excluded.filter((field) => before.commonFields.includes(field) && countOf(field) === 0);
  if (vanishedFields.some((field) => withholding.includes(field))) merge.withholdNewcomers();
  if (vanishedFields.some((field) => imageExcludesOf(plan).includes(field))) merge.withholdNewImages();

  // What a new rule withholds was meant to go, unless it leaves nothing, which is how a misspelt field looks.
  const kind = before.rules !== rules && staged.public > 0 ? 'missing' : 'any';
  // The same goes for what new settings put out of range. Ranges that shrink by themselves may be a damaged .inf.
  const isShrunk = before.selection === selection && !covers(ranges, before.listedRanges);
  const guardedRanges = isShrunk ? disjointRanges([...ranges, ...before.listedRanges]) : ranges;
  const losses = merge.countLosses(kind, guardedRanges);
  const isMassLoss = losses > PLAUSIBLE_RECORDS && losses > before.totals.public / 2;
  if (before.totals.held > 0) merge.hold(kind, HELD, guardedRanges);
  if (isMassLoss) merge.hold(kind, PUBLIC, guardedRanges);

  const isInDoubt = isMassLoss || before.totals.held > 0 || vanishedFields.length > 0;
  const totals = isInDoubt ? merge.totals(marks.length) : staged;
  // A load that is in doubt must not make us forget what the records used to have.
  const staysCommon = (field: string): boolean =>
    before.commonFields.includes(field) && (totals.held > 0 || vanishedFields.includes(field));
  return {
    totals,
    listedRanges: totals.held > 0 ? guardedRanges : ranges,
    commonFields: excluded.filter((field) => isCommon(field) || staysCommon(field)),
    vanishedFields,
  };
}
