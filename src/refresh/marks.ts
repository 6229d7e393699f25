import { imageFieldsOf } from '../model/images.js';
import { fieldsOf } from '../model/publish.js';
import { isFetchedLive } from '../settings/source-settings.js';
import type { Plan } from './run.js';

/** The mark of a record that Axiell's record rights withhold. */
export const RESTRICTED = 'record rights';
// Marks are the bits of one integer.
const MAX_MARKS = 50;

export type MarkPlan = Pick<Plan, 'database' | 'presentation'>;

/** What the catalogue keeps count of: the restricted records, and those in which each rule's field is filled. */
export function marksOf(plan: MarkPlan): string[] {
  return [...new Set([RESTRICTED, ...fieldsOf(plan.database.publish), ...markedImageFields(plan)])].slice(0, MAX_MARKS);
}

/** A live source's listings do not have them. */
export function markedImageFields({ database, presentation }: MarkPlan): string[] {
  return isFetchedLive(database.source) ? [] : imageFieldsOf(presentation.summary?.images);
}

/** The fields of the Exclude rules for images that are counted. */
export function imageExcludesOf(plan: MarkPlan): string[] {
  const rules = plan.presentation.summary?.images?.rules.exclude ?? [];
  return markedImageFields(plan).filter((field) => rules.some((rule) => rule.field === field));
}

/** A field that has no bit may be filled. */
export function hasMark(marks: number, plan: MarkPlan, field: string): boolean {
  const bit = marksOf(plan).indexOf(field);
  return bit < 0 || Math.floor(marks / 2 ** bit) % 2 === 1;
}
