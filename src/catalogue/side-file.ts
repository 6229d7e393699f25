import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Database } from 'better-sqlite3';
import { isDamage, removeOrphanedJournal } from './files.js';
import { Sqlite } from './sqlite.js';

// Waiting for the lock blocks the main thread.
const BUSY_MS = 50;

/** A small SQLite file that requests write to. It is never worth failing a request for. */
export class SideFile {
  private db?: Database;

  constructor(
    private readonly file: string,
    private readonly schema: string,
  ) {}

  /** Undefined if it failed. */
  use<T>(work: (db: Database) => T): T | undefined {
    try {
      if (!this.db) {
        mkdirSync(path.dirname(this.file), { recursive: true });
        this.db = new Sqlite(this.file, { timeout: BUSY_MS });
        this.db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; ${this.schema}`);
      }
      return work(this.db);
    } catch (error) {
      this.close();
      if (isDamage(error)) this.discard();
      return undefined;
    }
  }

  close(): void {
    this.db?.close();
    this.db = undefined;
  }

  /** The next use begins a new one. */
  private discard(): void {
    try {
      rmSync(this.file, { force: true });
      removeOrphanedJournal(this.file);
    } catch {
      // On Windows a replica may still have it open, and will come here too.
    }
  }
}
