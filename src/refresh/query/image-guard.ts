import { hasFieldAnywhere } from '../../adlib/image-fields.js';
import type { AdlibRecord } from '../../adlib/record.js';
import type { NumberedSummary } from '../../catalogue/summaries.js';
import { type ImageChoice, imageFieldsOf } from '../../model/images.js';
import { unusedImageFieldWarning } from '../report.js';
import type { Run } from '../run.js';
import { PLAUSIBLE_RECORDS } from '../safeguards.js';

const WITNESSES = 3;

/**
 * The safeguard against an Exclude field for images that vanishes from a live source. Summaries are read a few at a
 * time, so no load shows it: before an image is let through, records that used to have the field are asked for again.
 */
export class ImageGuard {
  private readonly fields: string[];
  private readonly excluding: string[];
  private hasLooked = false;

  constructor(
    private readonly run: Run,
    choice: ImageChoice | undefined,
    private readonly fetch: (priref: number) => Promise<AdlibRecord | undefined>,
  ) {
    this.fields = imageFieldsOf(choice);
    this.excluding = this.fields.filter((field) => choice?.rules.exclude.some((rule) => rule.field === field));
  }

  /** Lets go of what was held, if that is accepted or the field is back. */
  async review(): Promise<void> {
    const { run } = this;
    const before = run.vanishedImageFields;
    if (before.length === 0) return;
    if (run.plan.options.accept) for (const field of before) run.summaries.unmark(this.fields.indexOf(field));
    await this.look();
    if (run.vanishedImageFields.length < before.length) run.summaries.markStale();
  }

  marksOf({ element }: AdlibRecord): number {
    return this.fields.reduce((marks, field, bit) => marks + (hasFieldAnywhere(element, field) ? 2 ** bit : 0), 0);
  }

  /** The summaries as they may be stored. */
  async admit(summaries: NumberedSummary[]): Promise<NumberedSummary[]> {
    const { run } = this;
    if (!this.hasLooked && summaries.some(({ images }) => images.length > 0)) await this.look();
    if (run.vanishedImageFields.length === 0) return summaries;
    return summaries.map((summary) => {
      const known = run.summaries.storedOf(summary.priref);
      // The old marks stay, or the witnesses would be forgotten.
      return {
        ...summary,
        images: summary.images.filter((image) => known.images.includes(image)),
        marks: summary.marks | known.marks,
      };
    });
  }

  /** For when every summary has been read. */
  warnings(): string[] {
    const isUnused = (_: string, bit: number): boolean => this.run.summaries.marked(bit, 1).length === 0;
    return this.run.summary?.totals.public ? this.fields.filter(isUnused).map(unusedImageFieldWarning) : [];
  }

  private async look(): Promise<void> {
    const vanished: string[] = [];
    for (const field of this.excluding) {
      const marked = this.run.summaries.marked(this.fields.indexOf(field), Number.MAX_SAFE_INTEGER);
      if (marked.length > PLAUSIBLE_RECORDS && !(await this.isInAny(field, marked))) vanished.push(field);
    }
    this.run.vanishedImageFields = vanished;
    this.hasLooked = true;
  }

  private async isInAny(field: string, marked: number[]): Promise<boolean> {
    for (let turn = 0; turn < WITNESSES; turn++) {
      const record = await this.fetch(marked[Math.floor(((turn + 0.5) * marked.length) / WITNESSES)] ?? 0);
      if (record && hasFieldAnywhere(record.element, field)) return true;
    }
    return false;
  }
}
