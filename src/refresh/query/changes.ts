import type { AdlibRecord } from '../../adlib/record.js';
import type { QuerySource } from '../../sources/source.js';

// The times in the records are no guide to what is new: their zone is unknown, and some servers print a 12-hour
// clock. So the database's own counts are used to place an edge in time, with few records after it. Those few are
// listed on every look. The hour before the edge is only counted, and listed if an edit lands there, as one does when
// the clock is set back. A bulk edit is thus read once, and the edge then moves past it.

export interface Cursor {
  /** In the database's own wall-clock seconds. */
  edge: number;
  /** The records in the overlap before the edge, and those in its last second. */
  behind: number;
  justBehind: number;
  /** The records that are dated in the future, and so stay after every edge. */
  ahead: number;
  /** When to list the overlap once more, for a second edit of a record in it, which no count shows. */
  settleAt?: number;
}

const RECENT_RECORDS = 100;
const OVERLAP_SECONDS = 65 * 60;
const SETTLE_MS = 70 * 60_000;
/** Beyond this, listing everything by number is the surer way. */
const MAX_CHANGES = 50_000;
// Every wall clock is within this of UTC.
const ZONES_SECONDS = 14 * 3600;

/** A cursor that misses no change from now on. */
export async function startCursor(source: QuerySource, now: number): Promise<Cursor> {
  if (source.dates === 'seconds') return moveEdge(source, 0, now);
  return { edge: Math.floor(now / 1000) - ZONES_SECONDS, behind: 0, justBehind: 0, ahead: 0 };
}

/** The records that may have changed since the cursor; none at all if they could not be listed for sure. */
export async function findChanges(
  source: QuerySource,
  cursor: Cursor,
  { now, wasClockSetBack }: { now: number; wasClockSetBack: boolean },
): Promise<{ cursor: Cursor; records?: AdlibRecord[] }> {
  const { edge } = cursor;
  if (source.dates === 'days') {
    return { cursor: await startCursor(source, now), records: (await source.listSince(edge, MAX_CHANGES)).records };
  }

  const withOverlap = await source.countSince(before(edge, OVERLAP_SECONDS));
  const recent = await source.listSince(edge, RECENT_RECORDS + cursor.ahead);
  const behind = withOverlap - recent.count;
  const isSettling = now >= (cursor.settleAt ?? Infinity);
  let next: Cursor = { ...cursor, behind, settleAt: isSettling ? undefined : cursor.settleAt };
  let from = edge;
  if (behind > cursor.behind) {
    next.justBehind = (await source.countSince(before(edge, 1))) - recent.count;
    // A bulk edit that is still running adds to its last second only.
    from = before(edge, next.justBehind - cursor.justBehind >= behind - cursor.behind ? 1 : OVERLAP_SECONDS);
  }
  if (behind > 0 && (isSettling || wasClockSetBack)) from = before(edge, OVERLAP_SECONDS);
  if (from === edge && recent.records) return { cursor: next, records: recent.records };

  // The counts come before the listing, so that they include nothing that it has not seen.
  if (!recent.records) next = await moveEdge(source, edge, now);
  return { cursor: next, records: (await source.listSince(from, MAX_CHANGES)).records };
}

/** Finds the earliest edge that leaves room for more recent records. */
async function moveEdge(source: QuerySource, from: number, now: number): Promise<Cursor> {
  let edge = Math.max(from, Math.floor(now / 1000) + ZONES_SECONDS);
  const ahead = await source.countSince(edge);
  const fits = async (time: number): Promise<boolean> => (await source.countSince(time)) <= ahead + RECENT_RECORDS / 2;
  if (await fits(from)) edge = from;
  for (let tooEarly = from; edge - tooEarly > 1; ) {
    const middle = Math.floor((tooEarly + edge) / 2);
    if (await fits(middle)) edge = middle;
    else tooEarly = middle;
  }
  const withOverlap = await source.countSince(before(edge, OVERLAP_SECONDS));
  const withLastSecond = await source.countSince(before(edge, 1));
  const recent = await source.countSince(edge);
  // An hour that was over long ago, on any clock, can get no more edits.
  const settleAt = edge > now / 1000 - 2 * ZONES_SECONDS ? now + SETTLE_MS : undefined;
  return { edge, ahead, behind: withOverlap - recent, justBehind: withLastSecond - recent, settleAt };
}

function before(edge: number, seconds: number): number {
  return Math.max(0, edge - seconds);
}
