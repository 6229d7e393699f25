import path from 'node:path';
import { isInside } from '../files/paths.js';
import type { Spot } from './problems.js';
import type { Values } from './values.js';

export function publicFolderOf(folder: string): string {
  return path.join(folder, 'public');
}

/** In any letter case, because that is how files are found. */
export function refuseInPublicFolder(spot: Spot, file: string, values: Values): void {
  if (path.isAbsolute(file) && isInside(publicFolderOf(values.folder).toLowerCase(), file.toLowerCase())) {
    values.problems.error(spot, 'lies in the public folder, whose files anyone can download. Move it out.');
  }
}
