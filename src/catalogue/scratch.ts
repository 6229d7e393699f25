import { rmSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { parseJson } from '../platform/json.js';
import { type LoadProgress, loadProgressSchema } from './checkpoints.js';
import { SMALL_CACHE } from './schema.js';

// The columns of `staged` are in the order of COLUMNS in staging.ts, which inserts without naming them.
const TABLES = `
  CREATE TABLE scratch.staged (
    priref INTEGER PRIMARY KEY, revision INTEGER, status INTEGER, lastmod INTEGER, digest INTEGER, document INTEGER,
    stamp INTEGER, filled_fields INTEGER, reason TEXT, modified INTEGER, public_stamp INTEGER, valid_until INTEGER,
    name_key INTEGER, parents TEXT, address TEXT, rival INTEGER, number_key INTEGER, label TEXT,
    guard_results TEXT, title TEXT, images TEXT, pictures TEXT, filled_image_fields INTEGER, images_valid_until INTEGER,
    card TEXT, keys TEXT, words TEXT
  );
  -- An export's records, in its own order.
  CREATE TABLE scratch.arrivals AS SELECT * FROM scratch.staged;
  -- The numbers that the load speaks for: a record among them that is not staged is gone.
  CREATE TABLE scratch.scope (lower INTEGER PRIMARY KEY, upper INTEGER);
  CREATE TABLE scratch.waiting_documents (id INTEGER PRIMARY KEY, xml TEXT NOT NULL);
  -- The values of parents with which a record is withheld.
  CREATE TABLE scratch.closed_parents (parents TEXT PRIMARY KEY, obstacle TEXT) WITHOUT ROWID;
  -- The paths that staged records are to get, each with the listed record that has it now.
  CREATE TABLE scratch.claims (key TEXT PRIMARY KEY, priref INTEGER, hreflang TEXT, taken_from INTEGER) WITHOUT ROWID;
  -- See CardFile.
  CREATE TABLE scratch.leaving_cards (priref INTEGER PRIMARY KEY);
  CREATE TABLE scratch.arriving_cards (priref INTEGER PRIMARY KEY);
  CREATE TABLE scratch.touched_keys (key INTEGER PRIMARY KEY);
  CREATE TABLE scratch.progress (key TEXT PRIMARY KEY, json TEXT);`;

/** The file beside a catalogue in which a load is gathered, attached as `scratch`. */
export class Scratch {
  private readonly file: string;
  /** How far an interrupted load with the same key had come. */
  readonly progress?: LoadProgress;

  /** With a key, the file outlives a failure or a crash, and the next load with that key goes on from it. */
  constructor(
    private readonly db: Database,
    private readonly resumeKey: string | undefined,
  ) {
    this.file = `${db.name}.staging`;
    this.progress = resumeKey === undefined ? undefined : this.resume(resumeKey);
    if (this.progress !== undefined) return;
    this.remove();
    this.attach();
    db.exec(TABLES);
  }

  /** The catalogue drops the documents of a load that breaks off, so one that can be resumed keeps them here. */
  get documentTable(): string {
    return this.resumeKey === undefined ? 'documents' : 'waiting_documents';
  }

  /** Call it in the transaction that stages those records, so that a crash cannot keep one without the other. */
  saveProgress(progress: LoadProgress): void {
    if (this.resumeKey === undefined) return;
    this.db.prepare('INSERT OR REPLACE INTO progress VALUES (?, ?)').run(this.resumeKey, JSON.stringify(progress));
  }

  close(isMerged: boolean): void {
    this.db.exec('DETACH scratch');
    if (isMerged || this.resumeKey === undefined) this.remove();
  }

  private attach(): void {
    this.db.prepare('ATTACH ? AS scratch').run(this.file);
    this.db.pragma(`scratch.${SMALL_CACHE}`);
    // Only a load that can be resumed has to survive a crash.
    this.db.pragma(`scratch.journal_mode = ${this.resumeKey === undefined ? 'MEMORY' : 'DELETE'}`);
    this.db.pragma(`scratch.synchronous = ${this.resumeKey === undefined ? 'OFF' : 'NORMAL'}`);
  }

  private resume(key: string): LoadProgress | undefined {
    try {
      this.attach();
      const json = this.db.prepare<[string], string>('SELECT json FROM progress WHERE key = ?').pluck().get(key);
      const progress = parseJson(json ?? '', loadProgressSchema);
      if (progress) return progress;
    } catch {
      // Whatever is wrong with the file, starting afresh mends it.
    }
    if (this.db.prepare("SELECT 1 FROM pragma_database_list WHERE name = 'scratch'").get())
      this.db.exec('DETACH scratch');
    return undefined;
  }

  private remove(): void {
    for (const file of [this.file, `${this.file}-journal`]) rmSync(file, { force: true });
  }
}
