import {
  accessSync,
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import { folded } from '../wording.js';

// These calls block, for ever if a share hangs. They are for threads that have nothing else to do: see share.ts.

export interface FileFacts {
  isFile: boolean;
  isFolder: boolean;
  size: number;
  modified: number;
  /** A copy keeps its original's date, so this also counts when the file came here. */
  changedAt: number;
  arrivedAt: number;
  /** The same for each of a file's hard links. */
  identity: string;
  links: number;
  /** Differs after any write or replacement, also by a copy that keeps the size and the date. */
  signature: string;
}

export const disk = {
  /** The file as the disk spells it: names match in any letter case, as they do on the Windows they come from. */
  find(file: string): string {
    const found = spellAsOnDisk(file);
    accessSync(found);
    return found;
  },

  describe(file: string): FileFacts {
    const stats = statSync(file);
    const { size, mtimeMs, ctimeMs, dev, ino, nlink } = stats;
    return {
      isFile: stats.isFile(),
      isFolder: stats.isDirectory(),
      size,
      modified: mtimeMs,
      changedAt: Math.max(mtimeMs, ctimeMs),
      arrivedAt: ctimeMs,
      identity: `${dev}/${ino}`,
      links: nlink,
      signature: `${size}/${mtimeMs}/${ctimeMs}`,
    };
  },

  list: (folder: string): string[] => readdirSync(folder),

  read: (file: string): Buffer => readFileSync(file),

  readPart(file: string, position: number, length: number): Buffer {
    const descriptor = openSync(file, 'r');
    try {
      const bytes = Buffer.allocUnsafeSlow(length);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
    } finally {
      closeSync(descriptor);
    }
  },

  followLinks,
  danglingLink,
};

/** The link that leads nowhere, if the file or one of its folders is one. */
function danglingLink(file: string): { link: string; target: string } | undefined {
  const link = spellAsOnDisk(file);
  if (existsSync(link) || path.dirname(link) === link) return undefined;
  const isLink = lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? { link, target: readlinkSync(link) } : danglingLink(path.dirname(link));
}

/** What does not exist in any spelling keeps the one it has. */
export function spellAsOnDisk(file: string): string {
  if (existsSync(file) || path.dirname(file) === file) return file;
  const folder = spellAsOnDisk(path.dirname(file));
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const wanted = path.basename(file);
  const name = names.includes(wanted) ? wanted : names.find((other) => folded(other) === folded(wanted));
  return path.join(folder, name ?? wanted);
}

/** Where a file really lies, or will lie once it is made. */
function followLinks(file: string): string {
  const found = spellAsOnDisk(file);
  if (existsSync(found)) return realpathSync(found);
  return path.dirname(found) === found ? found : path.join(followLinks(path.dirname(found)), path.basename(found));
}
