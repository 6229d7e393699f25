import { stat } from 'node:fs/promises';
import type { Database, Statement } from 'better-sqlite3';
import { createAncestryTest, keyOfName, type Obstacle } from '../domain/ancestry.js';
import { type EntryLayout, urlsOf } from '../domain/url-entries.js';
import { hasCode } from '../platform/errors.js';
import { fingerprint } from '../platform/fingerprint.js';
import { CardIndex } from './card-index.js';
import { relativesIn } from './descendants.js';
import { type ListedRecords, listedRecords } from './listed.js';
import { findByNumber } from './object-numbers.js';
import { COMMITTED_AT, HELD, isCurrent, PUBLIC, SMALL_CACHE } from './schema.js';
import { Sqlite } from './sqlite.js';
import { type CatalogueState, readState } from './state.js';
import { StoredRecords, type StoredRow } from './stored.js';
import { type BrowsableRecords, browsableRecords } from './summaries.js';
import type { UrlSetRow } from './url-sets.js';

export interface DatedUrlSet extends UrlSetRow {
  changedAt: number;
}

/** What is kept in memory between two commits. */
export interface Snapshot {
  state: CatalogueState;
  urlSets: DatedUrlSet[];
  indexDigest: string;
  indexChangedAt: number;
}

export type ListedRecord = { isHeld: true } | PublicRecord;

interface PublicRecord {
  isHeld: false;
  digest: number;
  changedAt: number;
  images: string[];
  /** Only where the deep links have a field. */
  address?: string;
  /** Its images have yet to be read from the source. */
  awaitsImages: boolean;
}

/** A read-only connection that notices what any thread or process commits. */
export class CatalogueReader {
  /** Undefined until a refresh has created the file. */
  static tryOpen(file: string): CatalogueReader | undefined {
    const db = openExisting(file);
    if (!db) return undefined;
    let reader: CatalogueReader | undefined;
    try {
      if (isCurrent(db)) reader = new CatalogueReader(db);
      return reader;
    } finally {
      if (!reader) db.close();
    }
  }

  readonly listed: ListedRecords;
  readonly browsable: BrowsableRecords;
  readonly cards: CardIndex;
  private readonly stored: StoredRecords;
  private readonly relatives: ReturnType<typeof relativesIn>;
  private readonly dataVersion: Statement<[], number>;
  private readonly commitMark: Statement<[], string>;
  private readonly recordRow: Statement<
    [number],
    {
      status: number;
      digest: number;
      changedAt: number;
      images: string | null;
      address: string | null;
      isUnread: number;
    }
  >;
  private readonly ownerRow: Statement<[string], { priref: number; hreflang: string }>;
  private readonly xmlRow: Statement<[number], string>;
  private readonly inTransaction: (read: () => unknown) => unknown;
  private seen: { dataVersion?: number; commitMark?: string; snapshot?: Snapshot } = {};

  private readonly identity: Promise<bigint | undefined>;

  private constructor(private readonly db: Database) {
    this.identity = identityOf(db.name);
    db.pragma(SMALL_CACHE);
    this.listed = listedRecords(db);
    this.browsable = browsableRecords(db);
    this.cards = new CardIndex(db);
    this.stored = new StoredRecords(db);
    this.relatives = relativesIn(db, { records: 'true' });
    this.inTransaction = db.transaction((read: () => unknown) => read());
    this.dataVersion = db.prepare<[], number>('PRAGMA data_version').pluck();
    this.commitMark = db
      .prepare<[], string>(`SELECT json || (SELECT id || ${COMMITTED_AT} FROM revisions ORDER BY id DESC) FROM state`)
      .pluck();
    this.recordRow = db.prepare(`SELECT status, digest, images, address, ${COMMITTED_AT} AS changedAt,
      title IS NULL AND is_stale AS isUnread
      FROM records JOIN revisions ON id = revision LEFT JOIN summaries USING (priref) WHERE priref = ? AND status >= ${HELD}`);
    this.ownerRow = db.prepare(
      `SELECT priref, hreflang FROM addresses JOIN records USING (priref) WHERE key = ? AND status >= ${HELD}`,
    );
    this.xmlRow = db
      .prepare<[number], string>('SELECT xml FROM records JOIN documents ON id = document WHERE priref = ?')
      .pluck();
  }

  /** The same object for as long as nothing was committed. Undefined before the first load. */
  snapshot(): Snapshot | undefined {
    const dataVersion = this.dataVersion.get();
    if (dataVersion !== this.seen.dataVersion) {
      this.seen = this.atOnce(() => {
        // A load in progress moves the data version with every batch, and changes nothing for us.
        const commitMark = this.commitMark.get();
        const snapshot = commitMark === this.seen.commitMark ? this.seen.snapshot : this.readSnapshot();
        return { dataVersion, commitMark, snapshot };
      });
    }
    return this.seen.snapshot;
  }

  /** Undefined for a record that is withheld, out of range or unknown: callers cannot tell which. */
  record(priref: number): ListedRecord | undefined {
    const row = this.recordRow.get(priref);
    if (!row) return undefined;
    const { status, digest, changedAt, images, address, isUnread } = row;
    return status === PUBLIC
      ? {
          isHeld: false,
          digest,
          changedAt,
          images: images?.split(' ') ?? [],
          address: address ?? undefined,
          awaitsImages: isUnread === 1,
        }
      : { isHeld: true };
  }

  /** The listed record that has, or last had, the path with this key. */
  recordAt(key: string): { priref: number; hreflang: string } | undefined {
    return this.ownerRow.get(key);
  }

  /** A listed record's URL in each language. */
  urlsOf(layout: EntryLayout, priref: number): string[] {
    return urlsOf(layout, priref, layout.addressing && this.row(priref)?.address);
  }

  /** For the administrator, who may know why a record is not public. */
  row(priref: number): StoredRow | undefined {
    return this.stored.row(priref);
  }

  /** As `recordAt`, but for the administrator: the record may have been withdrawn since. */
  lastOwnerOf(key: string): number | undefined {
    return this.db.prepare<[string], number>('SELECT priref FROM addresses WHERE key = ?').pluck().get(key);
  }

  /** Only for the administrator. It looks in the cards too, since a source's listings may lack the object number. */
  async findByNumber(objectNumber: string): ReturnType<typeof findByNumber> {
    const { prirefs, unnumbered } = await findByNumber(this.db, objectNumber);
    return { prirefs: [...new Set([...prirefs, ...this.cards.named(keyOfName(objectNumber))])], unnumbered };
  }

  /** Only of a public record. */
  titleOf(priref: number): string | undefined {
    const described = this.cards.get(priref);
    return described && (described.title ?? this.row(priref)?.label ?? undefined);
  }

  /** What withholds a record that has these parents. */
  obstacleAbove(parents: string | null): Obstacle | undefined {
    return createAncestryTest(this.relatives)(parents);
  }

  /** How many records wait in the IndexNow queue. */
  countNotices(): number {
    return this.db.prepare<[], number>('SELECT count(*) FROM notices WHERE revision IS NOT NULL').pluck().get() ?? 0;
  }

  /** Runs queries that have to agree with each other. */
  atOnce<T>(read: () => T): T {
    return this.inTransaction(read) as T;
  }

  xml(priref: number): string | undefined {
    return this.xmlRow.get(priref);
  }

  /** Whether the file was deleted or replaced, so that this connection will see no more commits. */
  async isOrphaned(): Promise<boolean> {
    const identity = await identityOf(this.db.name);
    return identity === undefined || identity !== (await this.identity);
  }

  get isClosed(): boolean {
    return !this.db.open;
  }

  close(): void {
    this.db.close();
  }

  private readSnapshot(): Snapshot | undefined {
    const state = readState(this.db);
    if (!state) return undefined;
    const urlSets = this.db
      .prepare<[], DatedUrlSet>(`SELECT url_sets.*, ${COMMITTED_AT} AS changedAt
        FROM url_sets JOIN revisions ON id = revision ORDER BY start`)
      .all();
    const indexChangedAt = this.db
      .prepare<[number], number>(`SELECT ${COMMITTED_AT} FROM revisions WHERE id = ?`)
      .pluck()
      .get(state.index.revision);
    const indexDigest = fingerprint(urlSets.map(({ start, lastmod }) => [start, lastmod]));
    return { state, urlSets, indexDigest, indexChangedAt: indexChangedAt ?? Infinity };
  }
}

function openExisting(file: string): Database | undefined {
  try {
    return new Sqlite(file, { readonly: true });
  } catch (error) {
    // The driver throws a TypeError where the folder is missing too.
    if (error instanceof TypeError || hasCode(error, 'SQLITE_CANTOPEN')) return undefined;
    throw error;
  }
}

function identityOf(file: string): Promise<bigint | undefined> {
  return stat(file, { bigint: true }).then(
    ({ ino }) => ino,
    () => undefined,
  );
}
