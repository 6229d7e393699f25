import { rmSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import type { LoadProgress } from './checkpoints.js';
import { SMALL_CACHE } from './schema.js';

const TABLES = `
  CREATE TABLE scratch.staged (
    priref INTEGER PRIMARY KEY, status INTEGER, lastmod INTEGER, digest INTEGER, document INTEGER, revision INTEGER,
    stamp INTEGER, marks INTEGER, reason TEXT, modified INTEGER, public_stamp INTEGER, findings TEXT,
    title TEXT, images TEXT, pictures TEXT, image_marks INTEGER
  );
  -- An export's records, in its own order.
  CREATE TABLE scratch.arrivals AS SELECT * FROM scratch.staged;
  -- The numbers that the load speaks for: a record among them that is not staged is gone.
  CREATE TABLE scratch.scope (lower INTEGER PRIMARY KEY, upper INTEGER);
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

  /** Belongs in the transaction that stages what it speaks of. */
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
      if (json !== undefined) return JSON.parse(json);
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
