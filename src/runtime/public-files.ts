import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { hasCode, SitemapperError } from '../platform/errors.js';
import type { FileFacts } from '../platform/files/disk.js';
import { isInside } from '../platform/files/paths.js';
import { Share } from '../platform/files/share.js';
import { waitAtMost } from '../platform/timers.js';
import { privatePlacesOf, publicFolderOf, type Settings } from '../settings/settings.js';
import { listExportFiles } from '../sources/files/export-files.js';

interface PublicFile extends FileFacts {
  file: string;
  /** With every link followed. */
  realFile: string;
}

export const OUR_PUBLIC_FOLDER = fileURLToPath(new URL('../../public', import.meta.url));
// Hidden files, `..`, and what Windows would read as another path or a stream.
const FORBIDDEN = /\/\.(?!well-known\/)|[\\:\0]/;
// Following symbolic links takes longer only on a share that hangs. The last known targets are then used.
const PATIENCE_MS = 2000;
const LOOK_EVERY_MS = 1000;

/** The files that anyone may download: those in `public/` beside the settings, and then our own. */
export class PublicFiles {
  private readonly folder: string;
  /** Where that folder really lies, and the files of each setting that names something private. */
  private readonly real: { folder: string; places: Map<string, string[]>; identities: Map<string, string[]> };
  private lookedAt = -Infinity;
  private looking?: Promise<unknown>;

  constructor(private readonly settings: Settings) {
    this.folder = publicFolderOf(settings.folder);
    this.real = { folder: this.folder, places: new Map(), identities: new Map() };
  }

  /** In any letter case, as IIS does. */
  async find(requested: string): Promise<PublicFile | undefined> {
    if (FORBIDDEN.test(`/${requested}`)) return undefined;
    const found = await findIn(this.folder, requested).catch(
      async (error: unknown) => (await findIn(OUR_PUBLIC_FOLDER, requested)) ?? Promise.reject(error),
    );
    if (!found) return findIn(OUR_PUBLIC_FOLDER, requested);
    const { folder, places, identities } = await this.realPlaces();
    if (found.links > 1 && [...identities.values()].flat().includes(found.identity)) return undefined;
    // A place that holds the public folder itself, such as a StateDir of ".", says nothing about the files in there.
    const isPrivate = (place: string): boolean => isInside(place, found.realFile) && !isInside(place, folder);
    if ([...places.values()].flat().some(isPrivate)) return undefined;
    // Read a byte first: a share can give a file's size and still hang on opening it, which would block one of Node's
    // few file threads while the file is sent.
    await Share.at(this.folder).call('readPart', found.file, 0, 1).catch(failIfTimedOut);
    return found;
  }

  /** A line for each setting whose file lies in the public folder once links are followed. */
  async exposures(): Promise<string[]> {
    const { folder, places } = await this.realPlaces();
    return [...places].flatMap(([setting, files]) => {
      const exposed = files.find((file) => isInside(folder, file));
      return exposed
        ? `${setting} leads to ${exposed}, in the public folder, whose files anyone can download. Move it out.`
        : [];
    });
  }

  /** Looked up again and again, since a link can be made or moved while the service runs. */
  private async realPlaces(): Promise<PublicFiles['real']> {
    if (performance.now() - this.lookedAt > LOOK_EVERY_MS) {
      this.lookedAt = performance.now();
      this.looking = waitAtMost(PATIENCE_MS, this.followLinks());
    }
    await this.looking;
    return this.real;
  }

  private async followLinks(): Promise<void> {
    const follow = (place: string, file = place): Promise<string> => Share.at(place).call('followLinks', file);
    await Promise.allSettled([
      follow(this.folder).then((folder) => Object.assign(this.real, { folder })),
      ...privatePlacesOf(this.settings).map(async ({ setting, file, isExport }) => {
        const exports = isExport ? await listExportFiles(file).catch(() => []) : [];
        const files = await Promise.all([file, ...exports.map(({ path }) => path)].map((each) => follow(file, each)));
        this.real.places.set(setting, files);
        // A hard link has no path in common with its file.
        const linkable = isExport ? exports : [await Share.at(file).call('describe', file)];
        this.real.identities.set(
          setting,
          linkable.map(({ identity }) => identity),
        );
      }),
    ]);
  }
}

async function findIn(folder: string, requested: string): Promise<PublicFile | undefined> {
  const share = Share.at(folder);
  try {
    if (!(await share.call('describe', folder)).isFolder) return undefined;
    const file = await share.call('find', path.join(folder, requested));
    const facts = await share.call('describe', file);
    return facts.isFile ? { ...facts, file, realFile: await share.call('followLinks', file) } : undefined;
  } catch (error) {
    return failIfTimedOut(error);
  }
}

/** A share that does not answer may well have the file, so that is no 404. */
function failIfTimedOut(error: unknown): undefined {
  if (!hasCode(error, 'ETIMEDOUT')) return undefined;
  throw new SitemapperError('unavailable', 'This file cannot be read just now. Please try again later.');
}
