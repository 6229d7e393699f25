import type { AdlibRecord } from '../adlib/record.js';
import type { Entry, Kept } from '../catalogue/entry.js';
import type { Scope } from '../catalogue/merge.js';
import type { Staging } from '../catalogue/staging.js';
import type { LoadSummary, Presentation } from '../catalogue/state.js';
import type { StoredRecords } from '../catalogue/stored.js';
import type { NumberedSummary, Summaries } from '../catalogue/summaries.js';
import type { CatalogueWriter } from '../catalogue/writer.js';
import { fingerprint } from '../model/fingerprint.js';
import { inRanges, type Range } from '../model/ranges.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { createJudge } from './judge.js';
import { safeguard } from './safeguards.js';

export interface RefreshOptions {
  /** Read the whole source, even if it looks unchanged. */
  full?: boolean;
  /** Let go of held records, and believe a vanished field. */
  accept?: boolean;
  /** Look for damage in the whole catalogue first. */
  verify?: boolean;
  /** For the command line, which does not know the flags of the server whose catalogue this is. */
  keepPresentation?: boolean;
  /** How long the daily sweep, and the fetching of titles, may each go on before making way for the next look at the changes. */
  sweepMilliseconds?: number;
  /** Hears how many records have been read so far. */
  onProgress?: (count: number) => void;
  signal?: AbortSignal;
}

export interface Plan {
  database: DatabaseSettings;
  selection: string;
  ranges: Range[];
  presentation: Presentation;
  /** Whether its changes are queued for IndexNow. */
  notifies: boolean;
  options: RefreshOptions;
  now: () => number;
}

export const SWEEP_EVERY_MS = 20 * 3_600_000;
const MAX_LISTED_UNREADABLE = 1000;

/** One refresh of one database: all that the ways of reading a source have in common. */
export class Run {
  readonly notes: string[] = [];
  readonly warnings: string[] = [];
  /** The records that the source has but could not give. */
  readonly unreadable: Set<number>;
  /** Of everything that makes the same source give the same catalogue. */
  version = '';
  private readonly toEntry: ReturnType<typeof createJudge>;
  private seen = { numbered: 0, unnumbered: 0, misdated: 0 };

  constructor(
    private readonly writer: CatalogueWriter,
    readonly plan: Plan,
  ) {
    this.toEntry = createJudge(plan);
    this.unreadable = new Set(this.summary?.skipped.unreadable);
  }

  get summary(): LoadSummary | undefined {
    return this.writer.state?.load;
  }

  get stored(): StoredRecords {
    return this.writer.stored;
  }

  get summaries(): Summaries {
    return this.writer.summaries;
  }

  /** Says which version of the source this refresh reads. */
  begin(sourceVersion: string): void {
    const { selection, ranges, database, presentation } = this.plan;
    this.version = fingerprint(sourceVersion, selection, ranges, database.timeZone, presentation.keepsXml);
  }

  /** Whether the catalogue was loaded from that version, and nobody asks to load it again. */
  get isLoaded(): boolean {
    const { options } = this.plan;
    return this.summary?.version === this.version && !this.writer.state?.isOutdated && !options.full && !options.accept;
  }

  judge(records: AdlibRecord[]): (Entry | Kept)[] {
    this.plan.options.signal?.throwIfAborted();
    const entries = records.flatMap((record) => {
      if (record.priref === undefined) return [];
      if (record.modification && !/^\s*\d{4}-/.test(record.modification)) this.seen.misdated++;
      if (record.isUnreadable) this.unreadable.add(record.priref);
      else this.unreadable.delete(record.priref);
      return this.toEntry(record, record.priref);
    });
    this.seen.numbered += entries.length;
    this.seen.unnumbered += records.length - entries.length;
    this.plan.options.onProgress?.(this.seen.numbered);
    return entries;
  }

  /** Makes the catalogue equal, within the scope, to what `fill` stages. */
  async load(scope: Scope, fill: (staging: Staging) => Promise<void>, { isResumable = false } = {}): Promise<void> {
    const { database, selection, ranges, presentation, options } = this.plan;
    const before = this.summary;
    const isExport = database.source.type === 'file';
    if (scope === 'everything') this.seen = { numbered: 0, unnumbered: 0, misdated: 0 };
    for (const priref of this.unreadable) {
      if (scope === 'everything' || (scope !== 'staged' && inRanges(scope, priref))) this.unreadable.delete(priref);
    }
    let repeated = 0;

    await this.writer.load({
      scope,
      presentation,
      notifies: this.plan.notifies,
      resumeKey: isResumable ? this.version : undefined,
      trustedRanges: before?.selection === selection ? ranges : [],
      fill: async (staging) => {
        await fill(staging);
        if (isExport) repeated = this.seen.numbered - staging.size;
      },
      review: (merge) => {
        const loaded = {
          selection,
          rules: fingerprint(database.publish),
          ranges,
          version: this.version,
          hasXml: presentation.keepsXml,
        };
        const { unnumbered, misdated } = scope === 'everything' || !before ? this.seen : before.skipped;
        const skipped = {
          unnumbered,
          misdated,
          repeated,
          unreadable: [...this.unreadable].slice(0, MAX_LISTED_UNREADABLE),
        };
        return {
          ...loaded,
          skipped,
          ...safeguard(merge, this.plan, loaded, options.accept ? undefined : before),
        };
      },
    });
  }

  /** Takes in the entries that differ from the catalogue, and commits nothing if none does. */
  async amend(entries: (Entry | Kept)[]): Promise<void> {
    const differing = entries.filter((entry) => !this.stored.agreesWith(entry));
    if (differing.length > 0) await this.load('staged', async (staging) => staging.add(differing));
  }

  summarise(summaries: NumberedSummary[]): void {
    this.writer.summarise(summaries);
  }

  get vanishedImageFields(): string[] {
    return this.writer.state?.vanishedImageFields ?? [];
  }

  set vanishedImageFields(fields: string[]) {
    this.writer.note({ vanishedImageFields: fields.length > 0 ? fields : undefined });
  }

  recall<T>(key = this.version): T | undefined {
    const memo = this.writer.state?.memo;
    return memo?.key === key ? (memo.value as T) : undefined;
  }

  /** Comes after the commit that it speaks of, so that a crash between the two only repeats some work. */
  remember(value: unknown, key = this.version): void {
    this.writer.note({ memo: { key, value } });
  }
}
