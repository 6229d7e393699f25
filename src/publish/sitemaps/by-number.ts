import type { Lastmod } from '../../domain/dates.js';
import { alternatesMarkup, deepLinksOf, type EntryLayout, longestRecordBytes } from '../../domain/url-entries.js';
import { escapeXml } from '../../platform/escape.js';
import { ENTRY_END, UrlSetWriter } from './url-set-writer.js';

/** Markup, cut at each place where the record number goes. */
interface Template {
  start: Buffer;
  rests: Buffer[];
}

/** Writes the URL set of deep links that differ only in the record number. */
export class WriterByNumber extends UrlSetWriter {
  /** Where the last record's entries lie, and where its numbers end and its dates begin in them. */
  private last = { shape: -1, from: 0, to: 0, numberEnds: [] as number[], dateStarts: [] as number[] };
  private readonly links: Template[];
  private readonly alternates?: Template;

  constructor(layout: EntryLayout, records: number) {
    super(layout, records * longestRecordBytes(layout));
    this.links = deepLinksOf(layout).map((link) =>
      toTemplate(`<url><loc>${escapeXml(link.join('\0'))}</loc>`.split('\0')),
    );
    this.alternates = layout.versions && toTemplate(alternatesMarkup(layout));
  }

  /** A record that is shaped like the one before it is a copy of that with other digits. */
  protected add(priref: number, lastmod: Lastmod | null, images: string | undefined): void {
    let digits = 1;
    for (let power = 10; power <= priref; power *= 10) digits++;
    const shape = images ? Number.NaN : digits * 3 + (lastmod === null ? 0 : lastmod < 0 ? 1 : 2);
    const at = this.length;
    if (shape === this.last.shape) {
      this.bytes.copyWithin(at, this.last.from, this.last.to);
      this.length += this.last.to - this.last.from;
    } else {
      this.last = { shape, from: at, to: at, numberEnds: [], dateStarts: [] };
      this.appendBlanks(digits, lastmod, images);
      this.last.to = this.length;
    }
    for (const end of this.last.numberEnds) this.putDigits(priref, at + end, digits);
    if (lastmod !== null) for (const start of this.last.dateStarts) this.putLastmod(lastmod, at + start);
  }

  /** A record's entries, with room left for its number and date. */
  private appendBlanks(digits: number, lastmod: Lastmod | null, images: string | undefined): void {
    for (const link of this.links) {
      this.appendTemplate(link, digits);
      if (lastmod !== null) this.last.dateStarts.push(this.appendBlankLastmod(lastmod) - this.last.from);
      if (this.alternates) this.appendTemplate(this.alternates, digits);
      if (images) this.appendImages(images);
      this.append(ENTRY_END);
    }
  }

  private appendTemplate({ start, rests }: Template, digits: number): void {
    this.append(start);
    for (const rest of rests) {
      this.length += digits;
      this.last.numberEnds.push(this.length - this.last.from);
      this.append(rest);
    }
  }
}

function toTemplate([start = '', ...rests]: string[]): Template {
  return { start: Buffer.from(start), rests: rests.map((rest) => Buffer.from(rest)) };
}
