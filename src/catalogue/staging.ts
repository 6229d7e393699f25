import type { Database, Statement } from 'better-sqlite3';
import type { Day } from '../domain/calendar.js';
import { HALF_A_DAY_MS, type Lastmod } from '../domain/dates.js';
import { inRanges, type Range } from '../domain/ranges.js';
import type { LoadProgress } from './checkpoints.js';
import type { Entry, Kept } from './entry.js';
import { HELD, PUBLIC, WITHHELD } from './schema.js';
import type { Scratch } from './scratch.js';
import { hasExpired, type StoredRecords, type StoredRow } from './stored.js';

/** The numbers that a load covers: all, some disjoint ranges, or just the records that it staged. */
export type Scope = 'everything' | Range[] | 'staged';

/** Which stored verdicts may stand in for a record that was not judged: those in these ranges that still hold today. */
export interface Trusted {
  ranges: Range[];
  today: Day;
}

interface StagingContext {
  scope: Scope;
  stored: StoredRecords;
  scratch: Scratch;
  revision: number;
  seenAt: Lastmod;
  lastDocument: number;
  trusted: Trusted;
}

// Of two copies of a record the newer wins. With equal or missing dates a copy that is not public wins, else the last.
// A withheld copy that comes later wins even if it looks up to 12 hours older, as it can on a 12-hour clock.
const IS_BETTER_COPY = `WHERE CASE
  WHEN excluded.status = ${WITHHELD} AND excluded.modified > modified - ${HALF_A_DAY_MS} THEN true
  WHEN excluded.modified <> modified THEN excluded.modified > modified
  ELSE status = ${PUBLIC} END`;

/** The columns that a staged row shares with its row in `records`, but for its number and revision. */
export const RECORD_COLUMNS = `status, lastmod, digest, document, stamp, filled_fields, reason, modified, public_stamp,
  valid_until, name_key, parents, address, rival, number_key, label`;
export const NO_CONTENT = 'lastmod = NULL, digest = NULL, document = NULL, address = NULL, label = NULL';
export const NO_PICTURES = 'images = NULL, pictures = NULL';
/** The stored records that the load covers. */
export const IN_SCOPE = 'scope CROSS JOIN records ON priref BETWEEN lower AND upper';
/** A subquery for the staged row of a row in `records`. */
export const STAGED_TWIN = 'SELECT 1 FROM staged WHERE priref = records.priref';
/** Whether a row in `records` lies outside what the load covers. */
export const IS_OUT_OF_SCOPE = `records.priref >
  coalesce((SELECT upper FROM scope WHERE lower <= records.priref ORDER BY lower DESC LIMIT 1), 0)`;

const COLUMNS = `revision, ${RECORD_COLUMNS},
  guard_results, title, images, pictures, filled_image_fields, images_valid_until, card, keys, words`;
const VALUES = `VALUES (?, ${COLUMNS.replace(/\w+/g, '?')})`;
const REPLACE = `ON CONFLICT DO UPDATE SET (${COLUMNS}) = (${COLUMNS.replace(/\w+/g, 'excluded.$&')})`;
// Records that wait longer than this outlive a garbage collection, which costs more than the commits that it saves.
const EXPORT_BATCH = 150;
const DOCUMENT_BATCH = 2000;

/** Gathers the records of a load. Readers see nothing of it until it is merged. */
export class Staging {
  private readonly insertDocument: Statement<[number, string]>;
  private readonly isFirstLoad: boolean;
  readonly scope: Scope;
  /** The revision that merging this load will make. */
  readonly revision: number;
  /** The numbers of the documents that it has added. */
  readonly documents: { after: number; last: number };

  constructor(
    private readonly db: Database,
    private readonly context: StagingContext,
  ) {
    this.scope = context.scope;
    this.revision = context.revision;
    const lastWaiting = db.prepare<[], number | null>('SELECT max(id) FROM waiting_documents').pluck().get();
    this.documents = { after: context.lastDocument, last: lastWaiting ?? context.lastDocument };
    this.insertDocument = db.prepare(`INSERT INTO ${context.scratch.documentTable} VALUES (?, ?)`);
    this.isFirstLoad = db.prepare('SELECT 1 FROM records').get() === undefined;
  }

  /** What an interrupted load last passed to `add`, if this one goes on from it. */
  get progress(): LoadProgress | undefined {
    return this.context.scratch.progress;
  }

  /** Of two copies of a record, the last counts. */
  add(entries: (Entry | Kept)[], progress?: LoadProgress): void {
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
    const kept = new Map<number, Kept>();
    const flush = (): void =>
      this.inTransaction(() => {
        for (const entry of waiting.splice(0)) this.insert(append, entry);
      });
    for await (const entries of batches) {
      for (const entry of entries) {
        if (entry.status === 'kept') kept.set(entry.priref, entry);
        else {
          kept.delete(entry.priref);
          waiting.push(entry);
        }
      }
      if (waiting.length >= EXPORT_BATCH) flush();
    }
    flush();
    this.db.exec(
      `INSERT INTO staged SELECT * FROM arrivals WHERE true ORDER BY priref, rowid ${REPLACE} ${IS_BETTER_COPY}`,
    );
    // A last copy that cannot be read may be a withdrawal, so an earlier one must not publish the record.
    const overPublic = this.db.prepare(`INSERT INTO staged ${VALUES} ${REPLACE} WHERE status = ${PUBLIC}`);
    this.inTransaction(() => {
      for (const entry of kept.values()) this.insert(overPublic, entry);
    });
  }

  /** Keeps a later load from resuming with what is staged now. */
  forgetProgress(): void {
    this.db.exec('DELETE FROM progress');
  }

  /** Drops all that has been staged, also by an interrupted load. */
  clear(): void {
    const { documents, db, context } = this;
    this.inTransaction(() => {
      this.forgetProgress();
      db.exec(`DELETE FROM staged; DELETE FROM ${context.scratch.documentTable} WHERE id > ${documents.after}`);
    });
    documents.last = documents.after;
  }

  /** Copies the documents that waited in the scratch file to the catalogue, a few at a time to keep its journal small. */
  deliverDocuments(): void {
    const copy = this.db.prepare('INSERT INTO documents SELECT * FROM waiting_documents WHERE id > ? AND id <= ?');
    for (let id = this.documents.after; id < this.documents.last; id += DOCUMENT_BATCH)
      copy.run(id, id + DOCUMENT_BATCH);
  }

  get size(): number {
    return this.db.prepare<[], number>('SELECT count(*) FROM staged').pluck().get() ?? 0;
  }

  /** Whether the catalogue lists a record that is not staged. */
  get lacksListedRecord(): boolean {
    const query = `SELECT 1 FROM records WHERE status >= ${HELD} AND NOT EXISTS (SELECT 1 FROM staged WHERE priref = records.priref)`;
    return this.db.prepare(query).get() !== undefined;
  }

  private inTransaction(work: () => void): void {
    // A transaction that began by reading could not write once the IndexNow sender had.
    this.db.transaction(work).immediate();
  }

  private insert(statement: Statement, entry: Entry | Kept): void {
    const { priref, summary } = entry;
    const guardResults = entry.status === 'kept' ? null : (entry.guardResults ?? null);
    const row = entry.status === 'kept' ? this.keptRow(entry) : this.toRow(entry);
    const [card = null, keys = null, words = null] = summary?.card ?? [];
    // As arguments, which the driver reads sooner than the items of a list.
    // biome-ignore format: in the order of COLUMNS
    statement.run(
      priref, row.revision, row.status, row.lastmod, row.digest, row.document,
      row.stamp, row.filled_fields, row.reason, row.modified, row.public_stamp ?? null, row.valid_until,
      row.name_key, row.parents, row.address, row.rival, row.number_key, row.label,
      guardResults, summary?.title ?? null, summary?.images.join(' ') || null,
      summary?.pictures ? JSON.stringify(summary.pictures) : null, summary?.filledFields ?? null,
      summary?.validUntil ?? null, card, keys, words,
    );
  }

  private toRow(entry: Entry): StoredRow {
    const { priref, status, reason, stamp, filledFields, modified, validUntil, nameKey, parents, content } = entry;
    const { stored, seenAt, revision } = this.context;
    const old = content && !this.isFirstLoad ? stored.row(priref) : undefined;
    const same = old?.digest === content?.digest ? old : undefined;
    // Without a date from the source, the only true one is when we saw the content change.
    const seenChanging = same ? same.lastmod : old?.status === PUBLIC ? seenAt : null;
    return {
      status,
      reason: reason ?? null,
      stamp,
      filled_fields: filledFields,
      modified: modified ?? null,
      valid_until: validUntil ?? null,
      name_key: nameKey ?? null,
      parents: parents ?? null,
      address: content?.address ?? null,
      rival: null,
      number_key: entry.numberKey ?? null,
      label: content?.label ?? null,
      digest: content?.digest ?? null,
      lastmod: content?.lastmod ?? seenChanging,
      document: content?.xml === undefined ? null : (same?.document ?? this.addDocument(content.xml)),
      revision: same?.revision ?? revision,
    };
  }

  /** A record that was never judged under these settings, or whose verdict has run out, is withheld. */
  private keptRow({ priref }: Kept): StoredRow {
    const { trusted, stored } = this.context;
    const old = inRanges(trusted.ranges, priref) ? stored.row(priref) : undefined;
    return old && !hasExpired(old, trusted.today)
      ? { ...old, stamp: old.stamp ?? 0 }
      : this.toRow({ priref, status: WITHHELD, reason: 'unreadable', stamp: 0, filledFields: 0 });
  }

  private addDocument(xml: string): number {
    this.insertDocument.run(++this.documents.last, xml);
    return this.documents.last;
  }
}
