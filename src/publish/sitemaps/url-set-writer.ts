import type { Columns } from '../../catalogue/listed.js';
import { dayOf, formatLastmod, type Lastmod } from '../../domain/dates.js';
import {
  alternatesMarkup,
  DOCUMENT_MARKUP_BYTES,
  deepLinksOf,
  type EntryLayout,
  imagesMarkup,
  longestRecordBytes,
} from '../../domain/url-entries.js';
import { SECONDS_A_DAY } from '../../platform/clock.js';
import { escapeXml } from '../../platform/escape.js';
import { documentStart } from './sitemap.js';

const END = Buffer.from('</urlset>\n');
const ENTRY_END = Buffer.from('</url>\n');
const DATE_ONLY = Buffer.from('<lastmod>0000-00-00</lastmod>');
const DATE_AND_TIME = Buffer.from('<lastmod>0000-00-00T00:00:00Z</lastmod>');
const ZERO = 0x30;

/** Each date as bytes, by day. It cannot outgrow the days since 1970. */
const dates = new Map<number, Buffer>();

/** Markup, cut at each place where the record number goes. */
interface Template {
  start: Buffer;
  rests: Buffer[];
}

/** Writes a URL set straight into bytes, which is several times quicker than joining strings. */
export class UrlSetWriter {
  private bytes: Buffer;
  private length = 0;
  /** What is left of the bytes that were set aside for images. */
  private imageRoom = 0;
  /** Where the last record's entries lie, and where its numbers end and its dates begin in them. */
  private last = { shape: -1, from: 0, to: 0, numberEnds: [] as number[], dateStarts: [] as number[] };
  private readonly links: Template[];
  private readonly alternates?: Template;

  constructor(
    private readonly layout: EntryLayout,
    maxRecords: number,
  ) {
    this.links = deepLinksOf(layout).map((link) =>
      toTemplate(`<url><loc>${escapeXml(link.join('\0'))}</loc>`.split('\0')),
    );
    this.alternates = layout.versions && toTemplate(alternatesMarkup(layout));
    this.bytes = Buffer.allocUnsafe(DOCUMENT_MARKUP_BYTES + maxRecords * longestRecordBytes(layout));
    this.append(Buffer.from(documentStart('urlset', layout)));
  }

  addAll({ prirefs, lastmods }: Columns, images: Map<number, string> | undefined): void {
    for (let at = 0; at < prirefs.length; at++) {
      const priref = prirefs[at] ?? 0;
      const lastmod = lastmods[at] ?? Number.NaN;
      this.add(priref, Number.isNaN(lastmod) ? null : lastmod, images?.get(priref));
    }
  }

  finish(): Buffer {
    this.append(END);
    return this.bytes.subarray(0, this.length);
  }

  /** A record that is shaped like the one before it is a copy of that with other digits. */
  private add(priref: number, lastmod: Lastmod | null, images?: string): void {
    let digits = 1;
    for (let power = 10; power <= priref; power *= 10) digits++;
    const shape = images ? Number.NaN : digits * 3 + (lastmod === null ? 0 : lastmod < 0 ? 1 : 2);
    const at = this.length;
    if (shape === this.last.shape) {
      this.bytes.copyWithin(at, this.last.from, this.last.to);
      this.length += this.last.to - this.last.from;
    } else {
      this.last = { shape, from: at, to: at, numberEnds: [], dateStarts: [] };
      this.appendBlanks(
        digits,
        lastmod,
        images && this.layout.imageLink && imagesMarkup(this.layout.imageLink, priref, images.split(' ')),
      );
      this.last.to = this.length;
    }
    for (const end of this.last.numberEnds) this.putDigits(priref, at + end, digits);
    if (lastmod !== null) for (const start of this.last.dateStarts) this.putLastmod(lastmod, at + start);
  }

  private makeRoom(imageBytes: number): void {
    this.imageRoom -= imageBytes;
    if (this.imageRoom >= 0) return;
    const more = Math.max(-this.imageRoom, this.bytes.length);
    const bytes = Buffer.allocUnsafe(this.bytes.length + more);
    this.bytes.copy(bytes, 0, 0, this.length);
    this.bytes = bytes;
    this.imageRoom += more;
  }

  /** A record's entries, with room left for its number and date. */
  private appendBlanks(digits: number, lastmod: Lastmod | null, images: string | undefined): void {
    if (images) this.makeRoom(images.length * this.links.length);
    for (const link of this.links) {
      this.appendTemplate(link, digits);
      if (lastmod !== null) {
        this.last.dateStarts.push(this.length - this.last.from + '<lastmod>'.length);
        this.append(lastmod < 0 ? DATE_ONLY : DATE_AND_TIME);
      }
      if (this.alternates) this.appendTemplate(this.alternates, digits);
      if (images) this.length += this.bytes.write(images, this.length, 'latin1');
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

  private putLastmod(lastmod: Lastmod, at: number): void {
    const day = dayOf(lastmod);
    let date = dates.get(day);
    if (!date) {
      date = Buffer.from(formatLastmod(lastmod).slice(0, 10));
      dates.set(day, date);
    }
    for (let offset = 0; offset < date.length; offset++) this.bytes[at + offset] = date[offset] ?? ZERO;
    if (lastmod < 0) return;

    const seconds = (lastmod - day * SECONDS_A_DAY) | 0;
    this.putDigits((seconds / 3600) | 0, at + '0000-00-00T00'.length, 2);
    this.putDigits(((seconds / 60) | 0) % 60, at + '0000-00-00T00:00'.length, 2);
    this.putDigits(seconds % 60, at + '0000-00-00T00:00:00'.length, 2);
  }

  /** Writes digits so that they end just before `end`. */
  private putDigits(number: number, end: number, digits: number): void {
    const { bytes } = this;
    for (let rest = number | 0, at = end - 1; at >= end - digits; rest = (rest / 10) | 0)
      bytes[at--] = ZERO + (rest % 10);
  }

  private append(part: Buffer): void {
    this.bytes.set(part, this.length);
    this.length += part.length;
  }
}

function toTemplate([start = '', ...rests]: string[]): Template {
  return { start: Buffer.from(start), rests: rests.map((rest) => Buffer.from(rest)) };
}
