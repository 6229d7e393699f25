import { strayCatalogues } from '../catalogue/files.js';
import type { Snapshot } from '../catalogue/reader.js';
import { MAX_SITEMAP_ENTRIES } from '../domain/limits.js';
import { type Log, onlyNews } from '../platform/log.js';
import { grouped } from '../platform/wording.js';
import { describeHeld, describeHold } from '../refresh/gate/describe-hold.js';
import { describeTotals, type Report } from '../refresh/report.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { isFetchedLive } from '../settings/source-settings.js';

// The one list from which the console, /metrics, the log and `check` tell what is wrong.

/** A problem keeps records out of search, or may let private ones in. */
export interface Concern {
  level: 'problem' | 'warning';
  topic: 'settings' | 'storage' | 'source' | 'records' | 'rules' | 'page' | 'images' | 'robots' | 'google';
  message: string;
  /** For the console, where a button does what the message says to type. */
  besideButton?: string;
}

/** While one of these stands, neither the console nor the metrics show green. */
export function needsAttention({ level, topic }: Concern): boolean {
  return level === 'problem' || topic === 'rules';
}

export function concerns(level: Concern['level'], topic: Concern['topic'], messages: string[]): Concern[] {
  return messages.map((message) => ({ level, topic, message }));
}

export function messagesAt(level: Concern['level'], all: Concern[]): string[] {
  return all.filter((concern) => concern.level === level).map(({ message }) => message);
}

/** Logs each concern once, for as long as it lasts. */
export function concernLogger(log: Log, prefix = ''): (all: Concern[]) => void {
  const warn = onlyNews((line) => log.warn(prefix + line));
  const complain = onlyNews((line) => log.error(prefix + line));
  return (all) => {
    warn(messagesAt('warning', all));
    complain(messagesAt('problem', all));
  };
}

/** What a database's settings, its catalogue and its last refresh show. */
export function databaseConcerns(database: DatabaseSettings, snapshot?: Snapshot, report?: Report): Concern[] {
  return [
    ...concerns('problem', 'source', report?.problems.filter((problem) => !report.held.includes(problem)) ?? []),
    // The hold is read from the catalogue, since another process may have refreshed it last.
    ...(snapshot ? holdConcerns(database, snapshot) : []),
    ...concerns('problem', 'records', snapshot ? indexProblems(snapshot) : (report?.held ?? [])),
    ...concerns('warning', 'records', report?.warnings ?? []),
    // Only a warning for an export or a harvest, whose records somebody chose. A live source has them all.
    ...concerns(
      isFetchedLive(database.source) ? 'problem' : 'warning',
      'rules',
      database.saysWhatIsPublic ? [] : [noRule(database)],
    ),
  ];
}

export async function strayConcerns({ stateDir, databases }: Settings): Promise<Concern[]> {
  const strays = await strayCatalogues(
    stateDir,
    databases.map(({ name }) => name),
  );
  const describe = (file: string): string =>
    `${file} is the catalogue of a database that the settings no longer have. It is not served, and may hold private fields. Delete it and the files whose names begin like it, or give the database its old Name back.`;
  return concerns('warning', 'storage', strays.map(describe));
}

function holdConcerns(database: DatabaseSettings, { state: { history, load } }: Snapshot): Concern[] {
  if (!history?.hold) return [];
  const facts = [database, history.hold, load.totals] as const;
  return [
    { level: 'problem', topic: 'records', message: describeHold(...facts), besideButton: describeHeld(...facts) },
  ];
}

function indexProblems({ state, urlSets }: Snapshot): string[] {
  const { totals } = state.load;
  if (urlSets.length > MAX_SITEMAP_ENTRIES)
    return [
      `The index answers 503, because it may list only ${grouped(MAX_SITEMAP_ENTRIES)} URL sets. Raise PageSize.`,
    ];
  if (urlSets.length > 0) return [];
  const cure =
    totals.inSource === 0
      ? 'Check what <Source> selects.'
      : totals.withheld > 0
        ? `Check the field and the value in <Publish>${state.layout.addressing ? ', and the field in the deep link' : ''}.`
        : 'Check the dataset in <Location>.';
  return [`${describeTotals(totals)} With no public record there is no sitemap, and the index answers 404. ${cure}`];
}

function noRule({ location, datasets }: DatabaseSettings): string {
  const reach = location?.dataset || datasets.length > 0 ? 'in the ranges' : 'that the source gives';
  return `There is no rule or selection at all, so every record ${reach} is published. Add a rule, such as <Publish><Require field="publish_to_web"/></Publish>, or say that this is right with <Publish all="true"/>.`;
}

// A trouble expires, because the request that failed may never come again to succeed.
const TROUBLE_LIFE_MS = 15 * 60_000;

/** The last way in which one kind of request failed, until one succeeds. */
export class Trouble {
  private last?: { message: string; subject: unknown; at: number };

  constructor(
    private readonly topic: Concern['topic'],
    private readonly onNews: () => void,
  ) {}

  /** With a `subject`, such as a record, only a success for that one clears it. The first subject stays the example. */
  note(message: string, subject?: unknown): void {
    const kept = subject !== undefined && this.concerns.length > 0 ? this.last : undefined;
    this.last = { message, subject, ...kept, at: performance.now() };
    this.onNews();
  }

  clear(subject?: unknown): void {
    if (!this.last || this.last.subject !== subject) return;
    this.last = undefined;
    this.onNews();
  }

  get concerns(): Concern[] {
    const { last, topic } = this;
    return last && performance.now() - last.at < TROUBLE_LIFE_MS
      ? [{ level: 'problem', topic, message: last.message }]
      : [];
  }
}
