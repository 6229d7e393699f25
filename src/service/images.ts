import type { CatalogueReader } from '../catalogue/reader.js';
import { messageOf, SitemapperError } from '../model/errors.js';
import { isFullUrl } from '../model/images.js';
import { folded } from '../model/wording.js';
import { ImageFolder } from '../pages/image-folder.js';
import { notNow } from '../pages/live-records.js';

/** The pictures that we serve ourselves. Only the catalogue's word opens a file. */
export class Images {
  private readonly folder: ImageFolder;

  constructor(
    folder: string,
    private readonly openCatalogue: () => CatalogueReader,
    /** Hears why the last look in the folder failed, or that it did not. */
    private readonly onOutcome: (failures: string[]) => void,
  ) {
    this.folder = new ImageFolder(folder);
  }

  /** The file, if it is an allowed image of a public record. */
  async find(priref: number, name: string): Promise<string | undefined> {
    const record = this.openCatalogue().record(priref);
    if (!record) return undefined;
    if (record.isHeld || record.awaitsImages) throw notNow();
    const names = record.images.filter((image) => !isFullUrl(image)).map(decodeURIComponent);
    const allowed = names.includes(name) ? name : names.find((each) => folded(each) === folded(name));
    if (allowed === undefined) return undefined;
    try {
      const file = await this.folder.find(allowed);
      this.onOutcome([]);
      return file;
    } catch (error) {
      this.onOutcome([`Images cannot be served. ${messageOf(error)}`]);
      throw new SitemapperError('unavailable', 'This picture cannot be shown just now. Please try again later.');
    }
  }
}
