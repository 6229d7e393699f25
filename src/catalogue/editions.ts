import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { fingerprint } from '../model/fingerprint.js';
import type { Validators } from '../model/validators.js';

/** The inputs of a response other than its records (settings, stylesheets, our version), and when they changed. */
export interface Edition extends Validators {
  inputs: Record<string, string>;
}

export interface Editions {
  last(subject: string): Edition | undefined;
  /** The last edition goes on if all its inputs are the same. Inputs that it did not know join it. */
  settle(subject: string, inputs: Record<string, string>): Edition;
}

/**
 * Remembers editions over a restart, so that crawlers keep getting their 304s. They are small files of their own,
 * because a long load holds the catalogue's write lock. Losing one only makes everything count as changed now.
 */
export function createEditions(stateDir: string, now: () => number): Editions {
  const fileOf = (subject: string): string => path.join(stateDir, 'editions', `${fingerprint(subject)}.json`);

  function last(subject: string): Edition | undefined {
    try {
      const edition: Edition = JSON.parse(readFileSync(fileOf(subject), 'utf8'));
      return edition.inputs && Number.isFinite(edition.changedAt) ? edition : undefined;
    } catch {
      return undefined;
    }
  }

  function settle(subject: string, inputs: Record<string, string>): Edition {
    const old = last(subject);
    const goesOn = old && Object.entries(old.inputs).every(([name, value]) => inputs[name] === value);
    const edition = goesOn ? { ...old, inputs } : { inputs, etag: fingerprint(inputs), changedAt: now() };
    if (JSON.stringify(edition) !== JSON.stringify(old)) {
      try {
        mkdirSync(path.dirname(fileOf(subject)), { recursive: true });
        writeFileAtomic.sync(fileOf(subject), JSON.stringify(edition));
      } catch {
        // Refresh reports a StateDir that cannot be written.
      }
    }
    return edition;
  }

  return { last, settle };
}
