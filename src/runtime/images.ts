import { Readable } from 'node:stream';
import type { ListedRecord } from '../catalogue/reader.js';
import { imageUrl, isFullUrl } from '../domain/images.js';
import { hasCode, messageOf, overloaded, SitemapperError } from '../platform/errors.js';
import type { Asker } from '../platform/fair-queue.js';
import { unreachable } from '../platform/files/share.js';
import { waitAtMost } from '../platform/timers.js';
import { folded } from '../platform/wording.js';
import { notNow } from '../publish/pages/live-records.js';
import { type Owner, PictureCache } from '../publish/pictures/cache.js';
import { ImageFolder, isMaster, type Picture } from '../publish/pictures/folder.js';
import { inTurn, PATIENCE_MS } from '../publish/pictures/queue.js';
import { resize } from '../publish/pictures/resize.js';
import type { ImageSettings } from '../settings/settings.js';
import type { Trouble } from './health.js';

export interface ListedPicture extends Picture, Owner {
  url: string;
  /** Just before the file was looked at. */
  foundAt: number;
}

/** The pictures that we serve ourselves. */
export class Images {
  private readonly folder: ImageFolder;
  private readonly cache = new PictureCache((owner) => this.isSurelyPublic(owner));

  constructor(
    folder: string,
    private readonly settings: ImageSettings,
    private readonly recordOf: (priref: number) => ListedRecord | undefined,
    private readonly trouble: Trouble,
  ) {
    this.folder = new ImageFolder(folder, settings.choice);
  }

  /** Only if the catalogue lists it for this public record, so that guessing a name shows nothing. */
  async find(priref: number, name: string): Promise<ListedPicture | undefined> {
    const foundAt = Date.now();
    const images = this.imagesOf(priref);
    const image =
      images.find((each) => decodeURIComponent(each) === name) ??
      images.find((each) => folded(decodeURIComponent(each)) === folded(name));
    if (image === undefined) return undefined;
    const picture = await this.folder.find(decodeURIComponent(image)).catch((error: unknown) => this.fail(error));
    return picture && { ...picture, priref, image, url: imageUrl(this.settings.link, priref, image), foundAt };
  }

  /**
   * Resolves once the first bytes are here, so that a share which hangs gives a 503 and not half an answer.
   * Gives 'withdrawn' if the picture stopped being public meanwhile.
   */
  async open(picture: ListedPicture, start: number, end: number): Promise<Readable | 'withdrawn'> {
    const { file } = picture;
    const parts = this.folder.share.parts(file, start, end);
    const first = await parts.next().catch((error: unknown) => this.fail(unreachable(file, error)));
    this.trouble.clear();
    if (!this.isListed(picture)) return 'withdrawn';
    const stream = Readable.from(parts, { objectMode: false });
    if (!first.done) stream.unshift(first.value);
    return stream;
  }

  /**
   * A JPEG; 'withdrawn' if the picture stopped being public meanwhile; 'only whole' if it cannot be resized, but the
   * file itself may be sent.
   */
  async resize(picture: ListedPicture, width: number, asker: Asker): Promise<Buffer | 'withdrawn' | 'only whole'> {
    const { priref, image, file, signature, size } = picture;
    const key = `${priref} ${image} ${width} ${file} ${signature}`;
    const make = (): Promise<Buffer> =>
      this.cache.makeAndKeep(picture, key, () => resize(picture, width, this.folder.share));
    const get = async (): Promise<Buffer> => this.cache.get(key) ?? inTurn(size, asker, make, key);
    // Work that outlasts its visitor's patience goes on, and the next visitor has the result.
    const result = await waitAtMost(PATIENCE_MS, get()).catch((error: unknown) => this.withoutResizing(picture, error));
    if (!result) throw overloaded();
    if (result !== 'only whole') for (const subject of [undefined, picture.file]) this.trouble.clear(subject);
    return this.isListed(picture) ? result : 'withdrawn';
  }

  forgetWithdrawn(): void {
    this.cache.forgetWithdrawn();
  }

  /** The record's public pictures in our folder. Throws while the record is held or its pictures are not known yet. */
  private imagesOf(priref: number): string[] {
    const record = this.recordOf(priref);
    if (!record) return [];
    if (record.isHeld || record.awaitsImages) throw notNow();
    return record.images.filter((image) => !isFullUrl(image));
  }

  private isListed({ priref, image }: Owner): boolean {
    return this.imagesOf(priref).includes(image);
  }

  private isSurelyPublic(owner: Owner): boolean {
    try {
      return this.isListed(owner);
    } catch {
      return false;
    }
  }

  private withoutResizing(picture: Picture, error: unknown): 'only whole' {
    if (hasCode(error, 'unavailable')) throw error;
    if (hasCode(error, 'unreachable')) this.fail(error);
    if (isMaster(picture)) this.fail(error, picture.file);
    if (!hasCode(error, 'bad-input')) this.trouble.note(messageOf(error), 'sharp');
    return 'only whole';
  }

  /** With a `file`, the fault is that one's, and other pictures that succeed do not end it. */
  private fail(error: unknown, file?: string): never {
    this.trouble.note(`${file ? 'An image' : 'Images'} cannot be served. ${messageOf(error)}`, file);
    throw new SitemapperError('unavailable', 'This picture cannot be shown just now. Please try again later.');
  }
}
