import pLimit from 'p-limit';
import type { AdlibRecord } from '../axiell/record.js';
import type { Entry, Kept } from '../catalogue/entry.js';
import type { ExportAge } from '../catalogue/history.js';
import type { Scope, Staging } from '../catalogue/staging.js';
import type { CatalogueWriter } from '../catalogue/writer.js';
import { fingerprint } from '../platform/fingerprint.js';
import { inputsOf } from '../settings/invalidation.js';
import type { Intake } from './intake.js';
import type { Plan } from './plan.js';
import type { Remarks } from './report.js';
import { cardsOf } from './selection.js';

/** A way to find out what changed in one kind of source. It proposes, and changes no record's standing itself. */
export interface Strategy {
  /** Each proposal has been through the gate and been committed by the time that the next is asked for. */
  proposals(context: RefreshContext): AsyncGenerator<Proposal, void>;
  /** For a source that shows its records a few at a time. */
  refetch?: Refetch;
}

/** Fetches one record again, given its last modification time. Undefined if the source does not give it. */
export type Refetch = (
  record: { priref: number; modified: number | null },
  wanted: 'rules' | 'summary',
) => Promise<AdlibRecord | undefined>;

/** What a strategy works with during one refresh. */
export interface RefreshContext {
  plan: Plan;
  catalogue: CatalogueWriter;
  intake: Intake;
  /** What it has to tell the administrator. */
  remarks: Remarks;
}

/** Judged records, and the numbers that they cover. A covered record that is not staged is gone. */
export interface Proposal {
  staging: Staging;
  /** See `versionOf`. */
  version: string;
  /** Every record was judged afresh. Nothing less can end a hold. */
  isWhole?: boolean;
  /** Pages found these records gone or withheld, and no count of the source has shown it. */
  isFromPages?: boolean;
  /** Of an export: how old it is, and how many records came twice. */
  age?: Omit<ExportAge, 'newest'>;
  repeated?: number;
}

export const FETCHES_AT_ONCE = 4;
// Beyond this, listing everything takes fewer requests.
const MOST_EXPIRED = 1000;
// A date that passes can open a parent, whose descendants then expire and need another round.
const ROUNDS = 3;
export const SWEEP_EVERY_MS = 20 * 3_600_000;
// A clock that is set back by less only delays the daily sweep by as much.
const CLOCK_SLACK_MS = 2 * 3_600_000;

/** A fingerprint of everything that makes the same source give the same catalogue. */
export function versionOf({ selection, ranges, database, layout }: Plan, sourceVersion: string): string {
  const links = layout.addressing ? [layout.addressing] : [];
  return fingerprint(sourceVersion, selection, ranges, ...inputsOf('reading', database), layout.keepsXml, ...links);
}

/** Whether the catalogue was loaded from that version, and nobody asks to load it again. */
export function isLoaded({ catalogue: { state }, plan }: RefreshContext, version: string): boolean {
  return state?.load.version === version && !state.isOutdated && !plan.options.full && !plan.accepts;
}

/** Whether a time that was noted earlier shows that the clock has since been set back. */
export function isInFuture(time: number, { now }: Plan): boolean {
  return time > now() + CLOCK_SLACK_MS;
}

/** A load is resumed only while nothing of this version is served: otherwise its old rows could undo a later change. */
export function resumeKeyOf({ catalogue, plan }: RefreshContext, version: string): string | undefined {
  if (catalogue.state?.load.version === version || plan.options.full || plan.accepts) return undefined;
  // Where rules go by the day, what was judged on another is of no use.
  return fingerprint(version, plan.calendar?.today, cardsOf(plan.database, plan.layout));
}

export function stage({ catalogue, plan, intake }: RefreshContext, scope: Scope, resumeKey?: string): Staging {
  intake.begin(scope);
  // Under other settings, no stored verdict may stand in for a record that was not judged.
  const ranges = catalogue.state?.load.selection === plan.selection ? plan.ranges : [];
  return catalogue.stage(scope, { ranges, today: plan.today }, resumeKey);
}

/** Proposes the entries that differ from the catalogue, and nothing if none does. */
export function* proposeDifferences(
  context: RefreshContext,
  version: string,
  entries: (Entry | Kept)[],
): Generator<Proposal, void> {
  const differing = entries.filter((entry) => !context.catalogue.stored.agreesWith(entry));
  if (differing.length === 0) return;
  const staging = stage(context, 'staged');
  staging.add(differing);
  yield { staging, version };
}

/** Fetches and proposes the records whose verdict has run out. False if that takes a load of everything. */
export async function* proposeExpired(
  context: RefreshContext,
  version: string,
  refetch: Refetch,
): AsyncGenerator<Proposal, boolean> {
  const { catalogue, plan, intake } = context;
  for (let round = 0; round < ROUNDS; round++) {
    const expired = catalogue.stored.expired(plan.today, MOST_EXPIRED + 1);
    if (expired.length === 0) break;
    if (expired.length > MOST_EXPIRED) return false;
    const entries = await pLimit(FETCHES_AT_ONCE).map(expired, async (witness) => {
      const record = await refetch(witness, 'rules');
      return record && intake.entriesOf([record])[0];
    });
    if (!entries.every((entry) => entry !== undefined)) return false;
    const staging = stage(context, 'staged');
    staging.add(entries);
    yield { staging, version };
  }
  return true;
}
