import { existsSync, renameSync, rmSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '../platform/errors.js';
import { Sqlite } from './sqlite.js';

// A catalogue's files: where they lie, who may write them, and what is done when they are damaged.

export function catalogueFile(stateDir: string, name: string): string {
  return path.join(stateDir, `${name.toLowerCase()}.sqlite`);
}

/** The catalogues in a StateDir that belong to none of these databases. */
export async function strayCatalogues(stateDir: string, names: string[]): Promise<string[]> {
  const files = (await readdir(stateDir).catch(() => [])).map((name) => path.join(stateDir, name));
  const known = names.map((name) => catalogueFile(stateDir, name).normalize());
  return files.filter(
    (file) => /\.sqlite(\.damaged)?$/.test(file) && !known.includes(file.replace(/\.damaged$/, '').normalize()),
  );
}

/**
 * Takes a lock, such as the right to write a catalogue. Returns its release, or undefined if somebody else has it.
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

/** Any failure of SQLite. Only some of them mean damage. */
export function isCatalogueError(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError;
}

export function isDamage(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
}

export function isReadOnly(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_READONLY');
}

export function damage(what: string): Error {
  return new Sqlite.SqliteError(what, 'SQLITE_CORRUPT');
}

/** Makes way for a new catalogue, and returns where the old one is. Only the latest is kept. */
export function setAside(file: string): string {
  const kept = `${file}.damaged`;
  renameSync(file, kept);
  return kept;
}

/** SQLite would apply a deleted catalogue's journal to the new file of that name, and so damage it. */
export function removeOrphanedJournal(file: string): void {
  if (existsSync(file)) return;
  for (const ending of ['-wal', '-shm', '.staging']) rmSync(file + ending, { force: true });
}
