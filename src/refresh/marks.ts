import { imageFieldsOf } from '../domain/images.js';
import { fieldsOf } from '../domain/rules.js';
import { isFetchedLive } from '../settings/source-settings.js';
import type { Criteria } from './plan.js';

/** The mark of a record that Axiell's record rights withhold. */
export const RESTRICTED = 'record rights';
// Marks are the bits of one integer.
const MAX_MARKS = 50;

/** What the catalogue keeps count of: the restricted records, and those in which each rule's field is filled. */
export function marksOf(criteria: Criteria): string[] {
  const names = [RESTRICTED, ...fieldsOf(criteria.database.publish), ...markedImageFields(criteria)];
  return [...new Set(names)].slice(0, MAX_MARKS);
}

/** A live source's listings do not have them, so there they are marked in the summaries. */
export function markedImageFields({ database, presentation }: Criteria): string[] {
  return isFetchedLive(database.source) ? [] : imageFieldsOf(presentation.summary?.images);
}

export function toMarks(names: string[], isMarked: (name: string) => boolean | undefined): number {
  return names.reduce((sum, name, bit) => (isMarked(name) ? sum + 2 ** bit : sum), 0);
}

/** A field that has no bit may be filled. */
export function hasMark(marks: number, criteria: Criteria, field: string): boolean {
  const bit = marksOf(criteria).indexOf(field);
  return bit < 0 || Math.floor(marks / 2 ** bit) % 2 === 1;
}
