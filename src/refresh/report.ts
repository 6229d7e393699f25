import type { LoadSummary } from '../catalogue/state.js';
import { counted, grouped } from '../model/wording.js';
import type { DatabaseSettings } from '../settings/settings.js';

/** How a database stands after a refresh, in words. */
export interface Report {
  notes: string[];
  warnings: string[];
  /** What the administrator has to act on. */
  problems: string[];
}

export function reportOn(
  { name, publish }: DatabaseSettings,
  { counts, filledIn, vanishedFields }: LoadSummary,
): Report {
  const accept = `If it is right, run: sitemapper refresh ${name.includes(' ') ? `"${name}"` : name} --accept`;
  const total = counts.public + counts.withheld;
  const isUnused = ({ field }: { field: string }): boolean => total > 0 && filledIn[field] === 0;
  const when = (count: number, message: string): string[] => (count > 0 ? [message] : []);
  return {
    notes: [
      `${grouped(counts.public)} public, ${grouped(counts.withheld)} withheld, ${grouped(counts.outOfRange)} outside the ranges.`,
    ],
    warnings: [
      ...publish.require
        .filter(isUnused)
        .map(
          ({ field }) =>
            `No record has the required field ${field}, so none is public. Check its spelling, and that it is exported.`,
        ),
      ...publish.exclude
        .filter(isUnused)
        .map(
          ({ field }) =>
            `No record has the field ${field}, so its Exclude rule withholds nothing. Check its spelling, and that it is exported.`,
        ),
      ...when(
        counts.unnumbered,
        `${counted(counts.unnumbered, 'record')} without a record number cannot be published. Export the priref field for every record.`,
      ),
      ...when(
        counts.repeated,
        `${counted(counts.repeated, 'record')} repeated the number of another; the newer copy counts. If each file is a whole export, add pick="newest".`,
      ),
    ],
    problems: [
      ...when(
        counts.held,
        `Holding ${counted(counts.held, 'record')}: over half of the public ones would have been dropped at once. They stay in the sitemaps and their pages answer 503. Check the export. ${accept}`,
      ),
      ...vanishedFields.map(
        (field) =>
          `The Exclude field ${field} has vanished from every record, so what was withheld stays withheld, and so do new records. Check the export. ${accept}`,
      ),
    ],
  };
}
