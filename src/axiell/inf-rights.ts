import type { Range } from '../domain/ranges.js';
import { DATASET, FIELD, RIGHTS } from './inf-layouts.js';
import { elementsOf, type InfObject } from './inf-objects.js';

/** Something that an .inf keeps a role from reading. */
export interface Restriction {
  role: string;
  subject: keyof typeof RIGHTS;
  /** Of the dataset or field; absent for a field in a part of the file that could not be read in order. */
  name?: string;
  tag?: string;
  /** The dataset's numbers, also for a field that has rights of its own in one dataset. */
  range?: Range;
}

// Undefined, read, write and full. A level that we do not know counts as none.
const READING_LEVELS = [0, 2, 3, 4];

/** A rights object belongs to the latest dataset or field before it. */
export function restrictionsIn(objects: InfObject[]): Restriction[] {
  const restrictions: Restriction[] = [];
  let dataset: Pick<Restriction, 'name' | 'range'> = {};
  let field: Pick<Restriction, 'name' | 'tag' | 'range'> = {};
  for (const object of objects) {
    const { text, number } = elementsOf(object);
    if (object.code === DATASET) dataset = { name: text(1), range: { lower: number(2), upper: number(3) } };
    if (object.code === FIELD) field = { name: text(19), tag: text(3), range: dataset.range };
    const subject = (Object.keys(RIGHTS) as Restriction['subject'][]).find((each) => RIGHTS[each] === object.code);
    if (!subject || READING_LEVELS.includes(number(2))) continue;
    const isOfField = subject !== 'database' && subject !== 'new records' && !object.isFoundByShape;
    restrictions.push({ role: text(1).trim(), subject, ...(subject === 'dataset' ? dataset : isOfField && field) });
  }
  return restrictions;
}

/** `$REST` is everyone who has no other role, which is what the public is. */
export function isClosedToPublic({ role, subject }: Restriction): boolean {
  return role.toUpperCase() === '$REST' && (subject === 'database' || subject === 'dataset' || subject === 'field');
}
