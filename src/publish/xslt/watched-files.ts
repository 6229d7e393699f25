import path from 'node:path';
import { findFile, readFound, Share } from '../../platform/files/share.js';
import { digestOf } from '../../platform/fingerprint.js';

const ABSENT = 'absent';

/** Files whose content matters, each with a digest of it as it was when it joined. */
export class WatchedFiles {
  private readonly files = new Map<string, { signature: string; digest: string }>();

  get size(): number {
    return this.files.size;
  }

  get digests(): Record<string, string> {
    return Object.fromEntries([...this.files].map(([file, { digest }]) => [file, digest]));
  }

  has(file: string): boolean {
    return this.files.has(file);
  }

  async add(file: string): Promise<void> {
    if (!this.has(file))
      this.files.set(file, { signature: await currentSignature(file), digest: await contentDigest(file) });
  }

  async haveChanged(): Promise<boolean> {
    const changes = await Promise.all(
      [...this.files].map(async ([file, { signature }]) => (await currentSignature(file)) !== signature),
    );
    return changes.includes(true);
  }
}

/** By its folder, so that a hundred files on a share that hangs do not hold a thread each. */
function shareOf(file: string): Share {
  return Share.at(path.dirname(file));
}

function currentSignature(file: string): Promise<string> {
  return findFile(file, shareOf(file))
    .then((found) => shareOf(file).call('describe', found))
    .then(
      ({ signature }) => signature,
      () => ABSENT,
    );
}

function contentDigest(file: string): Promise<string> {
  return readFound(file, shareOf(file)).then(
    ({ bytes }) => String(digestOf(bytes.toString('latin1'))),
    () => ABSENT,
  );
}
