import path from 'node:path';
import type { Database } from 'better-sqlite3';
import { MAX_INSPECTIONS_A_DAY, MAX_INSPECTIONS_A_MINUTE } from '../domain/limits.js';
import type { Sample } from '../domain/sampling.js';
import { MS_A_DAY } from '../platform/clock.js';
import { SitemapperError } from '../platform/errors.js';
import { SideFile } from './side-file.js';

/** A record's page in one language. Its URL is not kept, since that may have words of a record that is later withdrawn. */
export interface Page {
  database: string;
  priref: number;
  hreflang: string;
}

/** What Google said of a page. */
export interface Inspection {
  outcome: string;
  words: string | null;
  /** Only if Google chose another URL. */
  canonical: string | null;
  crawledAt: number | null;
}

/** `day` counts from 1970, in UTC. */
export type DailySample = Sample & { day: number };
export type DrawnPage = Page & { day: number };

const KEPT_DAYS = 90;
// A page whose inspection failed, or whose inspector died, waits this long and then comes after the others.
const CLAIM_MS = 60_000;

const SCHEMA = `
  PRAGMA secure_delete = ON;
  CREATE TABLE IF NOT EXISTS calls (at INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS samples (
    database TEXT, day INTEGER, population INTEGER, drawn INTEGER, inspected INTEGER, "indexed" INTEGER,
    PRIMARY KEY (database, day)
  );
  CREATE TABLE IF NOT EXISTS pages (
    database TEXT, day INTEGER, priref INTEGER, hreflang TEXT, claimedAt INTEGER,
    outcome TEXT, words TEXT, canonical TEXT, crawledAt INTEGER, PRIMARY KEY (database, day, priref, hreflang)
  )`;
const THE_PAGE = 'database = @database AND day = @day AND priref = @priref AND hreflang = @hreflang';

/** The daily samples and the count of calls, in a file that restarts and replicas share. Databases are named in lower case. */
export class Inspections {
  private readonly path: string;
  private readonly file: SideFile;

  constructor(
    stateDir: string,
    private readonly now: () => number,
  ) {
    this.path = path.join(stateDir, 'statistics', 'search-console.sqlite');
    this.file = new SideFile(this.path, SCHEMA);
  }

  get today(): number {
    return Math.floor(this.now() / MS_A_DAY);
  }

  /**
   * Counts a call, or returns false if the quota has no room for it. Any 24 hours count as a day, so it does not matter
   * when Google's begins.
   */
  takeCall(): boolean {
    const now = this.now();
    return this.write((db) => {
      db.prepare('DELETE FROM calls WHERE abs(at - ?) >= ?').run(now, MS_A_DAY);
      const callsIn = db.prepare<number[], number>('SELECT count(*) FROM calls WHERE abs(at - ?) < ?').pluck();
      const isFull = (milliseconds: number, most: number): boolean => (callsIn.get(now, milliseconds) ?? 0) >= most;
      if (isFull(MS_A_DAY, MAX_INSPECTIONS_A_DAY) || isFull(60_000, MAX_INSPECTIONS_A_MINUTE)) return false;
      return db.prepare('INSERT INTO calls VALUES (?)').run(now).changes > 0;
    });
  }

  /** The size of today's sample, for each database that has one. */
  drawnToday(): Map<string, number> {
    const query = 'SELECT database, drawn FROM samples WHERE day = ?';
    return new Map(this.write((db) => db.prepare<[number], [string, number]>(query).raw().all(this.today)));
  }

  /** Does nothing if a replica has drawn this sample already, or if today's samples would exceed `most` pages. */
  addSample(database: string, population: number, pages: Page[], most: number): void {
    const day = this.today;
    this.write((db) => {
      const { changes } = db
        .prepare(`INSERT OR IGNORE INTO samples SELECT @database, @day, @population, @count, 0, 0
          WHERE (SELECT total(drawn) FROM samples WHERE day = @day) + @count <= @most`)
        .run({ database, day, population, count: pages.length, most });
      if (changes === 0) return;
      const addPage = db.prepare(
        'INSERT INTO pages (database, day, priref, hreflang) VALUES (@database, @day, @priref, @hreflang)',
      );
      for (const page of pages) addPage.run({ ...page, day });
      // The last sample's pages stay, as examples until today's has enough.
      db.prepare(`DELETE FROM pages WHERE day <> @day AND (outcome IS NULL OR day IS NOT
        (SELECT max(day) FROM samples WHERE database = pages.database AND day < @day AND inspected > 0))`).run({ day });
    });
  }

  /** Drops old samples, and the canonical of a record that has been withdrawn, which may have words of its title. */
  tidy(isWithdrawn: (page: Page) => boolean): void {
    this.file.use((db) => {
      for (const table of ['samples', 'pages'])
        db.prepare(`DELETE FROM ${table} WHERE day <= ?`).run(this.today - KEPT_DAYS);
      const pages = db.prepare<[], DrawnPage>('SELECT * FROM pages WHERE canonical NOT NULL').all();
      for (const page of pages.filter(isWithdrawn))
        db.prepare(`UPDATE pages SET canonical = NULL WHERE ${THE_PAGE}`).run(page);
    });
  }

  /** One of these databases' pages that waits today. They come in random order, so that half a sample is random too. */
  claim(databases: string[]): DrawnPage | undefined {
    const query = `UPDATE pages SET claimedAt = @now WHERE rowid = (
        SELECT rowid FROM pages WHERE database IN (SELECT value FROM json_each(@databases)) AND day = @day AND outcome IS NULL
          AND (claimedAt IS NULL OR abs(claimedAt - @now) > ${CLAIM_MS}) ORDER BY claimedAt, random() LIMIT 1
      ) RETURNING database, day, priref, hreflang`;
    const parameters = { now: this.now(), day: this.today, databases: JSON.stringify(databases) };
    return this.write((db) => db.prepare<object, DrawnPage>(query).get(parameters));
  }

  /** For a page that is no longer public. */
  drop(page: DrawnPage): void {
    this.write((db) => db.prepare(`DELETE FROM pages WHERE ${THE_PAGE}`).run(page));
  }

  settle(page: DrawnPage, inspection: Inspection): void {
    this.write((db) => {
      const { changes } = db
        .prepare(`UPDATE pages SET outcome = @outcome, words = @words, canonical = @canonical, crawledAt = @crawledAt
          WHERE ${THE_PAGE} AND outcome IS NULL`)
        .run({ ...page, ...inspection });
      if (changes === 0) return;
      db.prepare(`UPDATE samples SET inspected = inspected + 1, "indexed" = "indexed" + (@outcome = 'indexed')
        WHERE database = @database AND day = @day`).run({ ...page, ...inspection });
    });
  }

  /** The samples in which at least one page was inspected, the oldest first. */
  samplesOf(database: string): DailySample[] {
    const query = `SELECT day, population, inspected, "indexed" FROM samples
      WHERE database = ? AND day <= ? AND inspected > 0 ORDER BY day`;
    return this.file.use((db) => db.prepare<[string, number], DailySample>(query).all(database, this.today)) ?? [];
  }

  /** Kept for the last two samples. */
  pagesOf(database: string, day: number): (Page & Inspection)[] {
    const query = 'SELECT * FROM pages WHERE database = ? AND day = ? AND outcome NOT NULL ORDER BY claimedAt, priref';
    return this.file.use((db) => db.prepare<[string, number], Page & Inspection>(query).all(database, day)) ?? [];
  }

  close(): void {
    this.file.close();
  }

  /** Throws if it fails, because a call that cannot be counted must not be made. */
  private write<T>(work: (db: Database) => T): T {
    const done = this.file.use((db) => ({ result: db.transaction(work).immediate(db) }));
    if (done) return done.result;
    throw new SitemapperError(
      'catalogue',
      `${this.path} cannot be written, so Google is not asked about any page.`,
      'If it goes on, check that this account may write there, and that the disk has room.',
    );
  }
}
