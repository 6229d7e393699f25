import { dayOf, formatLastmod, type Lastmod, SECONDS_A_DAY } from '../model/dates.js';
import { escapeXml } from '../model/escape.js';
import type { DeepLink } from '../model/links.js';
import { DOCUMENT_MARKUP_BYTES, longestEntryBytes } from '../model/windows.js';
import { documentStart } from './markup.js';

const START = Buffer.from(documentStart('urlset'));
const END = Buffer.from('</urlset>\n');
const UNDATED_END = Buffer.from('</url>\n');
const DATE_END = Buffer.from('</lastmod></url>\n');
const TIME_END = Buffer.from('T00:00:00Z</lastmod></url>\n');
const ZERO = 0x30;

/** `<lastmod>` and the date, by day. It cannot outgrow the days since 1970. */
const dateStarts = new Map<number, Buffer>();

/** Writes a URL set straight into bytes, which is several times quicker than joining strings. */
export class UrlSetWriter {
  private readonly bytes: Buffer;
  private length = 0;
  private readonly linkStart: Buffer;
  /** What follows each place where the record number goes. */
  private readonly linkRests: Buffer[];

  constructor(deepLink: DeepLink, maxEntries: number) {
    const [first = '', ...rests] = deepLink.map(escapeXml);
    this.linkStart = Buffer.from(`<url><loc>${first}`);
    this.linkRests = rests.map((rest, at) => Buffer.from(at === rests.length - 1 ? `${rest}</loc>` : rest));
    this.bytes = Buffer.allocUnsafe(DOCUMENT_MARKUP_BYTES + maxEntries * longestEntryBytes(deepLink));
    this.append(START);
  }

  add(priref: number, lastmod: Lastmod | null): void {
    this.append(this.linkStart);
    for (const rest of this.linkRests) {
      this.appendNumber(priref);
      this.append(rest);
    }
    if (lastmod === null) this.append(UNDATED_END);
    else this.appendLastmod(lastmod);
  }

  finish(): Buffer {
    this.append(END);
    return this.bytes.subarray(0, this.length);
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
