import path from 'node:path';
import { isInside } from '../platform/files/paths.js';
import type { Spot } from './problems.js';
import type { Settings } from './settings.js';
import type { Values } from './values.js';

interface PrivatePlace {
  setting: string;
  file: string;
  isExport?: boolean;
}

export function publicFolderOf(folder: string): string {
  return path.join(folder, 'public');
}

/** In any letter case, because that is how files are found. */
export function refuseInPublicFolder(spot: Spot, file: string, values: Values): void {
  if (path.isAbsolute(file) && isInside(publicFolderOf(values.folder).toLowerCase(), file.toLowerCase())) {
    values.problems.error(spot, 'lies in the public folder, whose files anyone can download. Move it out.');
  }
}

/** What must never be downloaded, each with the setting that names it. */
export function privatePlacesOf({ file, stateDir, log, databases }: Settings): PrivatePlace[] {
  return [
    { setting: '--config', file },
    { setting: '<StateDir>', file: stateDir },
    { setting: '<LogFile>', file: log.file },
    ...databases.flatMap(({ source, sourcePlace, location, images }) => [
      ...(source.type === 'file' ? [{ setting: sourcePlace, file: source.path, isExport: true }] : []),
      ...(location ? [{ setting: location.place, file: location.path }] : []),
      ...(images?.folder ? [{ setting: images.place, file: images.folder }] : []),
    ]),
  ];
}
