import type { AdlibRecord } from '../../../axiell/record.js';
import type { Cursor } from '../../../catalogue/checkpoints.js';
import { ZONES_SECONDS } from '../../../domain/dates.js';
import { SECONDS_A_DAY } from '../../../platform/clock.js';
import type { QuerySource } from '../../../sources/source.js';

// The times in the records are no guide to what is new: their zone is unknown, and some servers print a 12-hour
// clock. So the database's own counts are used to place an edge in time, with few records after it. Those few are
// listed on every look. The stretch before the edge is only counted, and listed if an edit lands there, as one does
// when the clock is set back. A bulk edit is thus read once, and the edge then moves past it.

export interface Changes {
  cursor: Cursor;
  records?: AdlibRecord[];
}

const LONG_LIST = 1000;
const PAUSE_A_RECORD_MS = 500;
const RECENT_RECORDS = 100;
const OVERLAP_SECONDS = 65 * 60;
const SETTLE_MS = 70 * 60_000;
/** Beyond this, listing everything by number is the surer way. */
const MAX_CHANGES = 50_000;

/** A cursor that misses no change from now on. */
export function startCursor(source: QuerySource, now: number): Promise<Cursor> {
  return source.dates === 'days' ? todaysCursor(source, now) : moveEdge(source, 0, now, RECENT_RECORDS / 2);
}

/** The records that may have changed since the cursor. `records` is undefined if some may have been missed. */
export async function findChanges(
  source: QuerySource,
  cursor: Cursor,
  { now, wasClockSetBack }: { now: number; wasClockSetBack: boolean },
): Promise<Changes> {
  if (source.dates === 'days') return findChangesByDay(source, cursor, now);
  const { edge, floor } = cursor;
  const withOverlap = await source.countSince(floor);
  const recent = await source.listSince(edge, RECENT_RECORDS + cursor.ahead);
  const behind = withOverlap - recent.count;
  const isSettling = now >= (cursor.settleAt ?? Infinity);
  let next: Cursor = {
    ...cursor,
    behind,
    settleAt: isSettling ? undefined : cursor.settleAt,
    metCorrupt: recent.metCorrupt,
  };
  let from = edge;
  if (behind > cursor.behind) {
    next.justBehind = (await source.countSince(before(edge, 1))) - recent.count;
    next.settleAt = now + SETTLE_MS;
    // A bulk edit that is still running adds to its last second only.
    from = next.justBehind - cursor.justBehind >= behind - cursor.behind ? before(edge, 1) : floor;
  }
  if (behind > 0 && (isSettling || wasClockSetBack)) from = floor;
  const isStuck = cursor.metCorrupt && recent.metCorrupt;
  if (from === edge && recent.records && !isStuck) return { cursor: next, records: recent.records };

  // The counts come before the listing, so that they include nothing that it has not seen.
  if (isStuck || !recent.records) next = await moveEdge(source, edge, now, isStuck ? 0 : RECENT_RECORDS / 2);
  return { cursor: next, records: (await source.listSince(from, MAX_CHANGES)).records };
}

/** Finds the earliest edge that has no more than `keep` records after it. */
async function moveEdge(source: QuerySource, from: number, now: number, keep: number): Promise<Cursor> {
  const seconds = Math.floor(now / 1000);
  let edge = Math.max(from, seconds + ZONES_SECONDS);
  const ahead = await source.countSince(edge);
  const fits = async (time: number): Promise<boolean> => (await source.countSince(time)) <= ahead + keep;
  if (await fits(from)) edge = from;
  for (let tooEarly = from; edge - tooEarly > 1; ) {
    const middle = Math.floor((tooEarly + edge) / 2);
    if (await fits(middle)) edge = middle;
    else tooEarly = middle;
  }
  // Records dated ahead can push the edge past the database's clock, so the floor lies before now in every zone.
  const floor = Math.min(before(edge, OVERLAP_SECONDS), seconds - ZONES_SECONDS);
  const withOverlap = await source.countSince(floor);
  const withLastSecond = await source.countSince(before(edge, 1));
  const recent = await source.countSince(edge);
  // An overlap that is past in every time zone can get no more edits, and need not be listed again.
  const settleAt = edge > seconds - ZONES_SECONDS ? now + SETTLE_MS : undefined;
  return { edge, floor, ahead, behind: withOverlap - recent, justBehind: withLastSecond - recent, settleAt };
}

/**
 * With dates in whole days, today's edits are listed each time. A long list waits for a new count, or for `settleAt`.
 */
async function findChangesByDay(source: QuerySource, cursor: Cursor, now: number): Promise<Changes> {
  if (now < (cursor.settleAt ?? 0) && (await source.countSince(cursor.edge)) === cursor.behind)
    return { cursor, records: [] };
  const next = await todaysCursor(source, now);
  return { cursor: next, records: (await source.listSince(cursor.edge, MAX_CHANGES)).records };
}

async function todaysCursor(source: QuerySource, now: number): Promise<Cursor> {
  const seconds = Math.floor(now / 1000) - ZONES_SECONDS;
  const edge = seconds - (seconds % SECONDS_A_DAY);
  const count = await source.countSince(edge);
  const settleAt = count > LONG_LIST ? now + Math.min(SETTLE_MS, count * PAUSE_A_RECORD_MS) : undefined;
  return { edge, floor: edge, behind: count, justBehind: 0, ahead: 0, settleAt };
}

function before(edge: number, seconds: number): number {
  return Math.max(0, edge - seconds);
}
