import type { Database, Statement } from 'better-sqlite3';
import type { Lastmod } from '../model/dates.js';
import { inRanges, type Range } from '../model/ranges.js';
import type { Entry, Kept } from './entry.js';
import { PUBLIC, WITHHELD } from './schema.js';
import type { Scratch } from './scratch.js';
import type { StoredRecords, StoredRow } from './stored.js';
import { columnsOf } from './summaries.js';

export interface StagingContext {
  stored: StoredRecords;
  scratch: Scratch;
  revision: number;
  seenAt: Lastmod;
  lastDocument: number;
  /** The numbers whose stored verdict may stand in for a record that was not judged; none under other settings. */
  trustedRanges: Range[];
}

const HALF_A_DAY_MS = 12 * 3_600_000;

// The newer copy counts. Where dates do not tell, a withheld one does, else the last. And a later withdrawal
// counts even if it looks some hours older, which is what a 12-hour clock makes of an afternoon.
const IS_BETTER_COPY = `WHERE CASE
  WHEN excluded.status = ${WITHHELD} AND excluded.modified > modified - ${HALF_A_DAY_MS} THEN true
  WHEN excluded.modified <> modified THEN excluded.modified > modified
  ELSE status = ${PUBLIC} END`;

const COLUMNS = 'status, lastmod, digest, document, revision, stamp, marks, modified, title, images';
const VALUES = `VALUES (?, ${COLUMNS.replace(/\w+/g, '?')})`;
const REPLACE = `ON CONFLICT DO UPDATE SET (${COLUMNS}) = (${COLUMNS.replace(/\w+/g, 'excluded.$&')})`;
const EXPORT_BATCH = 500;

/** Gathers the records of a load. Readers see nothing of it until it is merged. */
export class Staging {
  private readonly insertDocument: Statement<[number, string]>;
  private readonly isFirstLoad: boolean;
  lastDocument: number;

  constructor(
    private readonly db: Database,
    private readonly context: StagingContext,
  ) {
    this.lastDocument = context.lastDocument;
    this.insertDocument = db.prepare('INSERT INTO documents VALUES (?, ?)');
    this.isFirstLoad = db.prepare('SELECT 1 FROM records').get() === undefined;
  }

  /** What an interrupted load last passed to `add`, if this one goes on from it. */
  get progress(): unknown {
    return this.context.scratch.progress;
  }

  /** Of two copies of a record, the last counts. */
  add(entries: (Entry | Kept)[], progress?: unknown): void {
    const replacing = this.db.prepare(`INSERT INTO staged ${VALUES} ${REPLACE}`);
    const ifAbsent = this.db.prepare(`INSERT OR IGNORE INTO staged ${VALUES}`);
    this.inTransaction(() => {
      for (const entry of entries) this.insert(entry.status === 'kept' ? ifAbsent : replacing, entry);
      if (progress !== undefined) this.context.scratch.saveProgress(progress);
    });
  }

  /** An export comes in no order. Appending it and sorting once is far quicker than putting each record in its place. */
  async addExport(batches: AsyncIterable<(Entry | Kept)[]>): Promise<void> {
    const append = this.db.prepare(`INSERT INTO arrivals ${VALUES}`);
    const waiting: Entry[] = [];
    const kept: Kept[] = [];
    const flush = (): void =>
      this.inTransaction(() => {
        for (const entry of waiting.splice(0)) this.insert(append, entry);
      });
    for await (const entries of batches) {
      for (const entry of entries) entry.status === 'kept' ? kept.push(entry) : waiting.push(entry);
      if (waiting.length >= EXPORT_BATCH) flush();
    }
    flush();
    this.db.exec(
      `INSERT INTO staged SELECT * FROM arrivals WHERE true ORDER BY priref, rowid ${REPLACE} ${IS_BETTER_COPY}`,
    );
    this.add(kept);
  }

  get size(): number {
    return this.db.prepare<[], number>('SELECT count(*) FROM staged').pluck().get() ?? 0;
  }

  /** Whether the catalogue has a public record that is not staged. */
  get lacksPublicRecord(): boolean {
    const query = `SELECT 1 FROM records WHERE status = ${PUBLIC} AND NOT EXISTS (SELECT 1 FROM staged WHERE priref = records.priref)`;
    return this.db.prepare(query).get() !== undefined;
  }

  private inTransaction(work: () => void): void {
    // A transaction that began by reading could not write once the IndexNow sender had.
    this.db.transaction(work).immediate();
  }

  private insert(statement: Statement, entry: Entry | Kept): void {
    const isKept = entry.status === 'kept';
    const { status, lastmod, digest, document, revision, stamp, marks } = isKept
      ? this.keptRow(entry)
      : this.toRow(entry);
    const [title, images] = columnsOf(isKept ? undefined : entry.content?.summary);
    const modified = isKept ? null : (entry.modified ?? null);
    statement.run(entry.priref, status, lastmod, digest, document, revision, stamp, marks, modified, title, images);
  }

  private toRow({ priref, status, stamp, marks, content }: Entry): StoredRow {
    const { stored, seenAt, revision } = this.context;
    if (!content) return { status, stamp, marks, revision, lastmod: null, digest: null, document: null };
    const old = this.isFirstLoad ? undefined : stored.row(priref);
    const same = old?.digest === content.digest ? old : undefined;
    // Without a date from the source, the only true one is when we saw the content change.
    const seenChanging = same ? same.lastmod : old?.status === PUBLIC ? seenAt : null;
    return {
      status,
      stamp,
      marks,
      digest: content.digest,
      lastmod: content.lastmod ?? seenChanging,
      document: content.xml === undefined ? null : (same?.document ?? this.addDocument(content.xml)),
      revision: same?.revision ?? revision,
    };
  }

  /** A record that was never judged under these settings is withheld. */
  private keptRow({ priref }: Kept): StoredRow {
    const old = inRanges(this.context.trustedRanges, priref) ? this.context.stored.row(priref) : undefined;
    return old ? { ...old, stamp: old.stamp ?? 0 } : this.toRow({ priref, status: WITHHELD, stamp: 0, marks: 0 });
  }

  private addDocument(xml: string): number {
    this.insertDocument.run(++this.lastDocument, xml);
    return this.lastDocument;
  }
}
