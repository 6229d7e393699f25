import { wasClockSetBack } from '../../model/dates.js';
import { hasCode, messageOf, SitemapperError } from '../../model/errors.js';
import { imageFieldsOf } from '../../model/images.js';
import { MAX_PRIREF } from '../../model/limits.js';
import type { Range } from '../../model/ranges.js';
import type { QuerySource } from '../../sources/source.js';
import { type Run, SWEEP_EVERY_MS } from '../run.js';
import { type Changes, type Cursor, findChanges, startCursor } from './changes.js';
import { findMiscounts } from './miscounts.js';
import { Summariser } from './summariser.js';
import { continueSweep, type Sweep } from './sweep.js';
import { Verdicts } from './verdicts.js';

interface Memo {
  /** Absent while the source cannot be asked for changes. */
  cursor?: Cursor;
  sweepAt: number;
  sweep?: Sweep;
}

/** How far an interrupted first load had come. */
interface Progress {
  memo: Memo;
  next: number;
  unreadable: number[];
}

const UNREADABLE_RETRIES = 3;
const FETCHES_A_SWEEP = 5000;

/** Follows a database by its dates, then by its counts, and once a day by comparing everything. */
export function fromQuery(source: QuerySource): (run: Run) => Promise<void> {
  const summariser = new Summariser(source);
  return async (run) => {
    const { version, notes } = await source.look();
    run.begin(version);
    run.notes.push(...notes);
    const { isLoaded } = run;
    const memo = isLoaded ? run.recall<Memo>() : undefined;
    await new QueryRefresh(source, run, new Verdicts(source, run, () => isLoaded)).from(memo);
    if (run.plan.options.full) run.summaries.markStale();
    await summariser.catchUp(run);
  };
}

class QueryRefresh {
  constructor(
    private readonly source: QuerySource,
    private readonly run: Run,
    private readonly verdicts: Verdicts,
  ) {}

  async from(known: Memo | undefined): Promise<void> {
    const { run } = this;
    const memo = (known && (await this.catchUp(known))) ?? (await this.loadEverything());
    run.remember(memo);
    await this.loadRanges(await findMiscounts(this.source, run.stored, run.summary?.totals.inSource ?? 0));
    if (known) await this.retryUnreadable();
    if (run.plan.now() >= memo.sweepAt) await this.sweep(memo);
  }

  /** Undefined if the changes could not be listed, so that everything has to be. */
  private async catchUp(memo: Memo): Promise<Memo | undefined> {
    const changes = await this.changesSince(memo.cursor);
    if (!changes) return memo;
    if (!changes.records) return undefined;
    await this.run.amend(await this.verdicts.of(changes.records));
    // Without a cursor, changes have gone unseen.
    return { ...memo, cursor: changes.cursor, ...(!memo.cursor && { sweepAt: 0, sweep: undefined }) };
  }

  private async changesSince(cursor: Cursor | undefined): Promise<Changes | undefined> {
    const { source, run } = this;
    const now = run.plan.now();
    if (source.dates === 'none') return undefined;
    try {
      if (!cursor) return { cursor: await startCursor(source, now), records: [] };
      return await findChanges(source, cursor, {
        now,
        wasClockSetBack: wasClockSetBack(run.plan.database.timeZone, now),
      });
    } catch (error) {
      if (!hasCode(error, 'refused')) throw error;
      run.warnings.push(
        `Edits are seen only once a day while the source cannot be searched by modification. An old server may need <Source dates="yyyymmdd">. ${messageOf(error)}`,
      );
      return undefined;
    }
  }

  private async loadEverything(): Promise<Memo> {
    const { source, run, verdicts } = this;
    const { options, now } = run.plan;
    let memo: Memo = { sweepAt: now() + SWEEP_EVERY_MS };
    // Only while nothing of this version is being served, or what was staged could undo a later change.
    const isResumable = run.summary?.version !== run.version && !options.full && !options.accept;

    await run.load(
      'everything',
      async (staging) => {
        const progress = staging.progress as Progress | undefined;
        memo = progress?.memo ?? { ...memo, cursor: (await this.changesSince(undefined))?.cursor };
        for (const priref of progress?.unreadable ?? []) run.unreadable.add(priref);
        const lower = progress?.next ?? 1;
        for await (const { range, records } of lower > MAX_PRIREF ? [] : source.listIn({ lower, upper: MAX_PRIREF })) {
          const entries = await verdicts.of(records);
          staging.add(entries, { memo, next: range.upper + 1, unreadable: [...run.unreadable] } satisfies Progress);
        }
        if (run.unreadable.size > 0 && run.unreadable.size === staging.size) {
          throw new SitemapperError(
            'unreachable',
            'The source has records but gives none of them. Check what its login may read.',
          );
        }

        // A record may have been withdrawn since it was listed, and must not be published even for a moment.
        const changes = memo.cursor && (await this.changesSince(memo.cursor));
        if (changes?.records) staging.add(await verdicts.of(changes.records));
        if (changes?.records) memo.cursor = changes.cursor;
      },
      { isResumable },
    );
    return memo;
  }

  private async loadRanges(ranges: Range[], verdicts = this.verdicts): Promise<void> {
    if (ranges.length === 0) return;
    await this.run.load(ranges, async (staging) => {
      for (const range of ranges) {
        for await (const { records } of this.source.listIn(range)) staging.add(await verdicts.of(records));
      }
    });
  }

  /** In turn, until a few have failed again. The fault may have been a passing one. */
  private async retryUnreadable(): Promise<void> {
    const { now, database } = this.run.plan;
    const all = this.run.summary?.skipped.unreadable ?? [];
    const at = (Math.floor(now() / 1000 / database.refreshSeconds) * UNREADABLE_RETRIES) % all.length;
    const readable: Range[] = [];
    let failures = 0;
    for (const priref of [...all.slice(at), ...all.slice(0, at)]) {
      const range = { lower: priref, upper: priref };
      for await (const { records } of this.source.listIn(range)) {
        if (records[0]?.isUnreadable) failures++;
        else readable.push(range);
      }
      if (failures >= UNREADABLE_RETRIES) break;
    }
    await this.loadRanges(readable);
  }

  private async sweep(memo: Memo): Promise<void> {
    const { run } = this;
    const sweep = memo.sweep ?? { startedAt: run.plan.now(), next: 1, suspects: [] };
    // A field that listings omit can change without a date too, so each sweep fetches a share of the records again.
    const shares = Math.ceil((run.summary?.totals.inSource ?? 0) / FETCHES_A_SWEEP);
    const turn = Math.floor(sweep.startedAt / SWEEP_EVERY_MS) % shares;
    const verdicts = new Verdicts(this.source, run, (priref) => priref % shares !== turn);
    try {
      await continueSweep(this.source, run, verdicts, sweep);
    } finally {
      run.remember({ ...memo, sweep });
    }
    if (sweep.next <= MAX_PRIREF) return;
    await this.loadRanges(sweep.suspects, verdicts);
    // An image's permission can lie in a linked record, whose edits give ours no new date.
    const hasImageRules = imageFieldsOf(run.plan.presentation.summary?.images).length > 1;
    if (hasImageRules || this.source.dates === 'none') run.summaries.markStale();
    run.remember({ cursor: memo.cursor, sweepAt: sweep.startedAt + SWEEP_EVERY_MS } satisfies Memo);
  }
}
