import { ownContent } from '../adlib/fields.js';
import { hasFieldAnywhere } from '../adlib/image-fields.js';
import type { AdlibRecord } from '../adlib/record.js';
import type { Entry, Kept } from '../catalogue/entry.js';
import { OUT_OF_RANGE, PUBLIC, WITHHELD } from '../catalogue/schema.js';
import { createTimeReader } from '../model/dates.js';
import { digestOf } from '../model/fingerprint.js';
import { type FieldContent, fieldsOf, isPublic } from '../model/publish.js';
import { inRanges } from '../model/ranges.js';
import { isFetchedLive } from '../settings/source-settings.js';
import { marksOf, RESTRICTED } from './marks.js';
import type { Plan } from './run.js';
import { summaryOf } from './summary.js';

export function stampOf({ modification }: AdlibRecord): number {
  return modification ? digestOf(modification) : 0;
}

/** Turns a record into its catalogue entry. */
export function createJudge(plan: Plan): (record: AdlibRecord, priref: number) => Entry | Kept {
  const { ranges, presentation } = plan;
  const { publish, timeZone, source } = plan.database;
  const readTime = createTimeReader(timeZone, plan.now());
  const fields = fieldsOf(publish);
  const markNames = marksOf(plan);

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
      name === RESTRICTED
        ? record.isRestricted
        : (contents.get(name)?.isFilled ?? hasFieldAnywhere(record.element, name));
    const marks = markNames.reduce((sum, name, bit) => (isMarked(name) ? sum + 2 ** bit : sum), 0);
    if (record.isRestricted || !isPublic(publish, (field) => contents.get(field) as FieldContent)) {
      return { priref, status: WITHHELD, stamp, marks, modified };
    }
    // A live source's listing has only a few fields, so there it is the date that tells of a change.
    const isLive = isFetchedLive(source);
    const content = {
      digest: isLive ? stamp : digestOf(record.xml),
      lastmod: time?.lastmod,
      xml: presentation.keepsXml ? record.xml : undefined,
      summary: presentation.summary && !isLive ? summaryOf(record, presentation.summary) : undefined,
    };
    return { priref, status: PUBLIC, stamp, marks, modified, content };
  };
}
