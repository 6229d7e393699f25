import { dayOf, formatLastmod, type Lastmod, SECONDS_A_DAY } from '../model/dates.js';
import { escapeXml } from '../model/escape.js';
import {
  alternatesMarkup,
  DOCUMENT_MARKUP_BYTES,
  deepLinksOf,
  type EntryLayout,
  imagesMarkup,
  longestRecordBytes,
} from '../model/url-entries.js';
import { documentStart } from './markup.js';

const END = Buffer.from('</urlset>\n');
const ENTRY_END = Buffer.from('</url>\n');
const DATE_END = Buffer.from('</lastmod></url>\n');
const TIME_END = Buffer.from('T00:00:00Z</lastmod></url>\n');
const ZERO = 0x30;

/** `<lastmod>` and the date, by day. It cannot outgrow the days since 1970. */
const dateStarts = new Map<number, Buffer>();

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

  add(priref: number, lastmod: Lastmod | null, images?: string): void {
    const { alternates, layout } = this;
    const markup = images && layout.imageLink && imagesMarkup(layout.imageLink, priref, images.split(' '));
    if (markup) this.makeRoom(markup.length * this.links.length);
    for (const link of this.links) {
      this.appendTemplate(link, priref);
      if (lastmod === null) this.append(ENTRY_END);
      else this.appendLastmod(lastmod);
      if (!alternates && !markup) continue;

      // Most entries end with their date, which is why the two are written as one.
      this.length -= ENTRY_END.length;
      if (alternates) this.appendTemplate(alternates, priref);
      if (markup) this.length += this.bytes.write(markup, this.length, 'latin1');
      this.append(ENTRY_END);
    }
  }

  finish(): Buffer {
    this.append(END);
    return this.bytes.subarray(0, this.length);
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

  private appendTemplate({ start, rests }: Template, priref: number): void {
    this.append(start);
    for (const rest of rests) {
      this.appendNumber(priref);
      this.append(rest);
    }
  }

  private appendLastmod(lastmod: Lastmod): void {
    const day = dayOf(lastmod);
    let dateStart = dateStarts.get(day);
    if (!dateStart) {
      dateStart = Buffer.from(`<lastmod>${formatLastmod(lastmod).slice(0, 10)}`);
      dateStarts.set(day, dateStart);
    }
    this.append(dateStart);
    const timeAt = this.length;
    this.append(lastmod < 0 ? DATE_END : TIME_END);
    if (lastmod < 0) return;

    const seconds = lastmod - day * SECONDS_A_DAY;
    this.putDigits(Math.floor(seconds / 3600), timeAt + 'T00'.length);
    this.putDigits(Math.floor(seconds / 60) % 60, timeAt + 'T00:00'.length);
    this.putDigits(seconds % 60, timeAt + 'T00:00:00'.length);
  }

  private appendNumber(number: number): void {
    for (let power = 1; power <= number; power *= 10) this.length++;
    this.putDigits(number, this.length);
  }

  /** Writes a number's digits so that they end just before `end`. Zero has none. */
  private putDigits(number: number, end: number): void {
    for (let rest = number, at = end - 1; rest > 0; rest = (rest / 10) | 0) this.bytes[at--] = ZERO + (rest % 10);
  }

  private append(part: Buffer): void {
    this.bytes.set(part, this.length);
    this.length += part.length;
  }
}

function toTemplate([start = '', ...rests]: string[]): Template {
  return { start: Buffer.from(start), rests: rests.map((rest) => Buffer.from(rest)) };
}
