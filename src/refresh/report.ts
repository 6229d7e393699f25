import type { CatalogueState, Change, SomeRecords, Totals } from '../catalogue/state.js';
import { NAMED_RECORDS, type StoredRecords } from '../catalogue/stored.js';
import { addressFieldsOf } from '../domain/addressing.js';
import { counted, grouped } from '../platform/wording.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { describeHold } from './gate/describe-hold.js';
import { countedFieldsOf, isInNoRecord, RESTRICTED } from './judge.js';
import type { Criteria } from './plan.js';

export interface Remarks {
  notes: string[];
  warnings: string[];
  /** What the administrator has to act on. */
  problems: string[];
  /** What was done: which records were made public or removed, and which hold was accepted. */
  events: string[];
}

/** How a refresh went, in words. */
export interface Report extends Remarks {
  /** The problem that tells of a hold, if one stands. */
  held: string[];
  /** It broke off, and the one problem says why. */
  hasFailed?: true;
  /** That was because the catalogue could not be written. */
  isReadOnly?: boolean;
}

/** What had been done or noticed before it broke off still counts. */
export function failure(problem: string, { warnings = [], events = [] }: Partial<Remarks> = {}): Report {
  return { notes: [], warnings: [...new Set(warnings)], problems: [problem], held: [], events, hasFailed: true };
}

export function describeTotals(totals: Totals): string {
  return `${grouped(totals.public)} public, ${grouped(totals.withheld)} withheld, ${grouped(totals.outOfRange)} outside the ranges.`;
}

export function describeChange({ added, released, removed, held, returned }: Change): string {
  const others = [
    ...(held > 0 ? [`, ${grouped(held)} held`] : []),
    ...(returned > 0 ? [`, ${grouped(returned)} back from being held`] : []),
  ];
  return `${counted(added, 'record')} added, ${grouped(released)} released, ${grouped(removed)} removed${others.join('')}.`;
}

export function holdProblems(database: DatabaseSettings, { history, load }: CatalogueState): string[] {
  return history?.hold ? [describeHold(database, history.hold, load.totals)] : [];
}

export function notesOn(criteria: Criteria, { totals }: CatalogueState['load']): string[] {
  return [
    describeTotals(totals),
    ...about(
      totals.underClosedParent,
      (records) => `<RequireParent/> withholds ${records}, whose parent is not public or cannot be found.`,
    ),
    ...about(
      totals.filled[countedFieldsOf(criteria).indexOf(RESTRICTED)],
      (records) =>
        `Axiell's record rights withhold ${records}. To publish by the Publish rules alone, add rights="ignore" to <Source type="sql">.`,
    ),
  ];
}

export function addressWarnings(
  criteria: Criteria,
  { totals }: CatalogueState['load'],
  stored: StoredRecords,
): string[] {
  const { addressing } = criteria.layout;
  if (!addressing || totals.inSource === totals.outOfRange) return [];
  const fate = addressing.fallbacks ? 'listed by number, under /details' : 'left out of the sitemaps';
  const unused = addressFieldsOf(addressing).find((field) => isInNoRecord(field, criteria, totals));
  if (unused)
    return [
      `No record has the field ${unused}, which the deep link names, so all are ${fate}. Check its spelling, and that the source gives it.`,
    ];
  const fields = addressFieldsOf(addressing).join(' or ');
  const causes = { missing: `no ${fields} that makes a URL`, shared: 'the same URL as another record' };
  return (['missing', 'shared'] as const).flatMap((kind) =>
    aboutSome(
      stored.unaddressed(kind),
      `with ${causes[kind]}`,
      fate,
      `Mend ${fields} in the source, or the deep link.`,
    ),
  );
}

/** As in "3 records with no title are left out: 1, 2, 7. Give them one." Nothing if there are none. */
export function aboutSome({ count, first }: SomeRecords, which: string, fate: string, cure: string): string[] {
  const named = `${first.join(', ')}${count > first.length ? ' and others' : ''}`;
  return about(count, (records) => `${records} ${which} ${count === 1 ? 'is' : 'are'} ${fate}: ${named}. ${cure}`);
}

export function skippedWarnings({ skipped }: CatalogueState['load']): string[] {
  return [
    ...about(
      skipped.unnumbered,
      (records) =>
        `${records} without a record number cannot be published. Let the source give the priref of every record.`,
    ),
    ...about(
      skipped.misdated,
      (records) =>
        `${records} had a modification date that was left out: its form is unknown, or the other dates do not settle whether the day or the month comes first. Write dates as 2024-01-31.`,
    ),
    ...about(
      skipped.repeated,
      (records) =>
        `${records} repeated the number of another; the newer copy counts. If each file is a whole export, add pick="newest".`,
    ),
    ...about(
      skipped.unreadable.length,
      (records) =>
        `${records} cannot be read, being corrupt or far too large, and will stay as before, or withheld if new: ${skipped.unreadable.slice(0, NAMED_RECORDS).join(', ')}. Mend them in the source.`,
    ),
  ];
}

function about(count: number | undefined, message: (records: string) => string): string[] {
  return count ? [message(counted(count, 'record'))] : [];
}
