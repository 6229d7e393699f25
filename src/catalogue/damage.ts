import { existsSync, renameSync, rmSync } from 'node:fs';
import { Sqlite } from './sqlite.js';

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

/** The journal of a catalogue that has gone must not be taken for that of the next. */
export function removeOrphanedJournal(file: string): void {
  if (existsSync(file)) return;
  for (const ending of ['-wal', '-shm', '.staging']) rmSync(file + ending, { force: true });
}
