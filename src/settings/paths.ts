import path from 'node:path';
import { isInside, isUnmapped, PATH_MAP_CURE, type PathMap, resolvePath } from '../platform/files/paths.js';
import type { Spot } from './problems.js';
import { publicFolderOf } from './settings.js';

/** Makes the paths in mapper.xml absolute. */
export class Paths {
  constructor(
    private readonly folder: string,
    private readonly maps: PathMap[],
  ) {}

  /** It may lie on a share that this machine cannot reach yet. */
  toRead(text: string): string {
    // Windows Explorer's "Copy as path" puts quotes around it.
    return resolvePath(text.replace(/^"(.*)"$/, '$1'), this.folder, this.maps);
  }

  /** It has to be one that this machine understands. */
  toWrite(text: string, spot: Spot): string {
    const file = this.toRead(text);
    if (isUnmapped(file)) spot.error(`is a Windows path. ${PATH_MAP_CURE}`);
    return file;
  }

  /** Refuses a file in the public folder: in any letter case, because that is how files are found. */
  keepPrivate(file: string, spot: Spot): string {
    if (path.isAbsolute(file) && isInside(publicFolderOf(this.folder).toLowerCase(), file.toLowerCase()))
      spot.error('lies in the public folder, whose files anyone can download. Move it out.');
    return file;
  }
}
