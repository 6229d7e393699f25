import type { Columns } from '../../catalogue/listed.js';
import type { Addressing } from '../../domain/addressing.js';
import { alternatesOf } from '../../domain/languages.js';
import { alternateStart, type EntryLayout, entryBytes } from '../../domain/url-entries.js';
import { escapeXml } from '../../platform/escape.js';
import { BLANK_DATES, dateFormOf, stampDate } from './stamps.js';
import { ENTRY_END, type Images, UrlSetWriter } from './url-set-writer.js';

// One for each form of date. The ends are joined in advance, since a copy costs the same however short it is.
const LOC_ENDS = BLANK_DATES.map((date) => Buffer.from(`</loc>${date}`));
const LOC_AND_ENTRY_ENDS = BLANK_DATES.map((date) => Buffer.from(`</loc>${date}${ENTRY_END}`));
const END = Buffer.from(ENTRY_END);
const ALTERNATE_END = Buffer.from('"/>');

/** Writes the URL set of deep links that have a field, from the paths that the catalogue keeps. */
export class WriterByAddress extends UrlSetWriter {
  private readonly locStart: Buffer;
  private readonly alternates: { start: Buffer; version: number }[];
  /** Where each of the current record's paths begins, and where the next record's do. */
  private readonly starts: Int32Array;
  /** The paths as text, in which a space is found far more quickly than in bytes. */
  private readonly pathsText: string;

  /** `paths` are escaped, and each is followed by a space. Those of the first `skipped` records are passed over. */
  constructor(
    layout: EntryLayout,
    { base, versions }: Addressing,
    paths: Buffer,
    { records, skipped, images }: { records: number; skipped: number; images: Images },
  ) {
    super(layout, entryBytes(layout, records, paths.length), images, paths);
    this.pathsText = paths.toString('latin1');
    this.locStart = Buffer.from(`<url><loc>${escapeXml(base)}`);
    this.alternates = alternatesOf(versions).map(({ hreflang, deepLink }) => ({
      start: Buffer.from(alternateStart(hreflang) + escapeXml(base)),
      version: versions.findIndex((version) => version.deepLink === deepLink),
    }));
    this.starts = new Int32Array(versions.length + 1);
    for (let record = 0; record < skipped; record++) this.findNextPaths();
  }

  add({ prirefs, lastmods }: Columns): void {
    const { alternates } = this;
    for (let at = 0; at < prirefs.length; at++) {
      const lastmod = lastmods[at] ?? 0;
      const dateForm = dateFormOf(lastmod);
      const images = this.imagesOf(prirefs[at] ?? 0);
      const hasMore = alternates.length > 0 || images !== undefined;
      const locEnd = (hasMore ? LOC_ENDS : LOC_AND_ENTRY_ENDS)[dateForm] as Buffer;
      this.findNextPaths();
      for (let version = 0; version < this.starts.length - 1; version++) {
        this.appendLink(this.locStart, version, locEnd);
        if (dateForm > 0) stampDate(this.view, this.length - locEnd.length + '</loc>'.length, lastmod);
        if (!hasMore) continue;
        for (const alternate of alternates) this.appendLink(alternate.start, alternate.version, ALTERNATE_END);
        if (images) this.appendImages(images, version);
        this.append(END);
      }
    }
  }

  private findNextPaths(): void {
    const { starts, pathsText } = this;
    let at = starts[starts.length - 1] ?? 0;
    starts[0] = at;
    for (let version = 1; version < starts.length; version++) {
      at = pathsText.indexOf(' ', at) + 1;
      starts[version] = at;
    }
  }

  private appendLink(start: Buffer, version: number, end: Buffer): void {
    const { starts } = this;
    this.append(start);
    this.appendCopy(starts[version] ?? 0, (starts[version + 1] ?? 0) - 1);
    this.append(end);
  }
}
