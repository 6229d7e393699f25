import type { Columns } from '../../catalogue/listed.js';
import { MAX_SITEMAP_BYTES } from '../../domain/limits.js';
import { createImagesMarkup, DOCUMENT_MARKUP_BYTES, deepLinksOf, type EntryLayout } from '../../domain/url-entries.js';
import { letGo } from '../../platform/large-buffers.js';
import { documentStart } from './sitemap.js';
import { viewOf } from './stamps.js';

export const ENTRY_END = '</url>\n';
const END = Buffer.from('</urlset>\n');

/** Each record's picture names, XML-escaped and separated by spaces, by record number. */
export type Images = Map<number, string> | undefined;

/** Writes a URL set straight into bytes, which is many times quicker than joining strings. */
export abstract class UrlSetWriter {
  protected bytes: Buffer;
  protected view: DataView;
  protected length = 0;
  /** What is left of the bytes that were set aside for images. */
  private imageRoom: number;
  private readonly markupOf?: ReturnType<typeof createImagesMarkup>;
  /** Where the current record's images were first written. */
  private imagesAt = 0;

  /**
   * `entryBytes` is the most that the entries take without their images. `copySource` holds bytes that entries
   * copy from. It is put in front of the document, since copying within one buffer is far quicker.
   */
  constructor(
    protected readonly layout: EntryLayout,
    entryBytes: number,
    protected readonly images: Images,
    private readonly copySource: Buffer = Buffer.alloc(0),
  ) {
    this.markupOf = layout.imageLink && createImagesMarkup(layout.imageLink);
    // A guess from the first record, with some to spare.
    const [first = 0] = images?.keys() ?? [];
    const guess = (this.imagesOf(first)?.length ?? 0) * (images?.size ?? 0) * deepLinksOf(layout).length;
    this.imageRoom = Math.min(Math.ceil(1.25 * guess), MAX_SITEMAP_BYTES);
    this.bytes = Buffer.allocUnsafe(copySource.length + DOCUMENT_MARKUP_BYTES + entryBytes + this.imageRoom);
    this.view = viewOf(this.bytes);
    this.append(copySource);
    this.append(Buffer.from(documentStart('urlset', layout)));
  }

  /** Writes these records' entries, one for each language. */
  abstract add(columns: Columns): void;

  finish(): Buffer {
    this.append(END);
    return this.bytes.subarray(this.copySource.length, this.length);
  }

  /** The markup of a record's images. */
  protected imagesOf(priref: number): string | undefined {
    const names = this.images?.get(priref);
    return names && this.markupOf?.(priref, names);
  }

  /** A record's later versions copy them from its first. */
  protected appendImages(markup: string, version: number): void {
    this.imageRoom -= markup.length;
    if (this.imageRoom < 0) {
      const more = Math.max(-this.imageRoom, this.bytes.length);
      const bytes = Buffer.allocUnsafe(this.bytes.length + more);
      this.bytes.copy(bytes, 0, 0, this.length);
      letGo(this.bytes);
      [this.bytes, this.view] = [bytes, viewOf(bytes)];
      this.imageRoom += more;
    }
    if (version > 0) this.appendCopy(this.imagesAt, this.imagesAt + markup.length);
    else {
      this.imagesAt = this.length;
      this.length += this.bytes.write(markup, this.length, 'latin1');
    }
  }

  /**
   * For so short a piece, a loop is quicker than `copyWithin`. It may copy 3 bytes too many, which the next piece
   * overwrites.
   */
  protected appendCopy(from: number, to: number): void {
    const { view, length } = this;
    for (let at = 0; at < to - from; at += 4) view.setUint32(length + at, view.getUint32(from + at, true), true);
    this.length += to - from;
  }

  protected append(part: Buffer): void {
    this.bytes.set(part, this.length);
    this.length += part.length;
  }
}
