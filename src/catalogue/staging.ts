import { rmSync } from 'node:fs';
import type { Database, Statement } from 'better-sqlite3';
import type { Lastmod } from '../model/dates.js';
import { inRanges, type Range } from '../model/ranges.js';
import { HELD, OUT_OF_RANGE, PUBLIC, type Status, WITHHELD } from './schema.js';
import type { Counts } from './state.js';

/** A record as refresh has judged it. */
export interface Entry {
  priref: number;
  status: Status;
  /** The source's modification time, which decides between two copies. */
  modified?: number;
  /** Only for a public record. */
  content?: { digest: number; lastmod?: Lastmod; xml?: string };
}

/** Which public records count as lost: all that would go, or only those that the source no longer has. */
export type LossKind = 'any' | 'missing';

interface StoredContent {
  lastmod: Lastmod | null;
  digest: number;
  document: number | null;
  revision: number;
}

/** A whole listing, gathered in a scratch file beside the catalogue. Readers see nothing of it until it is merged. */
export class Staging {
  private readonly file: string;
  private readonly stored: Statement<[number], StoredContent>;
  private readonly insertDocument: Statement<[number, string]>;
  private readonly upsert: Statement<(number | null)[]>;
  lastDocument: number;

  constructor(
    private readonly db: Database,
    private readonly run: { ranges: Range[]; revision: number; seenAt: Lastmod; lastDocument: number },
  ) {
    this.file = `${db.name}.staging`;
    this.lastDocument = run.lastDocument;
    rmSync(this.file, { force: true });
    db.prepare('ATTACH ? AS scratch').run(this.file);
    db.exec(`
      PRAGMA scratch.journal_mode = MEMORY;
      PRAGMA scratch.synchronous = OFF;
      CREATE TABLE scratch.staged (
        priref INTEGER PRIMARY KEY, status INTEGER, lastmod INTEGER, digest INTEGER, document INTEGER, revision INTEGER, modified INTEGER
      )`);
    db.function('in_ranges', (priref) => Number(inRanges(run.ranges, Number(priref))));
    this.stored = db.prepare(
      `SELECT lastmod, digest, document, revision FROM records WHERE priref = ? AND status = ${PUBLIC}`,
    );
    this.insertDocument = db.prepare('INSERT INTO documents VALUES (?, ?)');
    // Of two copies the newer counts. Where dates do not tell, a withheld one does, else the last.
    this.upsert = db.prepare<(number | null)[]>(`
      INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET
        (status, lastmod, digest, document, revision, modified) =
        (excluded.status, excluded.lastmod, excluded.digest, excluded.document, excluded.revision, excluded.modified)
      WHERE CASE WHEN excluded.modified <> modified THEN excluded.modified > modified ELSE status = ${PUBLIC} END`);
  }

  add(entries: Entry[]): void {
    this.db.transaction(() => {
      for (const { priref, status, modified, content } of entries) {
        const row = content && this.toStore(priref, content);
        const revision = row?.revision ?? this.run.revision;
        this.upsert.run(
          priref,
          status,
          row?.lastmod ?? null,
          row?.digest ?? null,
          row?.document ?? null,
          revision,
          modified ?? null,
        );
      }
    })();
  }

  private toStore(priref: number, { digest, lastmod, xml }: NonNullable<Entry['content']>): StoredContent {
    const old = this.stored.get(priref);
    const same = old?.digest === digest ? old : undefined;
    // Without a date from the source, the only true one is when we saw the content change.
    const seenChanging = same ? same.lastmod : old ? this.run.seenAt : null;
    return {
      digest,
      lastmod: lastmod ?? seenChanging,
      document: xml === undefined ? null : (same?.document ?? this.addDocument(xml)),
      revision: same?.revision ?? this.run.revision,
    };
  }

  private addDocument(xml: string): number {
    this.insertDocument.run(++this.lastDocument, xml);
    return this.lastDocument;
  }

  counts(): Pick<Counts, 'public' | 'held' | 'withheld' | 'outOfRange'> {
    const having = (status: Status): string => `count(*) FILTER (WHERE status = ${status})`;
    const query = `SELECT ${having(PUBLIC)} AS public, ${having(HELD)} AS held, ${having(WITHHELD)} AS withheld,
      ${having(OUT_OF_RANGE)} AS outOfRange FROM staged`;
    return this.db.prepare(query).get() as Counts;
  }

  /** Lets no record become public that is not listed already. */
  withholdNewcomers(): void {
    this.db.exec(`
      UPDATE staged SET status = ${WITHHELD}, lastmod = NULL, digest = NULL, document = NULL
      WHERE status = ${PUBLIC} AND NOT EXISTS (SELECT 1 FROM records WHERE priref = staged.priref AND status >= ${HELD})`);
  }

  countLosses(kind: LossKind): number {
    return (
      this.db
        .prepare<[], number>(`SELECT count(*) ${lost(kind, PUBLIC)}`)
        .pluck()
        .get() ?? 0
    );
  }

  /** Keeps the lost records of that status in the sitemaps, as bare numbers. */
  hold(kind: LossKind, status: typeof PUBLIC | typeof HELD): void {
    this.db
      .prepare(
        `INSERT OR REPLACE INTO staged (priref, status, revision) SELECT priref, ${HELD}, ? ${lost(kind, status)}`,
      )
      .run(this.run.revision);
  }

  /** Makes the records equal to what is staged. The caller holds the transaction. */
  merge(): void {
    this.db.exec(`
      DELETE FROM records WHERE NOT EXISTS (SELECT 1 FROM staged WHERE priref = records.priref);
      INSERT INTO records SELECT priref, status, lastmod, digest, document, revision FROM staged WHERE true
      ON CONFLICT DO UPDATE SET
        (status, lastmod, digest, document, revision) =
        (excluded.status, excluded.lastmod, excluded.digest, excluded.document, excluded.revision)
      WHERE (status, lastmod, digest, document) IS NOT (excluded.status, excluded.lastmod, excluded.digest, excluded.document)`);

    // A copy that lost to another, or a newcomer that was withheld, leaves its document behind.
    const { lastDocument: from } = this.run;
    const inUse = 'FROM records WHERE document > @from';
    if (this.db.prepare(`SELECT count(*) ${inUse}`).pluck().get({ from }) !== this.lastDocument - from) {
      this.db.prepare(`DELETE FROM documents WHERE id > @from AND id NOT IN (SELECT document ${inUse})`).run({ from });
    }
  }

  discard(): void {
    this.db.exec('DETACH scratch');
    rmSync(this.file, { force: true });
  }
}

/** A record that lies outside the ranges is no loss: no window could list it. */
function lost(kind: LossKind, status: Status): string {
  const stays = kind === 'any' ? `AND status >= ${HELD}` : '';
  return `FROM records WHERE status = ${status}
    AND NOT EXISTS (SELECT 1 FROM staged WHERE priref = records.priref ${stays}) AND in_ranges(priref)`;
}
