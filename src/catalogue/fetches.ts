import Sqlite, { type Database } from 'better-sqlite3';

/** What was last fetched for a record's page. */
export interface Fetch {
  digest: number;
  fetchedAt: number;
  /** When we saw its content change without the catalogue knowing, as it does when a linked record is edited. */
  changedAt: number;
}

/**
 * Remembers fetches, so that an unchanged page answers 304 without asking the source, also after a restart.
 * It is a file of its own, because requests write to it while a load may hold the catalogue's lock.
 */
export class Fetches {
  private db?: Database;

  constructor(private readonly catalogueFile: string) {}

  last(priref: number): Fetch | undefined {
    const query = 'SELECT digest, fetched_at AS fetchedAt, changed_at AS changedAt FROM fetches WHERE priref = ?';
    return this.use((db) => db.prepare<[number], Fetch>(query).get(priref));
  }

  /** False if it could not be stored. */
  save(priref: number, fetch: Fetch): boolean {
    const query = 'INSERT OR REPLACE INTO fetches VALUES (@priref, @digest, @fetchedAt, @changedAt)';
    return this.use((db) => db.prepare(query).run({ priref, ...fetch })) !== undefined;
  }

  /** So that no 304 rests on a fetch from before the record was withdrawn. */
  forget(priref: number, now: number): void {
    this.use((db) => db.prepare('UPDATE fetches SET fetched_at = 0, changed_at = ? WHERE priref = ?').run(now, priref));
  }

  close(): void {
    this.db?.close();
    this.db = undefined;
  }

  /** A failure here must not fail a page: it only costs a 304. */
  private use<T>(work: (db: Database) => T): T | undefined {
    try {
      if (!this.db) {
        this.db = new Sqlite(`${this.catalogueFile}.fetches`, { timeout: 50 });
        this.db.exec(`
          PRAGMA journal_mode = WAL;
          PRAGMA synchronous = NORMAL;
          CREATE TABLE IF NOT EXISTS fetches (priref INTEGER PRIMARY KEY, digest INTEGER, fetched_at INTEGER, changed_at INTEGER)`);
      }
      return work(this.db);
    } catch {
      this.close();
      return undefined;
    }
  }
}
