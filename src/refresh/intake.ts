import type { AdlibRecord } from '../axiell/record.js';
import type { Entry, Kept } from '../catalogue/entry.js';
import type { Scope } from '../catalogue/staging.js';
import type { Skipped } from '../catalogue/state.js';
import { inRanges } from '../domain/ranges.js';
import type { Judge } from './judge.js';
import type { RefreshOptions } from './plan.js';

const MAX_LISTED_UNREADABLE = 1000;

/** Takes a source's records to the judge, and keeps count of those that could not be used. */
export class Intake {
  /** The records that the source has but could not give. */
  readonly unreadable: Set<number>;
  /** Since the refresh, or its latest load of everything, began. */
  private seen = { numbered: 0, unnumbered: 0, misdated: 0 };

  constructor(
    readonly judge: Judge,
    private readonly options: RefreshOptions,
    before: Skipped | undefined,
  ) {
    this.unreadable = new Set(before?.unreadable);
  }

  get numbered(): number {
    return this.seen.numbered;
  }

  /** What was known of the records in this scope is about to be replaced. */
  begin(scope: Scope): void {
    if (scope === 'everything') this.seen = { numbered: 0, unnumbered: 0, misdated: 0 };
    for (const priref of this.unreadable) {
      if (scope === 'everything' || (scope !== 'staged' && inRanges(scope, priref))) this.unreadable.delete(priref);
    }
  }

  /** Takes over what an interrupted load could not use. */
  resume({ unnumbered, unreadable }: Pick<Skipped, 'unnumbered' | 'unreadable'>): void {
    this.seen.unnumbered = unnumbered;
    for (const priref of unreadable) this.unreadable.add(priref);
  }

  entriesOf(records: AdlibRecord[]): (Entry | Kept)[] {
    const entries = records.flatMap((record) => {
      if (record.priref === undefined) return [];
      if (record.modification && !/^\s*\d{4}-/.test(record.modification)) this.seen.misdated++;
      if (record.isUnreadable) this.unreadable.add(record.priref);
      else this.unreadable.delete(record.priref);
      return this.judge.entryOf(record, record.priref);
    });
    this.seen.numbered += entries.length;
    this.seen.unnumbered += records.length - entries.length;
    this.reportProgress();
    return entries;
  }

  /** Shows that the refresh is alive, and ends it if it has been told to stop. */
  reportProgress(): void {
    this.options.signal?.throwIfAborted();
    this.options.onProgress?.(this.seen.numbered);
  }

  /** Only a load of everything can count the records that have no number. */
  skipped(scope: Scope, before: Skipped | undefined, repeated: number): Skipped {
    const { unnumbered, misdated } = scope === 'everything' || !before ? this.seen : before;
    return { unnumbered, misdated, repeated, unreadable: [...this.unreadable].slice(0, MAX_LISTED_UNREADABLE) };
  }
}
