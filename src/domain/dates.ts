import { DateTime, IANAZone } from 'luxon';
import { MS_A_DAY, SECONDS_A_DAY } from '../platform/clock.js';

/**
 * A sitemap date as one integer, so that a URL set is read and written without strings. From zero up it counts
 * seconds since 1970 in UTC; below zero it is a date alone, -1 being 1 January 1970.
 */
export type Lastmod = number;

/** How far a 12-hour clock can make a later time look earlier. */
export const HALF_A_DAY_MS = MS_A_DAY / 2;
/** Every wall clock is within this of UTC. */
export const ZONES_SECONDS = 14 * 3600;
const TIMESTAMP = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(Z|[+-]\d\d:?\d\d)?)?$/;

interface SourceTime {
  /** Orders two copies of one record. */
  milliseconds: number;
  /** Absent for a time that is some hours ahead, by a slow clock or a wrong zone. That still shows which copy is newer. */
  lastmod?: Lastmod;
}

export function lastmodAt(milliseconds: number): Lastmod {
  return Math.floor(milliseconds / 1000);
}

export function dayOf(lastmod: Lastmod): number {
  return lastmod < 0 ? -1 - lastmod : Math.floor(lastmod / SECONDS_A_DAY);
}

export function formatLastmod(lastmod: Lastmod): string {
  if (lastmod < 0) return new Date(dayOf(lastmod) * MS_A_DAY).toISOString().slice(0, 10);
  return `${new Date(lastmod * 1000).toISOString().slice(0, 19)}Z`;
}

export function isTimeZone(name: string): boolean {
  return IANAZone.isValidZone(name);
}

/** Whether the zone is in the hour that its clocks go through twice, or just past it. */
export function wasClockSetBack(timeZone: string | undefined, now: number): boolean {
  const zone = timeZone === undefined ? undefined : IANAZone.create(timeZone);
  return zone !== undefined && zone.offset(now - 75 * 60_000) > zone.offset(now);
}

/** Reads a source's modification times. An impossible one, before 1970 or long after `now`, gives undefined. */
export function createTimeReader(timeZone: string | undefined, now: number): (text: string) => SourceTime | undefined {
  const toUtc = timeZone === undefined ? undefined : createZoneConverter(timeZone);
  return (text) => {
    const [, year, month, day, hour, minute = '0', second = '0', offset] = TIMESTAMP.exec(text.trim()) ?? [];
    if (!(Number(year) >= 1970) || Number(hour) > 23 || Number(minute) > 59 || Number(second) > 59) return undefined;
    const wall = Date.UTC(
      Number(year),
      Number(month) - 1,
      Number(day),
      Number(hour ?? 0),
      Number(minute),
      Number(second),
    );
    // Date.UTC rolls 30 February over into March.
    if (new Date(wall).getUTCMonth() !== Number(month) - 1) return undefined;

    const utc = offset !== undefined ? wall - offsetMs(offset) : hour !== undefined ? toUtc?.(wall) : undefined;
    if ((utc ?? wall) < 0 || (utc ?? wall) > now + ZONES_SECONDS * 1000) return undefined;
    if (utc !== undefined) return { milliseconds: utc, lastmod: utc <= now ? lastmodAt(utc) : undefined };
    return { milliseconds: wall, lastmod: -1 - Math.floor(wall / MS_A_DAY) };
  };
}

function offsetMs(offset: string): number {
  if (offset === 'Z') return 0;
  const minutes = Number(offset.slice(1, 3)) * 60 + Number(offset.slice(-2));
  return (offset.startsWith('-') ? -minutes : minutes) * 60_000;
}

/** Asking the zone is slow, so it is asked once for each day on which its clocks did not change. */
function createZoneConverter(name: string): (wall: number) => number {
  const zone = IANAZone.create(name);
  const steadyOffsets = new Map<number, number | null>();
  return (wall) => {
    const day = Math.floor(wall / MS_A_DAY);
    let minutes = steadyOffsets.get(day);
    if (minutes === undefined) {
      const before = zone.offset((day - 1) * MS_A_DAY);
      minutes = before === zone.offset((day + 2) * MS_A_DAY) ? before : null;
      steadyOffsets.set(day, minutes);
    }
    if (minutes !== null) return wall - minutes * 60_000;
    return DateTime.fromMillis(wall, { zone: 'utc' }).setZone(zone, { keepLocalTime: true }).toMillis();
  };
}
