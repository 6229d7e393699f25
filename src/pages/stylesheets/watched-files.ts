import { readFile, stat } from 'node:fs/promises';
import { findFile, signatureOf } from '../../files/find-file.js';
import { digestOf } from '../../model/fingerprint.js';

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

async function currentSignature(file: string): Promise<string> {
  return findFile(file)
    .then((found) => stat(found))
    .then(signatureOf, () => ABSENT);
}

async function contentDigest(file: string): Promise<string> {
  return findFile(file)
    .then((found) => readFile(found, 'latin1'))
    .then(
      (content) => String(digestOf(content)),
      () => ABSENT,
    );
}
