import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { WRONG_CLOCK_MS } from '../platform/clock.js';
import { fingerprint } from '../platform/fingerprint.js';
import { parseJson } from '../platform/json.js';

/** What a conditional request is judged by; known before the response is built. */
export interface Validators {
  /** A hash of everything that the response is made from. */
  etag: string;
  /** When the last of those inputs changed here, in milliseconds; Infinity while that is not known. */
  changedAt: number;
}

/** The inputs of a response other than its records (settings, stylesheets, our version), and when they changed. */
type Edition = z.infer<typeof storedEdition>;

const storedEdition = z.object({ inputs: z.record(z.string(), z.string()), etag: z.string(), changedAt: z.number() });

export interface Editions {
  last(subject: string): Promise<Edition | undefined>;
  /**
   * Keeps the last edition if none of its inputs changed. A new kind of input is added without counting as a change.
   */
  settle(subject: string, inputs: Record<string, string>): Promise<Edition>;
}

/**
 * Remembers editions over a restart, so that crawlers keep getting their 304s. They are small files of their own,
 * because a long load holds the catalogue's write lock. Losing one only makes everything count as changed now.
 */
export function createEditions(stateDir: string, now: () => number): Editions {
  const fileOf = (subject: string): string => path.join(stateDir, 'editions', `${fingerprint(subject)}.json`);

  async function last(subject: string): Promise<Edition | undefined> {
    return parseJson(await readFile(fileOf(subject), 'utf8').catch(() => ''), storedEdition);
  }

  async function settle(subject: string, inputs: Record<string, string>): Promise<Edition> {
    const old = await last(subject);
    const goesOn =
      old &&
      old.changedAt < now() + WRONG_CLOCK_MS &&
      Object.entries(old.inputs).every(([name, value]) => inputs[name] === value);
    const edition = goesOn ? { ...old, inputs } : { inputs, etag: fingerprint(inputs), changedAt: now() };
    if (JSON.stringify(edition) !== JSON.stringify(old)) {
      try {
        await mkdir(path.dirname(fileOf(subject)), { recursive: true });
        await writeFileAtomic(fileOf(subject), JSON.stringify(edition));
      } catch {
        // Refresh reports a StateDir that cannot be written.
      }
    }
    return edition;
  }

  return { last, settle };
}
