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
  /** For an export, whose copies of a record come in no order. From other sources the last copy is the latest. */
  comparesCopies: boolean;
}

const HALF_A_DAY_MS = 12 * 3_600_000;

// The newer copy counts. Where dates do not tell, a withheld one does, else the last. And a later withdrawal
// counts even if it looks some hours older, which is what a 12-hour clock makes of an afternoon.
const IS_BETTER_COPY = `WHERE CASE
  WHEN excluded.status = ${WITHHELD} AND excluded.modified > modified - ${HALF_A_DAY_MS} THEN true
  WHEN excluded.modified <> modified THEN excluded.modified > modified
  ELSE status = ${PUBLIC} END`;

/** Gathers the records of a load. Readers see nothing of it until it is merged. */
export class Staging {
  private readonly insertDocument: Statement<[number, string]>;
  private readonly upsert: Statement;
  private readonly insertIfAbsent: Statement;
  lastDocument: number;

  constructor(
    private readonly db: Database,
    private readonly context: StagingContext,
  ) {
    this.lastDocument = context.lastDocument;
    this.insertDocument = db.prepare('INSERT INTO documents VALUES (?, ?)');
    const insert = 'INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO';
    const columns = 'status, lastmod, digest, document, revision, stamp, marks, modified, title, images';
    const replace = `UPDATE SET (${columns}) = (${columns.replace(/\w+/g, 'excluded.$&')})`;
    this.upsert = db.prepare(`${insert} ${replace} ${context.comparesCopies ? IS_BETTER_COPY : ''}`);
    this.insertIfAbsent = db.prepare(`${insert} NOTHING`);
  }

  /** What an interrupted load last passed to `add`, if this one goes on from it. */
  get progress(): unknown {
    return this.context.scratch.progress;
  }

  add(entries: (Entry | Kept)[], progress?: unknown): void {
    const stage = this.db.transaction(() => {
      for (const entry of entries) {
        const isKept = entry.status === 'kept';
        const { status, lastmod, digest, document, revision, stamp, marks } = isKept
          ? this.keptRow(entry)
          : this.toRow(entry);
        const modified = isKept ? null : (entry.modified ?? null);
        (isKept ? this.insertIfAbsent : this.upsert).run(
          entry.priref,
          status,
          lastmod,
          digest,
          document,
          revision,
          stamp,
          marks,
          modified,
          ...columnsOf(isKept ? undefined : entry.content?.summary),
        );
      }
      if (progress !== undefined) this.context.scratch.saveProgress(progress);
    });
    // A transaction that began by reading could not write once the IndexNow sender had.
    stage.immediate();
  }

  get size(): number {
    return this.db.prepare<[], number>('SELECT count(*) FROM staged').pluck().get() ?? 0;
  }

  /** Whether the catalogue has a public record that is not staged. */
  get lacksPublicRecord(): boolean {
    const query = `SELECT 1 FROM records WHERE status = ${PUBLIC} AND NOT EXISTS (SELECT 1 FROM staged WHERE priref = records.priref)`;
    return this.db.prepare(query).get() !== undefined;
  }

  private toRow({ priref, status, stamp, marks, content }: Entry): StoredRow {
    const { stored, seenAt, revision } = this.context;
    if (!content) return { status, stamp, marks, revision, lastmod: null, digest: null, document: null };
    const old = stored.row(priref);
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
