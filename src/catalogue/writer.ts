import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Database } from 'better-sqlite3';
import { patternOf } from '../domain/addressing.js';
import { lastmodAt } from '../domain/dates.js';
import { deepLinksOf } from '../domain/url-entries.js';
import { messageOf } from '../platform/errors.js';
import { fingerprint } from '../platform/fingerprint.js';
import { resetAddresses } from './addresses.js';
import { CardFile } from './card-file.js';
import { Exclusions } from './exclusions.js';
import { damage, isDamage, removeOrphanedJournal, setAside, tryLock } from './files.js';
import type { Guard } from './history.js';
import { Merge, type Relations } from './merge.js';
import { secretOf } from './object-numbers.js';
import { Revisions } from './revisions.js';
import { FORMAT, migrate, SMALL_CACHE } from './schema.js';
import { Scratch } from './scratch.js';
import { Sqlite } from './sqlite.js';
import { type Scope, Staging, type Trusted } from './staging.js';
import { type CatalogueLayout, type CatalogueState, readState, writeState } from './state.js';
import { StoredRecords } from './stored.js';
import { Summaries } from './summaries.js';
import { updateUrlSets } from './url-sets.js';

/** All that a merge changes, apart from the records. */
interface Commit extends Pick<CatalogueState, 'load' | 'layout' | 'history' | 'changes' | 'calendar' | 'cards'> {
  /** Whether its changes are queued for IndexNow. */
  notifies: boolean;
  guards: Guard[];
  /** The guards of the last accepted rules. What they withheld is remembered while an edit to the rules is held. */
  formerGuards: Guard[];
  /** The guards whose hold has just been accepted. The records that lost their field are forgotten. */
  acceptedGuards: Guard[];
}

/** The one connection that may change a catalogue. Every change that readers can see is one transaction. */
export class CatalogueWriter {
  readonly stored: StoredRecords;
  readonly summaries: Summaries;
  readonly exclusions: Exclusions;
  private readonly revisions: Revisions;
  private readonly cards: CardFile;
  private scratch?: Scratch;

  constructor(
    private readonly db: Database,
    private readonly now: () => number,
  ) {
    migrate(db);
    this.revisions = new Revisions(db, now);
    this.stored = new StoredRecords(db);
    this.summaries = new Summaries(db);
    this.cards = new CardFile(db);
    this.exclusions = new Exclusions(db);
    // The text of a withdrawn record must not linger in free pages.
    db.pragma('secure_delete = ON');
    db.pragma('synchronous = NORMAL');
    db.pragma('wal_autocheckpoint = 4000');
    db.pragma(SMALL_CACHE);
    // The planner would index the records by status, and then read all public ones for each that was edited.
    db.pragma('automatic_index = OFF');
    // The previous writer may have died at any point.
    this.revisions.date();
    if (this.dropLeftovers()) this.emptyJournal();
  }

  get state(): CatalogueState | undefined {
    return readState(this.db);
  }

  get secret(): string {
    return secretOf(this.db);
  }

  /** Begins a load. With a `resumeKey`, one that was interrupted goes on where it stopped. */
  stage(scope: Scope, trusted: Trusted, resumeKey?: string): Staging {
    this.abandon();
    const revision = this.revisions.next;
    // Staged rows carry their revision's number, so they cannot be resumed once another commit has taken it.
    this.scratch = new Scratch(this.db, resumeKey && `${resumeKey} ${revision} ${FORMAT}`);
    const { stored, scratch, state } = this;
    const [seenAt, lastDocument] = [lastmodAt(this.now()), state?.lastDocument ?? 0];
    return new Staging(this.db, { scope, trusted, stored, scratch, revision, seenAt, lastDocument });
  }

  prepareMerge(staging: Staging, relations: Relations = {}): Merge {
    staging.deliverDocuments();
    return new Merge(this.db, staging, this.state?.load.totals, relations);
  }

  merge(merge: Merge, { notifies, guards, formerGuards, acceptedGuards, ...next }: Commit): void {
    const apply = (revision: number): void => {
      if (notifies) merge.queueNotices();
      merge.apply();
      if (next.layout.summary) merge.applySummaries();
      if (next.cards) this.cards.update(revision);
      for (const guard of guards) this.exclusions.update(guard, this.now());
      for (const guard of acceptedGuards) this.exclusions.forgetLapses(guard);
      this.exclusions.keepOnly([...guards, ...formerGuards]);
    };
    const state = { ...this.state, ...next, isOutdated: false, lastDocument: merge.staging.documents.last };
    this.commit(state, { apply, touches: (first, last) => merge.touches(first, last) });
    this.endLoad(true);
  }

  /** Clears away what was staged and not merged, unless it can be resumed. */
  abandon(): void {
    this.endLoad(false);
  }

  /** Cuts the same records into other URL sets, which needs no source. Summaries and cards made under other settings go. */
  changeLayout(state: CatalogueState, layout: CatalogueLayout, cards: string | undefined): void {
    const differs = (part: (of: CatalogueLayout) => unknown): boolean =>
      fingerprint(part(state.layout)) !== fingerprint(part(layout));
    const needsAddresses = differs(({ addressing }) => patternOf(addressing));
    const needsSummaries = differs(({ summary }) => summary);
    const apply = (): void => {
      if (needsAddresses) resetAddresses(this.db, state.layout, layout);
      if (needsSummaries) this.summaries.reset(layout.summary !== undefined);
      else if (cards !== state.cards) this.summaries.markStale();
      if (needsSummaries || cards !== state.cards) this.cards.clear();
      // A queued removal would be sent under a new link that search engines never had.
      if (differs(deepLinksOf)) this.dropNotices();
    };
    const isOutdated = state.isOutdated || (needsAddresses && layout.addressing !== undefined);
    this.commit({ ...state, layout, cards, isOutdated }, { apply, touches: () => true });
    this.emptyJournal();
  }

  /** Mends what a jump of the clock has done to the dates. `unseenMs` is the longest that refreshes lie apart. */
  adjustToClock(unseenMs: number): void {
    const reading = this.revisions.readClock(unseenMs);
    const { state } = this;
    // Reading the source again brings back the dates that were dropped.
    if (state && reading === 'restored') this.note({ load: { ...state.load, version: '' } });
    if (state && reading === 'was ahead') {
      const apply = (revision: number): void => {
        this.revisions.dropFutureDates(revision);
        writeState(this.db, { ...state, index: { lastmod: lastmodAt(this.now()) - 1, revision } });
      };
      this.commit(state, { apply, touches: () => true });
    }
    // The clock is noted with every refresh, and the journal must not grow by it.
    this.db.pragma('main.wal_checkpoint(PASSIVE)');
  }

  dropNotices(): void {
    this.db.exec('DELETE FROM notices WHERE revision IS NOT NULL');
  }

  /** Stores a change to the state that alters no answer, and so needs no revision. */
  note(change: Partial<Omit<CatalogueState, 'layout' | 'index' | 'lastDocument'>>): void {
    const { state } = this;
    if (state && JSON.stringify({ ...state, ...change }) !== JSON.stringify(state))
      writeState(this.db, { ...state, ...change });
  }

  /** Reads the whole file, and throws if it is damaged. */
  verify(): void {
    const verdict = String(this.db.pragma('main.quick_check(1)', { simple: true }));
    if (verdict !== 'ok') throw damage('its pages do not fit together');
  }

  private commit(
    next: Omit<CatalogueState, 'index'>,
    { apply, touches }: Pick<Merge, 'touches'> & { apply(revision: number): void },
  ): void {
    const change = this.db.transaction(() => {
      const revision = this.revisions.add();
      apply(revision);
      const plan = { ...next.layout, ranges: next.load.listedRanges };
      const { index = { lastmod: 0, revision }, load } = this.state ?? {};
      const isCutAnew = fingerprint(load?.listedRanges) !== fingerprint(plan.ranges);
      writeState(this.db, {
        ...next,
        index: updateUrlSets(this.db, plan, index, {
          revision,
          now: this.now(),
          touches: isCutAnew ? () => true : touches,
        }),
      });
    });
    change.immediate();
    this.revisions.date();
  }

  private endLoad(isMerged: boolean): void {
    const { scratch } = this;
    if (!scratch) return;
    this.scratch = undefined;
    scratch.close(isMerged);
    this.dropLeftovers();
    this.emptyJournal();
  }

  private dropLeftovers(): boolean {
    return this.db.prepare('DELETE FROM documents WHERE id > ?').run(this.state?.lastDocument ?? 0).changes > 0;
  }

  /** The write-ahead log keeps old pages, and with them old text. */
  private emptyJournal(): void {
    this.db.pragma('main.wal_checkpoint(TRUNCATE)');
  }
}

/**
 * Runs `work` on the catalogue, which is created if need be. A damaged one is set aside, and `work` gets a new one.
 * Undefined while another refresh is at work on it.
 */
export async function withWriter<T>(
  file: string,
  now: () => number,
  work: (writer: CatalogueWriter) => Promise<T>,
  onDamage: (reason: string, keptAs: string) => void,
): Promise<T | undefined> {
  async function attempt(): Promise<T> {
    removeOrphanedJournal(file);
    const db = new Sqlite(file);
    try {
      const writer = new CatalogueWriter(db, now);
      return await work(writer).finally(() => writer.abandon());
    } finally {
      db.close();
    }
  }
  mkdirSync(path.dirname(file), { recursive: true });
  const unlock = tryLock(file);
  if (!unlock) return undefined;
  try {
    return await attempt();
  } catch (error) {
    if (!isDamage(error)) throw error;
    onDamage(messageOf(error), setAside(file));
    return await attempt();
  } finally {
    unlock();
  }
}
