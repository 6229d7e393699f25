import type { Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { findFile } from '../files/find-file.js';
import { hasCode } from '../model/errors.js';
import { PICTURE_ENDINGS } from '../model/images.js';
import { folded } from '../model/wording.js';

const MAX_REMEMBERED_NAMES = 500_000;
// Some shares do not date a change to a folder.
const LISTING_LIFE_MS = 60_000;

/** Finds pictures by the names that records give them: in any letter case, and with or without their ending. */
export class ImageFolder {
  /** A folder can hold a hundred thousand files, and lie on a share. Keyed by its date and path. */
  private readonly listings = new LRUCache<string, Map<string, string>, string>({
    maxSize: MAX_REMEMBERED_NAMES,
    sizeCalculation: ({ size }) => Math.min(size + 1, MAX_REMEMBERED_NAMES),
    ttl: LISTING_LIFE_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context }) =>
      new Map((await readdir(context)).map((name) => [folded(name), name])),
  });

  constructor(private readonly folder: string) {}

  /** Undefined if there is no such picture. It throws if the folder cannot be read. */
  async find(name: string): Promise<string | undefined> {
    const isPicture = PICTURE_ENDINGS.includes(path.extname(name).slice(1).toLowerCase());
    let found: string | undefined = await findFile(this.folder);
    for (const segment of name.split('/').slice(0, -1)) found = found && (await this.entryIn(found, segment));
    if (found === undefined) return undefined;
    const file = path.posix.basename(name);
    for (const candidate of isPicture ? [file] : PICTURE_ENDINGS.map((ending) => `${file}.${ending}`)) {
      const picture = await this.entryIn(found, candidate);
      if (picture && (await statOf(picture))?.isFile()) return picture;
    }
    return undefined;
  }

  private async entryIn(folder: string, name: string): Promise<string | undefined> {
    // On Windows a colon would name a stream of another file.
    if (!name.includes(':') && (await statOf(path.join(folder, name)))) return path.join(folder, name);
    const stats = await stat(folder);
    if (!stats.isDirectory()) return undefined;
    const spelled = (await this.listings.fetch(`${stats.mtimeMs} ${folder}`, { context: folder }))?.get(folded(name));
    return spelled && path.join(folder, spelled);
  }
}

function statOf(file: string): Promise<Stats | undefined> {
  return stat(file).catch((error: unknown) => {
    if (['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'EINVAL'].some((code) => hasCode(error, code))) return undefined;
    throw error;
  });
}
