import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { endingsInFolder, type ImageChoice, PICTURE_ENDINGS } from '../../domain/images.js';
import { hasCode, SitemapperError } from '../../platform/errors.js';
import type { FileFacts } from '../../platform/files/disk.js';
import { findFile, Share, unreachable } from '../../platform/files/share.js';
import { folded } from '../../platform/wording.js';

export interface Picture extends FileFacts {
  file: string;
}

export function endingOf(name: string): string {
  return path.extname(name).slice(1).toLowerCase();
}

/** A master is a TIFF original. It is only ever sent resized. */
export function isMaster({ file }: Picture): boolean {
  return !PICTURE_ENDINGS.includes(endingOf(file));
}

const MAX_REMEMBERED_NAMES = 500_000;
// Some shares do not date a change to a folder.
const LISTING_LIFE_MS = 60_000;

/** Finds pictures by the names that records give them: in any letter case, and with or without their ending. */
export class ImageFolder {
  readonly share: Share;
  private readonly endings: string[];
  /** A folder can hold a hundred thousand files, and lie on a share. Keyed by its date and path. */
  private readonly listings = new LRUCache<string, Map<string, string>, string>({
    maxSize: MAX_REMEMBERED_NAMES,
    sizeCalculation: ({ size }) => Math.min(size + 1, MAX_REMEMBERED_NAMES),
    ttl: LISTING_LIFE_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context }) =>
      new Map((await this.share.callPatiently('list', context)).map((name) => [folded(name), name])),
  });

  constructor(
    private readonly folder: string,
    choice: ImageChoice,
  ) {
    this.share = Share.at(folder);
    this.endings = endingsInFolder(choice);
  }

  /** Undefined if there is no such picture. It throws if the folder cannot be read. */
  async find(name: string): Promise<Picture | undefined> {
    const root = await findFile(this.folder, this.share);
    return this.findIn(root, name).catch((error: unknown) => {
      throw error instanceof SitemapperError ? error : unreachable(root, error);
    });
  }

  private async findIn(root: string, name: string): Promise<Picture | undefined> {
    const isPicture = this.endings.includes(endingOf(name));
    let folder: string | undefined = root;
    for (const segment of name.split('/').slice(0, -1)) folder = folder && (await this.entryIn(folder, segment))?.file;
    if (folder === undefined) return undefined;
    const file = path.posix.basename(name);
    for (const candidate of isPicture ? [file] : this.endings.map((ending) => `${file}.${ending}`)) {
      const picture = await this.entryIn(folder, candidate);
      if (picture?.isFile) return picture;
    }
    return undefined;
  }

  private async entryIn(folder: string, name: string): Promise<Picture | undefined> {
    // On Windows a colon would name a stream of another file.
    const exact = name.includes(':') ? undefined : await this.describe(path.join(folder, name));
    if (exact) return exact;
    const { isFolder, modified } = await this.share.call('describe', folder);
    if (!isFolder) return undefined;
    const names = await this.share.inTime(this.listings.fetch(`${modified} ${folder}`, { context: folder }));
    // An empty folder is what a share looks like while it is not mounted.
    if (names?.size === 0)
      throw new SitemapperError('unreachable', `${folder} is empty.`, 'Check that its share is connected.');
    const spelled = names?.get(folded(name));
    return spelled === undefined ? undefined : this.describe(path.join(folder, spelled));
  }

  private async describe(file: string): Promise<Picture | undefined> {
    try {
      return { file, ...(await this.share.call('describe', file)) };
    } catch (error) {
      if (['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'EINVAL'].some((code) => hasCode(error, code))) return undefined;
      throw error;
    }
  }
}
