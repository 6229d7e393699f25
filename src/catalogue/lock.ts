import { existsSync } from 'node:fs';
import { hasCode } from '../platform/errors.js';
import { Sqlite } from './sqlite.js';

/**
 * Takes a lock, such as the right to write a catalogue, and returns its release, or undefined if another thread or process has it.
 * It is SQLite's lock on an empty file, which the operating system frees when its holder dies.
 */
export function tryLock(name: string): (() => void) | undefined {
  const db = new Sqlite(`${name}.lock`, { timeout: 0 });
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN IMMEDIATE');
    return () => db.close();
  } catch (error) {
    db.close();
    if (hasCode(error, 'SQLITE_BUSY')) return undefined;
    throw error;
  }
}

/** Whether another thread or process has it. It makes no file. */
export function isLocked(name: string): boolean {
  if (!existsSync(`${name}.lock`)) return false;
  const unlock = tryLock(name);
  unlock?.();
  return unlock === undefined;
}
