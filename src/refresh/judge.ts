import { ownContent } from '../adlib/fields.js';
import type { AdlibRecord } from '../adlib/record.js';
import type { Entry, Kept } from '../catalogue/entry.js';
import { OUT_OF_RANGE, PUBLIC, WITHHELD } from '../catalogue/schema.js';
import { createTimeReader } from '../model/dates.js';
import { digestOf } from '../model/fingerprint.js';
import { type FieldContent, fieldsOf, isPublic, type PublishRules } from '../model/publish.js';
import { inRanges, type Range } from '../model/ranges.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { isFetchedLive } from '../settings/source-settings.js';

/** The mark of a record that Axiell's record rights withhold. */
export const RESTRICTED = 'record rights';
// Marks are the bits of one integer.
const MAX_MARKS = 50;

/** What the catalogue keeps count of: the restricted records, and those in which each rule's field is filled. */
export function marksOf(publish: PublishRules): string[] {
  return [RESTRICTED, ...fieldsOf(publish)].slice(0, MAX_MARKS);
}

/** A field that has no bit may be filled. */
export function hasMark(marks: number, publish: PublishRules, field: string): boolean {
  const bit = marksOf(publish).indexOf(field);
  return bit < 0 || Math.floor(marks / 2 ** bit) % 2 === 1;
}

export function stampOf({ modification }: AdlibRecord): number {
  return modification ? digestOf(modification) : 0;
}

/** Turns a record into its catalogue entry. */
export function createJudge(
  { publish, timeZone, source }: DatabaseSettings,
  { ranges, keepsXml, now }: { ranges: Range[]; keepsXml: boolean; now: number },
): (record: AdlibRecord, priref: number) => Entry | Kept {
  const readTime = createTimeReader(timeZone, now);
  const fields = fieldsOf(publish);
  const markNames = marksOf(publish);

  return (record, priref) => {
    // An export is always read whole, so nothing is compared with its stamps.
    const stamp = source.type === 'file' ? 0 : stampOf(record);
    if (!inRanges(ranges, priref)) return { priref, status: OUT_OF_RANGE, stamp, marks: 0 };
    if (record.isUnreadable) return { priref, status: 'kept' };
    const time = record.modification === undefined ? undefined : readTime(record.modification);
    const modified = time?.milliseconds;
    if (record.isDeleted) return { priref, status: WITHHELD, stamp, marks: 0, modified };

    const contents = new Map(fields.map((field) => [field, ownContent(record.element, field)]));
    const isMarked = (name: string): boolean | undefined =>
      name === RESTRICTED ? record.isRestricted : contents.get(name)?.isFilled;
    const marks = markNames.reduce((sum, name, bit) => (isMarked(name) ? sum + 2 ** bit : sum), 0);
    if (record.isRestricted || !isPublic(publish, (field) => contents.get(field) as FieldContent)) {
      return { priref, status: WITHHELD, stamp, marks, modified };
    }
    // A live source's listing has only a few fields, so there it is the date that tells of a change.
    const digest = isFetchedLive(source) ? stamp : digestOf(record.xml);
    return {
      priref,
      status: PUBLIC,
      stamp,
      marks,
      modified,
      content: { digest, lastmod: time?.lastmod, xml: keepsXml ? record.xml : undefined },
    };
  };
}
