import { SideFile } from './side-file.js';

/** What was last fetched for a record's page. */
interface Fetch {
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
  private readonly file: SideFile;

  constructor(catalogueFile: string) {
    this.file = new SideFile(
      `${catalogueFile}.fetches`,
      'CREATE TABLE IF NOT EXISTS fetches (priref INTEGER PRIMARY KEY, digest INTEGER, fetched_at INTEGER, changed_at INTEGER)',
    );
  }

  last(priref: number): Fetch | undefined {
    const query = 'SELECT digest, fetched_at AS fetchedAt, changed_at AS changedAt FROM fetches WHERE priref = ?';
    return this.file.use((db) => db.prepare<[number], Fetch>(query).get(priref));
  }

  /** False if it could not be stored. */
  save(priref: number, fetch: Fetch): boolean {
    const query = 'INSERT OR REPLACE INTO fetches VALUES (@priref, @digest, @fetchedAt, @changedAt)';
    return this.file.use((db) => db.prepare(query).run({ priref, ...fetch })) !== undefined;
  }

  /** So that no 304 rests on a fetch from before the record was withdrawn. */
  forget(priref: number, now: number): void {
    this.file.use((db) =>
      db.prepare('UPDATE fetches SET fetched_at = 0, changed_at = ? WHERE priref = ?').run(now, priref),
    );
  }

  close(): void {
    this.file.close();
  }
}
