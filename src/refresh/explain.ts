import type { CatalogueReader } from '../catalogue/reader.js';
import { HELD, OUT_OF_RANGE, PUBLIC } from '../catalogue/schema.js';
import type { CatalogueState } from '../catalogue/state.js';
import type { Rule } from '../model/publish.js';
import { describeRule, describeRules } from '../model/publish.js';
import { describeRanges } from '../model/ranges.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { hasMark, type MarkPlan, RESTRICTED } from './marks.js';

export interface Explanation {
  standing: 'public' | 'held' | 'withheld' | 'out-of-range' | 'absent';
  reason: string;
}

/** Why a record is in or out. Of a withheld record the catalogue knows only which of the rules' fields it has. */
export function explain(
  database: DatabaseSettings,
  { catalogue, state }: { catalogue: CatalogueReader; state: CatalogueState },
  priref: number,
): Explanation {
  const row = catalogue.row(priref);
  const { ranges, skipped, vanishedFields } = state.load;
  if (!row)
    return { standing: 'absent', reason: `The source did not give it at the last refresh. ${whyAbsent(database)}` };
  if (row.status === PUBLIC) return { standing: 'public', reason: whyPublic(database) };
  if (row.status === HELD)
    return {
      standing: 'held',
      reason:
        'It would have been dropped together with most others. It stays in the sitemaps, and its page answers 503, until you accept that.',
    };
  if (row.status === OUT_OF_RANGE)
    return {
      standing: 'out-of-range',
      reason: `Its number is outside the published ranges: ${describeRanges(ranges)}.`,
    };
  if (skipped.unreadable.includes(priref))
    return { standing: 'withheld', reason: 'The source has it but cannot give it. Mend it there.' };
  const doubt =
    vanishedFields.length > 0 ? ` Nothing becomes public while ${vanishedFields.join(' and ')} is in no record.` : '';
  return {
    standing: 'withheld',
    reason: whyWithheld({ database, presentation: state.presentation }, row.marks) + doubt,
  };
}

function whyAbsent({ source }: DatabaseSettings): string {
  if (source.type === 'file') return 'It is not in the export.';
  if (source.type === 'webapi' && source.search)
    return `It does not exist, or the search "${source.search}" does not find it.`;
  if (source.type === 'oai' && source.set) return `It does not exist, or is not in the set ${source.set}.`;
  return 'It does not exist, or the login may not read it.';
}

function whyPublic({ publish }: DatabaseSettings): string {
  const held = describeRules(publish);
  return held.length > 0
    ? `It passes the rules: ${held.join(', and ')}.`
    : 'The source gives it, and there is no rule to withhold it.';
}

function whyWithheld(plan: MarkPlan, marks: number): string {
  const { require, exclude } = plan.database.publish;
  const has = ({ field }: Rule): boolean => hasMark(marks, plan, field);
  if (has({ field: RESTRICTED })) return "Axiell's record rights restrict it.";
  const sure = [
    ...require.filter((rule) => !has(rule)).map(({ field }) => `it has no ${field}, which a Require rule asks for`),
    ...exclude
      .filter((rule) => has(rule) && rule.equals === undefined)
      .map(({ field }) => `it has ${field}, which an Exclude rule forbids`),
  ];
  const possible = [
    ...require
      .filter(({ equals }) => equals !== undefined)
      .map(({ field, equals }) => `its ${field} is not "${equals}"`),
    ...exclude.filter(has).map((rule) => `its ${describeRule(rule)}`),
  ];
  const reasons = sure.length > 0 ? sure.join(', and ') : possible.join(', or ');
  if (reasons === '') return "The source marks it as deleted, or a rule's field lies where it cannot be judged.";
  // A deleted record leaves no marks, whatever fields it has.
  return `It is withheld because ${reasons}.${marks === 0 ? ' A record that the source marks as deleted looks the same.' : ''}`;
}
