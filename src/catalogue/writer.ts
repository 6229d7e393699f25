import type { Database } from 'better-sqlite3';
import { lastmodAt } from '../model/dates.js';
import { fingerprint } from '../model/fingerprint.js';
import { deepLinksOf } from '../model/url-entries.js';
import { damage } from './damage.js';
import { Merge, type Scope } from './merge.js';
import { FORMAT, migrate, SMALL_CACHE } from './schema.js';
import { Scratch } from './scratch.js';
import { Staging, type StagingContext } from './staging.js';
import { type CatalogueState, type LoadSummary, type Presentation, readState, writeState } from './state.js';
import { StoredRecords } from './stored.js';
import { type NumberedSummary, Summaries } from './summaries.js';
import { summariseUrlSets } from './url-sets.js';

export interface Load extends Pick<StagingContext, 'trustedRanges'> {
  scope: Scope;
  presentation: Presentation;
  /** Whether its changes are queued for IndexNow. */
  notifies: boolean;
  /** Lets a load that was interrupted go on where it stopped. */
  resumeKey?: string;
  fill(staging: Staging): Promise<void>;
  review(merge: Merge): LoadSummary;
}

/** The one connection that may change a catalogue. Every change that readers can see is one transaction. */
export class CatalogueWriter {
  readonly stored: StoredRecords;
  readonly summaries: Summaries;

  constructor(
    private readonly db: Database,
    private readonly now: () => number,
  ) {
    migrate(db);
    this.stored = new StoredRecords(db);
    this.summaries = new Summaries(db);
    // The text of a withdrawn record must not linger in free pages.
    db.pragma('secure_delete = ON');
    db.pragma('synchronous = NORMAL');
    db.pragma('wal_autocheckpoint = 4000');
    db.pragma(SMALL_CACHE);
    // The planner would index the records by status, and then read all public ones for each that was edited.
    db.pragma('automatic_index = OFF');
    // The previous writer may have died at any point.
    this.dateRevisions();
    if (this.dropLeftovers()) this.emptyJournal();
  }

  get state(): CatalogueState | undefined {
    return readState(this.db);
  }

  /** Stages records, lets `review` have its say, and merges them. If either throws, nothing changes. */
  async load({ scope, presentation, notifies, resumeKey, fill, review, ...rules }: Load): Promise<void> {
    const { state, stored } = this;
    const revision = this.nextRevision();
    const from = state?.lastDocument ?? 0;
    // Staged rows carry the revision's number, so they are no use once another has taken it.
    const scratch = new Scratch(this.db, resumeKey && `${resumeKey} ${revision} ${FORMAT}`);
    let isMerged = false;
    try {
      const staging = new Staging(this.db, {
        ...rules,
        stored,
        scratch,
        revision,
        seenAt: lastmodAt(this.now()),
        lastDocument: from,
      });
      await fill(staging);
      if (scope === 'staged' && staging.size === 0) return;
      const merge = new Merge(this.db, scope, scope === 'everything' ? undefined : state?.load.totals);
      const { lastDocument } = staging;
      const next = { ...state, load: review(merge), presentation, isOutdated: false, lastDocument };
      this.commit(next, {
        apply() {
          if (notifies) merge.queueNotices(revision);
          merge.apply({ from, to: lastDocument });
          if (presentation.summary) merge.applySummaries(revision);
        },
        touches: (first, last) => merge.touches(first, last),
      });
      isMerged = true;
    } finally {
      scratch.close(isMerged);
      this.dropLeftovers();
      this.emptyJournal();
    }
  }

  /** Cuts the same records into other URL sets, which needs no source. Summaries made under other settings go. */
  present(state: CatalogueState, presentation: Presentation): void {
    const differs = (part: (of: Presentation) => unknown): boolean =>
      fingerprint(part(state.presentation)) !== fingerprint(part(presentation));
    const apply = (): void => {
      if (differs(({ summary }) => summary)) this.summaries.reset(presentation.summary !== undefined);
      // The new links of records that have gone were never public.
      if (differs(deepLinksOf)) this.dropNotices();
    };
    this.commit({ ...state, presentation }, { apply, touches: () => true });
    this.emptyJournal();
  }

  summarise(summaries: NumberedSummary[]): void {
    const { state } = this;
    if (!state || summaries.length === 0) return;
    const apply = (): void => this.summaries.update(summaries);
    if (!this.summaries.differ(summaries)) {
      this.db.transaction(apply).immediate();
      return;
    }
    const touches = (first: number, last: number): boolean =>
      summaries.some(({ priref }) => first <= priref && priref <= last);
    this.commit(state, { apply, touches });
    this.emptyJournal();
  }

  dropNotices(): void {
    this.db.exec('DELETE FROM notices WHERE revision IS NOT NULL');
  }

  note(change: Partial<Pick<CatalogueState, 'isOutdated' | 'memo' | 'vanishedImageFields'>>): void {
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
    { apply, touches }: Pick<Merge, 'touches'> & { apply(): void },
  ): void {
    const change = this.db.transaction(() => {
      const revision = this.nextRevision();
      this.db.prepare('INSERT INTO revisions (id) VALUES (?)').run(revision);
      apply();
      const plan = { ...next.presentation, ranges: next.load.listedRanges };
      const { index = { lastmod: 0, revision }, load } = this.state ?? {};
      const isCutAnew = fingerprint(load?.listedRanges) !== fingerprint(plan.ranges);
      writeState(this.db, {
        ...next,
        index: summariseUrlSets(this.db, plan, index, {
          revision,
          now: this.now(),
          touches: isCutAnew ? () => true : touches,
        }),
      });
    });
    change.immediate();
    this.dateRevisions();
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
