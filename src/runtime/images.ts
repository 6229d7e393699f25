import { Readable } from 'node:stream';
import type { ListedRecord } from '../catalogue/reader.js';
import { isFullUrl } from '../domain/images.js';
import { messageOf, SitemapperError } from '../platform/errors.js';
import { unreachable } from '../platform/files/share.js';
import { folded } from '../platform/wording.js';
import { ImageFolder, type Picture } from '../publish/pages/image-folder.js';
import { notNow } from '../publish/pages/live-records.js';
import type { Trouble } from './health.js';

/** The pictures that we serve ourselves. */
export class Images {
  private readonly folder: ImageFolder;

  constructor(
    folder: string,
    private readonly recordOf: (priref: number) => ListedRecord | undefined,
    private readonly trouble: Trouble,
  ) {
    this.folder = new ImageFolder(folder);
  }

  /** Only if the catalogue lists it for this public record, so that guessing a name shows nothing. */
  async find(priref: number, name: string): Promise<Picture | undefined> {
    const record = this.recordOf(priref);
    if (!record) return undefined;
    if (record.isHeld || record.awaitsImages) throw notNow();
    const names = record.images.filter((image) => !isFullUrl(image)).map(decodeURIComponent);
    const allowed = names.includes(name) ? name : names.find((each) => folded(each) === folded(name));
    if (allowed === undefined) return undefined;
    const picture = await this.folder.find(allowed).catch((error: unknown) => this.fail(error));
    return picture;
  }

  /** Resolves once the first bytes are here, so that a share which hangs gives a 503 and not half an answer. */
  async open({ file }: Picture, start: number, end: number): Promise<Readable> {
    const parts = this.folder.share.parts(file, start, end);
    const first = await parts.next().catch((error: unknown) => this.fail(unreachable(file, error)));
    this.trouble.clear();
    const stream = Readable.from(parts, { objectMode: false });
    if (!first.done) stream.unshift(first.value);
    return stream;
  }

  private fail(error: unknown): never {
    this.trouble.note(`Images cannot be served. ${messageOf(error)}`);
    throw new SitemapperError('unavailable', 'This picture cannot be shown just now. Please try again later.');
  }
}
