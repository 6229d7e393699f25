import { mkdirSync } from 'node:fs';
import path from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { lastmodAt } from '../model/dates.js';
import type { Range } from '../model/ranges.js';
import { tryLock } from './lock.js';
import { migrate } from './schema.js';
import { Staging } from './staging.js';
import { type CatalogueState, type LoadSummary, type Presentation, readState, writeState } from './state.js';
import { summariseUrlSets } from './url-sets.js';

/** The one connection that may change a catalogue. Every change that readers can see is one transaction. */
export class CatalogueWriter {
  /** Creates the file if need be. Undefined while another refresh is at work on it. */
  static tryOpen(file: string, now: () => number): CatalogueWriter | undefined {
    mkdirSync(path.dirname(file), { recursive: true });
    const unlock = tryLock(file);
    if (!unlock) return undefined;
    let db: Database | undefined;
    try {
      db = new Sqlite(file);
      return new CatalogueWriter(db, now, unlock);
    } catch (error) {
      db?.close();
      unlock();
      throw error;
    }
  }

  private constructor(
    private readonly db: Database,
    private readonly now: () => number,
    private readonly unlock: () => void,
  ) {
    migrate(db);
    // The text of a withdrawn record must not linger in free pages.
    db.pragma('secure_delete = ON');
    db.pragma('synchronous = NORMAL');
    // The previous writer may have died at any point.
    this.dateRevisions();
    if (this.dropLeftovers()) this.emptyJournal();
  }

  get state(): CatalogueState | undefined {
    return readState(this.db);
  }

  /** `fill` stages every record and sums up. If it throws, nothing changes. */
  async load(
    ranges: Range[],
    presentation: Presentation,
    fill: (staging: Staging) => Promise<LoadSummary>,
  ): Promise<CatalogueState> {
    const lastDocument = this.state?.lastDocument ?? 0;
    const staging = new Staging(this.db, {
      ranges,
      revision: this.nextRevision(),
      seenAt: lastmodAt(this.now()),
      lastDocument,
    });
    try {
      const load = await fill(staging);
      return this.commit({ load, presentation, isOutdated: false, lastDocument: staging.lastDocument }, () =>
        staging.merge(),
      );
    } finally {
      staging.discard();
      this.dropLeftovers();
      this.emptyJournal();
    }
  }

  /** Cuts the same records into other URL sets, which needs no source. */
  present(state: CatalogueState, presentation: Presentation): void {
    this.commit({ ...state, presentation }, () => {});
  }

  markOutdated(): void {
    const { state } = this;
    if (state) writeState(this.db, { ...state, isOutdated: true });
  }

  close(): void {
    this.db.close();
    this.unlock();
  }

  private commit(next: Omit<CatalogueState, 'index'>, changeRecords: () => void): CatalogueState {
    const state = this.db
      .transaction(() => {
        const revision = this.nextRevision();
        this.db.prepare('INSERT INTO revisions (id) VALUES (?)').run(revision);
        changeRecords();
        const plan = { ...next.presentation, ranges: next.load.ranges };
        const index = summariseUrlSets(this.db, plan, this.state?.index ?? { lastmod: 0, revision }, {
          revision,
          now: this.now(),
        });
        writeState(this.db, { ...next, index });
        return { ...next, index };
      })
      .immediate();
    this.dateRevisions();
    return state;
  }

  private nextRevision(): number {
    return (this.db.prepare<[], number>('SELECT max(id) FROM revisions').pluck().get() ?? 0) + 1;
  }

  private dateRevisions(): void {
    this.db
      .prepare(`UPDATE revisions SET committed_at = max(?, coalesce((SELECT max(committed_at) FROM revisions), 0))
        WHERE committed_at IS NULL`)
      .run(this.now());
  }

  private dropLeftovers(): boolean {
    return this.db.prepare('DELETE FROM documents WHERE id > ?').run(this.state?.lastDocument ?? 0).changes > 0;
  }

  /** The write-ahead log keeps old pages, and with them old text. */
  private emptyJournal(): void {
    this.db.pragma('main.wal_checkpoint(TRUNCATE)');
  }
}
