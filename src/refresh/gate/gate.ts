import type { GuardCounts } from '../../catalogue/exclusions.js';
import type { Cause, ExportAge, Guard, History, Hold, Release, RuleSet, Subject } from '../../catalogue/history.js';
import type { Gains } from '../../catalogue/merge.js';
import { HALF_A_DAY_MS } from '../../domain/dates.js';
import type { Rule } from '../../domain/rules.js';
import { MS_A_DAY } from '../../platform/clock.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { ANY_HOLD } from '../plan.js';
import { guardSameField, reversedRules, rulesNotIn } from './guards.js';

// A wrong export profile, a broken search or a slip in the rules all give valid answers. The gate knows them by what
// they would do to the catalogue. It is the one place that decides this, and it does no I/O.

/** What a proposal would do. */
export interface Facts {
  now: number;
  revision: number;
  coversEverything: boolean;
  isWhole: boolean;
  before: { public: number; held: number };
  /** How many records would be public. */
  public: number;
  gains: Gains;
  /** How many would be public because an ancestor would. */
  reopened: number;
  losses: LossFacts;
  guards: GuardFacts[];
  rules: RuleSet;
  /** The guards that an edit to the settings has removed, and that withheld something. */
  missedGuards: Guard[];
  age?: ExportAge;
}

/** The listed records that would be dropped, those that are held already among them. */
export interface LossFacts {
  count: number;
  werePublic: number;
  /** Those that an edit to the settings was meant to remove. */
  intended: number;
  /** Of the others: how many are not held yet, and a digest of the numbers of all. */
  newlyHeld: number;
  digest: number;
  /** How many have lost a field and had no new date since, and whether witnesses have just done so too. */
  undated: number;
  isWitnessed: boolean;
}

export interface GuardFacts extends GuardCounts {
  guard: Guard;
  /** Whether a record or picture with this field empty would become public; and whether the guard had withheld one. */
  hasGain: boolean;
  hasRelease: boolean;
  isWitnessed: boolean;
}

interface Decision {
  /** With the hold, if there is one. */
  history: History;
  accepted?: Hold;
}

export const REMEMBERED_DAYS = 7;
// Up to these numbers, a sweeping change is taken for a cataloguer's work.
const PLAUSIBLE_LOSS = 100;
const PLAUSIBLE_RELEASE = 10;
const REMEMBERED_FILES = 200;

/** `accepts` is the id of a hold that the administrator has agreed to, or `ANY_HOLD`. */
export function gate(history: History, facts: Facts, accepts?: string): Decision {
  const standing = history.hold?.causes ?? [];
  const opening = [...releases(standing, facts), ...slips(history, facts), ...stepBack(history, facts)];
  // Only a whole load can end a hold on records. One on pictures may end, since they are read again before showing.
  const lasting = facts.isWhole ? [] : standing.filter(({ of }) => of === 'records');
  const found = [...opening, ...loss(history, facts, holdsGains([...opening, ...lasting]))];
  const unconfirmed = causesNotIn(found, lasting).filter(({ kind }) => kind !== 'loss' || facts.losses.count > 0);
  const causes = [...found, ...unconfirmed];

  const proposed = causes.length > 0 ? holdFor(causes, history, facts) : undefined;
  const accepted = accepts === ANY_HOLD || accepts === proposed?.id ? proposed : undefined;
  const hold = accepted ? undefined : proposed;
  const isNews = (cause: Cause): boolean => cause.of === 'pictures' || isWitnessed(cause);
  const hasChanged = causesNotIn(standing, causes).some(isNews) || causesNotIn(hold?.causes ?? [], standing).length > 0;
  const needsReview = !facts.coversEverything && (history.needsReview || unconfirmed.length > 0 || hasChanged);
  return { accepted, history: { ...nextHistory(history, facts, hold, accepted !== undefined), hold, needsReview } };
}

export function isWitnessed(cause: Cause | undefined): boolean {
  return cause !== undefined && 'undated' in cause && cause.undated !== undefined;
}

export function holdsGains(causes: Cause[]): boolean {
  return causes.some(({ kind, of }) => kind !== 'loss' && of === 'records');
}

export function holdsLosses(causes: Cause[]): boolean {
  return causes.some(({ kind }) => kind === 'loss' || kind === 'step back');
}

/** Most of the public records would go, at once or over some days; or all of them. */
function loss({ hold, highs }: History, facts: Facts, areGainsHeld: boolean): Cause[] {
  const { losses, gains, now } = facts;
  const lost = losses.count - losses.intended;
  if (lost === 0) return [];
  const left = facts.public - (areGainsHeld ? gains.added + gains.released : 0);
  const stood = hold?.causes.find((cause) => cause.kind === 'loss');
  const listed = stood?.before ?? facts.before.public + facts.before.held;
  const highest = Math.max(listed, stood?.peak ?? 0, ...recentHighs(highs, now).map(({ count }) => count));
  const [before, peak] = [listed - losses.intended, highest - losses.intended];
  // The second test is for a source whose records have all been swapped for others.
  const isSweeping = isMost(peak - left, peak, PLAUSIBLE_LOSS) || isMost(lost, before, PLAUSIBLE_LOSS);
  const undated = stillUndated(stood, losses);
  return left === 0 || isSweeping || undated !== undefined
    ? [{ kind: 'loss', of: 'records', before, peak, left, undated }]
    : [];
}

/** Most of what a guard withheld would be let out, because its field has gone. */
function releases(causes: Cause[], { guards, reopened }: Facts): Cause[] {
  return guards.flatMap((facts): Cause[] => {
    const { guard, standing, lapsed, hasGain, hasRelease } = facts;
    const stood = releaseCauseOf(guard, causes);
    const total = standing + lapsed;
    // Once no record has the field, a new private record looks like a public one, so any gain is a risk.
    const isAtStake = stood !== undefined || hasRelease || reopened > 0 || (hasGain && standing === 0);
    // Opening one top-level record can open thousands under it. That is suspect unless its date changed too.
    const looksUnmeant = guard.of === 'records' && (facts.unedited > 0 || facts.timeless > 1);
    const descendants = stood?.descendants ?? ((looksUnmeant && reopened) || undefined);
    const isSweeping = isAtStake && isMost(lapsed, total, Math.max(0, PLAUSIBLE_RELEASE - (descendants ?? 0)));
    // A hold that has begun lasts while no record has the field, however few are left in it.
    const isStillGone = stood !== undefined && standing === 0 && lapsed > 0;
    const endsAt = standing < (stood?.endsAt ?? 0) ? stood?.endsAt : undefined;
    const undated = stillUndated(stood, facts);
    const isHeld = isSweeping || isStillGone || endsAt !== undefined || undated !== undefined;
    return isHeld ? [{ kind: 'release', of: guard.of, guard, lapsed, total, descendants, undated, endsAt }] : [];
  });
}

/** Witnesses are a sample, and the next may differ by chance. So their hold lasts until most of what was lost is back. */
function stillUndated(
  stood: { undated?: number } | undefined,
  now: { undated: number; isWitnessed: boolean },
): number | undefined {
  const lasts = stood?.undated !== undefined && now.undated > stood.undated / 2;
  return now.isWitnessed || lasts ? Math.max(now.undated, stood?.undated ?? 0) : undefined;
}

/** Also finds the cause of another rule on the same field, since editing a rule does not bring its field back. */
export function releaseCauseOf(guard: Guard, causes: Cause[]): Release | undefined {
  const all = causes.filter((cause) => cause.kind === 'release');
  return all.find((cause) => cause.guard.key === guard.key) ?? all.find((cause) => guardSameField(cause.guard, guard));
}

/** An edit lets something out, and leaves no `Publish`, brings an Exclude that matches nothing, or turns a rule round. */
function slips({ rules: old, hold }: History, { rules, gains, guards, missedGuards }: Facts): Cause[] {
  function unmatchedOf(of: Subject, known: Rule[]): Rule | undefined {
    const idle = guards.flatMap(({ guard, standing }) => (guard.of === of && standing === 0 ? (guard.rule ?? []) : []));
    return rulesNotIn(known, idle)[0];
  }
  const misses = (of: Subject): boolean => missedGuards.some((guard) => guard.of === of);
  const stood = hold?.causes.some(({ kind, of }) => kind === 'slip' && of === 'records') ?? false;
  const require = rulesNotIn(rules.publish.require, old.publish.require);
  const exclude = rulesNotIn(rules.publish.exclude, old.publish.exclude);
  // Records that the old search left out were never stored, so a wider search shows as added records.
  const widensSearch = old.search !== undefined && old.search !== rules.search && (stood || gains.added > 0);
  const dropsRule = misses('records') || (require.length > 0 && (stood || gains.released > 0));
  const lacksPublish = !rules.hasPublish && (dropsRule || (widensSearch && rules.search === undefined));

  const causes: Cause[] = [];
  const unmatched = dropsRule || widensSearch ? unmatchedOf('records', old.publish.exclude) : undefined;
  const [reversed] = dropsRule ? reversedRules(old.publish, rules.publish) : [];
  if (unmatched || reversed || lacksPublish)
    causes.push({ kind: 'slip', of: 'records', unmatched, reversed, dropped: { require, exclude } });
  const ofPictures = misses('pictures') ? unmatchedOf('pictures', old.pictureExcludes) : undefined;
  const dropped = { require: [], exclude: rulesNotIn(rules.pictureExcludes, old.pictureExcludes) };
  if (ofPictures) causes.push({ kind: 'slip', of: 'pictures', unmatched: ofPictures, dropped });
  return causes;
}

/** An export would change what is public, and is older than the last one. */
function stepBack({ lastExport: last }: History, { age, gains, losses, now }: Facts): Cause[] {
  const changes = gains.added + gains.released + gains.returned + gains.illustrated + losses.count - losses.intended;
  if (!age || last?.source !== age.source || changes === 0) return [];
  // A time that lies in the future was noted while a clock was wrong.
  const { newest = Infinity } = last;
  const newestBack = newest > now + MS_A_DAY ? 0 : newest - (age.newest ?? newest);
  const signs = {
    records: newestBack > HALF_A_DAY_MS || (newestBack > 0 && gains.backdated > 0),
    file: age.file !== undefined && last.outdated.includes(age.file),
    time: last.writtenAt <= now && last.writtenAt - age.writtenAt > HALF_A_DAY_MS,
  };
  const sign = (['records', 'file', 'time'] as const).find((each) => signs[each]);
  // An export with a later edit than any in the last one cannot be older, whatever its file says.
  return sign && newestBack >= 0 ? [{ kind: 'step back', of: 'records', sign, age, last }] : [];
}

function holdFor(causes: Cause[], { hold }: History, { losses, gains, guards, rules, age, revision }: Facts): Hold {
  const lapses = guards.filter(({ guard }) => releaseCauseOf(guard, causes)).map(({ lapsedDigest }) => lapsedDigest);
  const drops = holdsLosses(causes) ? losses.count - losses.intended : 0;
  // A live source gets new records all day. They are left out, or its hold could never be accepted in time.
  const gained = age && holdsGains(causes) ? gains.digest : 0;
  const id = fingerprint(causes.map(keyOf).sort(), rules, drops > 0 && losses.digest, lapses, gained).slice(0, 8);
  return { id, causes, rules: fingerprint(rules), drops, since: hold?.since ?? revision };
}

/** The history for the next proposal. The age of a held export is remembered too, unless it is held for its age. */
function nextHistory(history: History, facts: Facts, hold: Hold | undefined, isAccepted: boolean): History {
  const { now, before, losses, age } = facts;
  const has = (kind: Cause['kind']): boolean => hold?.causes.some((cause) => cause.kind === kind) ?? false;
  const day = Math.floor(now / MS_A_DAY);
  const earlier = recentHighs(history.highs, now);
  const count = Math.max(before.public, ...earlier.filter((high) => high.day === day).map((high) => high.count));
  const highs = losses.count > 0 ? [...earlier.filter((high) => high.day !== day), { day, count }] : earlier;
  // A misspelt Require leaves nothing public, so such rules do not replace the trusted ones.
  const isInDoubt = has('slip') || (has('loss') && facts.public === 0);
  return {
    highs:
      isAccepted && losses.count > 0 ? [] : highs.map((high) => ({ ...high, count: high.count - losses.intended })),
    rules: isInDoubt ? history.rules : facts.rules,
    lastExport:
      age && !has('step back') ? nextExportAge(history.lastExport, age, hold !== undefined) : history.lastExport,
  };
}

function nextExportAge(previous: ExportAge | undefined, age: ExportAge, isHeld: boolean): ExportAge {
  const last = previous?.source === age.source ? previous : undefined;
  const earlier = last ? [...last.outdated, last.file] : [];
  // A held export, or one without dates, must not lower the date that the next is compared with.
  const newest = isHeld && (last?.newest ?? 0) > (age.newest ?? 0) ? last?.newest : (age.newest ?? last?.newest);
  const files = [...new Set([...earlier, ...age.outdated])].filter((file) => file !== undefined);
  return { ...age, newest, outdated: files.filter((file) => file !== age.file).slice(-REMEMBERED_FILES) };
}

/** The highest public counts of the last days. One that is dated in the future, by a wrong clock, counts as today's. */
function recentHighs(highs: History['highs'], now: number): History['highs'] {
  const today = Math.floor(now / MS_A_DAY);
  return highs
    .filter(({ day }) => day >= today - REMEMBERED_DAYS)
    .map(({ day, count }) => ({ day: Math.min(day, today), count }));
}

function isMost(part: number, whole: number, plausible: number): boolean {
  return part > plausible && part > whole / 2;
}

function keyOf(cause: Cause): string {
  return `${cause.kind} ${cause.kind === 'release' ? cause.guard.key : cause.of}`;
}

function causesNotIn(others: Cause[], causes: Cause[]): Cause[] {
  return causes.filter((cause) => !others.some((other) => keyOf(other) === keyOf(cause)));
}
