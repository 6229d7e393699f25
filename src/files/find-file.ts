import { existsSync, readdirSync, type Stats } from 'node:fs';
import { access } from 'node:fs/promises';
import path from 'node:path';
import { hasCode, messageOf, SitemapperError } from '../model/errors.js';
import { folded } from '../model/wording.js';
import { isUnmapped, PATH_MAP_CURE } from './paths.js';

/** The file as the disk spells it: names match in any letter case, as they do on the Windows they come from. */
export async function findFile(file: string): Promise<string> {
  if (isUnmapped(file)) throw new SitemapperError('unreachable', `${file} is a Windows path. ${PATH_MAP_CURE}`);
  try {
    // This comes first, so that it is not the calling thread that waits for a share which does not answer.
    const found = await access(file).then(
      () => file,
      (error: unknown) => (hasCode(error, 'ENOENT') ? spellAsOnDisk(file) : file),
    );
    await access(found);
    return found;
  } catch (error) {
    throw unreachable(file, error);
  }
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

export function unreachable(file: string, error: unknown): SitemapperError {
  const reason = hasCode(error, 'ENOENT')
    ? 'does not exist. Check the path, and that its share is connected.'
    : `cannot be read (${messageOf(error)}). Check the path, and the rights of the account that runs the service.`;
  return new SitemapperError('unreachable', `${file} ${reason}`);
}

/** Differs after any write or replacement, also by a copy that keeps the size and the date. */
export function signatureOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}/${mtimeMs}/${ctimeMs}`;
}
