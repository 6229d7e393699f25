import { ownContent } from '../adlib/fields.js';
import type { AdlibRecord } from '../adlib/record.js';
import { OUT_OF_RANGE, PUBLIC, WITHHELD } from '../catalogue/schema.js';
import type { Entry } from '../catalogue/staging.js';
import { createTimeReader } from '../model/dates.js';
import { digestOf } from '../model/fingerprint.js';
import { type FieldContent, isPublic } from '../model/publish.js';
import { inRanges, type Range } from '../model/ranges.js';
import type { DatabaseSettings } from '../settings/settings.js';

export interface Tally {
  numbered: number;
  unnumbered: number;
  /** In how many of the records within the ranges each rule's field was filled. */
  filledIn: Record<string, number>;
}

/** Turns the records of one listing into catalogue entries, and keeps count of what it saw. */
export function createJudge(
  { publish, timeZone }: DatabaseSettings,
  { ranges, keepsXml, now }: { ranges: Range[]; keepsXml: boolean; now: number },
): { tally: Tally; judge(records: AdlibRecord[]): Entry[] } {
  const readTime = createTimeReader(timeZone, now);
  const fields = [...new Set([...publish.require, ...publish.exclude].map(({ field }) => field))];
  const tally: Tally = { numbered: 0, unnumbered: 0, filledIn: Object.fromEntries(fields.map((field) => [field, 0])) };

  function passesRules({ element }: AdlibRecord): boolean {
    const contents = new Map(fields.map((field) => [field, ownContent(element, field)]));
    for (const [field, content] of contents) {
      if (content.isFilled) tally.filledIn[field] = (tally.filledIn[field] ?? 0) + 1;
    }
    return isPublic(publish, (field) => contents.get(field) as FieldContent);
  }

  function toEntry(record: AdlibRecord, priref: number): Entry {
    if (!inRanges(ranges, priref)) return { priref, status: OUT_OF_RANGE };
    const time = record.modification === undefined ? undefined : readTime(record.modification);
    const modified = time?.milliseconds;
    if (record.isDeleted || !passesRules(record)) return { priref, status: WITHHELD, modified };
    const content = { digest: digestOf(record.xml), lastmod: time?.lastmod, xml: keepsXml ? record.xml : undefined };
    return { priref, status: PUBLIC, modified, content };
  }

  return {
    tally,
    judge(records) {
      const entries = records.flatMap((record) => (record.priref === undefined ? [] : toEntry(record, record.priref)));
      tally.numbered += entries.length;
      tally.unnumbered += records.length - entries.length;
      return entries;
    },
  };
}
