import { type CatalogueState, type Totals, vanishedFieldsOf } from '../catalogue/state.js';
import type { Rule } from '../model/publish.js';
import { counted, grouped } from '../model/wording.js';
import { type MarkPlan, markedImageFields, marksOf, RESTRICTED } from './marks.js';

/** How a database stands after a refresh, in words. */
export interface Report {
  notes: string[];
  warnings: string[];
  /** What the administrator has to act on. */
  problems: string[];
  /** It broke off, and the one problem says why. */
  hasFailed?: true;
}

const NAMED_RECORDS = 10;
const SPELLING = 'Check its spelling, and that the source gives it.';

export function unusedImageFieldWarning(field: string): string {
  return `No record has the field ${field}, which <Images> names. ${SPELLING}`;
}

export function describeTotals(totals: Totals): string {
  return `${grouped(totals.public)} public, ${grouped(totals.withheld)} withheld, ${grouped(totals.outOfRange)} outside the ranges.`;
}

export function reportOn(plan: MarkPlan, state: CatalogueState | undefined): Report {
  const { name, publish } = plan.database;
  if (!state) return { notes: [], warnings: [], problems: [] };
  const { totals, skipped } = state.load;
  const vanishedFields = vanishedFieldsOf(state);
  const accept = `Check the source. If it is right, run: sitemapper refresh ${name.includes(' ') ? `"${name}"` : name} --accept`;
  const marked = (mark: string): number | undefined => totals.marked[marksOf(plan).indexOf(mark)];
  const unused = (rules: Rule[]): string[] =>
    rules
      .map(({ field }) => field)
      .filter((field) => totals.public + totals.withheld > 0 && marked(field) === 0 && !vanishedFields.includes(field));
  const about = (count: number | undefined, message: (records: string) => string): string[] =>
    count ? [message(counted(count, 'record'))] : [];

  return {
    notes: [
      describeTotals(totals),
      ...about(
        marked(RESTRICTED),
        (records) =>
          `Axiell's record rights withhold ${records}. To publish by the Publish rules alone, add rights="ignore" to <Source type="sql">.`,
      ),
    ],
    warnings: [
      ...unused(publish.require).map(
        (field) => `No record has the required field ${field}, so none is public. ${SPELLING}`,
      ),
      ...unused(publish.exclude).map(
        (field) => `No record has the field ${field}, so its Exclude rule withholds nothing. ${SPELLING}`,
      ),
      ...unused(markedImageFields(plan).map((field) => ({ field }))).map(unusedImageFieldWarning),
      ...about(
        skipped.unnumbered,
        (records) =>
          `${records} without a record number cannot be published. Let the source give the priref of every record.`,
      ),
      ...about(
        skipped.misdated,
        (records) =>
          `${records} had a modification date that could be read in more than one way, and was left out. Write dates as 2024-01-31.`,
      ),
      ...about(
        skipped.repeated,
        (records) =>
          `${records} repeated the number of another; the newer copy counts. If each file is a whole export, add pick="newest".`,
      ),
      ...about(
        skipped.unreadable.length,
        (records) =>
          `${records} cannot be read, and will stay as before, or withheld if new: ${skipped.unreadable.slice(0, NAMED_RECORDS).join(', ')}. Mend them in the source.`,
      ),
    ],
    problems: [
      ...about(
        totals.held,
        (records) =>
          `Holding ${records}: over half of the public ones would have been dropped at once. They stay in the sitemaps and their pages answer 503. ${accept}`,
      ),
      ...vanishedFields.map(
        (field) =>
          `The Exclude field ${field} has vanished from every record, so what was withheld stays withheld, and so do new ${publish.exclude.some((rule) => rule.field === field) ? 'records' : 'images'}. ${accept}`,
      ),
    ],
  };
}
