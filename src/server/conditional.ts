import type { ServerResponse } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import parseRange from 'range-parser';
import type { Validators } from '../catalogue/editions.js';
import { rememberLast } from '../platform/caches.js';
import { latestTime } from '../platform/clock.js';
import type { FileFacts } from '../platform/files/disk.js';
import { fingerprint } from '../platform/fingerprint.js';
import { statusError } from './failures.js';

/** No cache may answer without asking: records get withdrawn. */
export const ALWAYS_ASK = 'no-cache';
const CLOCKS_DIFFER_MS = 60_000;
const UNSATISFIABLE = -1;
// Weak, because the gzipped and the plain form share it.
const weakTagOf = (etag: string): string => `W/"${etag}"`;
const httpDateOf = rememberLast((seconds: number) => new Date(seconds * 1000).toUTCString());

/**
 * HTTP dates have whole seconds, and crawlers send the time of their own last visit. So a change counts from the end
 * of its second: one that came just after a visit in the same second is not lost.
 */
export function isNotModified({ headers }: FastifyRequest, { etag, changedAt }: Validators): boolean {
  const tags = headers['if-none-match'];
  // RFC 9110, 13.1.3: where both are sent, the tags decide.
  if (tags !== undefined) return tags.trim() === '*' || tags.includes(`"${etag}"`);
  // If-Not-Modified-Since is no standard header, but the manual of an enterprise search engine names it.
  const visitedAt = parseHttpDate(String(headers['if-modified-since'] ?? headers['if-not-modified-since']));
  // A visit in the future was dated by a wrong clock, and would hide every change until then.
  return changedAt <= visitedAt && visitedAt <= latestTime() + CLOCKS_DIFFER_MS;
}

export function fileValidators({ signature, changedAt }: FileFacts): Validators {
  return { etag: fingerprint(signature), changedAt };
}

/** `readAt` is when the validators were read: a change that came while the response was built must be later than it. */
export function setValidators(reply: FastifyReply, { etag, changedAt }: Validators, readAt: number): FastifyReply {
  const seconds = Math.min(Math.ceil(changedAt / 1000), Math.floor(readAt / 1000));
  return reply.headers({ etag: weakTagOf(etag), 'last-modified': httpDateOf(seconds), 'cache-control': ALWAYS_ASK });
}

/** Crawlers' commonest answer, so it goes past Fastify with only the headers that RFC 9110, 15.4.5 asks for. */
export function sendNotModified(reply: FastifyReply, { etag }: Validators): FastifyReply {
  const vary = reply.getHeader('vary');
  const headers = ['etag', weakTagOf(etag), 'cache-control', ALWAYS_ASK];
  if (vary !== undefined) headers.push('vary', String(vary));
  const response = reply.hijack().raw.writeHead(304, headers);
  reply.tally();
  // The 304s of one turn of the event loop are sent together: waking a proxy for each costs as much as making it.
  if (unsent.push(response) === 1) setImmediate(sendUnsent);
  return reply;
}

const unsent: ServerResponse[] = [];

function sendUnsent(): void {
  for (const response of unsent.splice(0)) response.end();
}

/** Throws 412 unless the file is the one that the client expects. This comes before `isNotModified`: RFC 9110, 13.2.2. */
export function requirePreconditions({ headers }: FastifyRequest, { changedAt }: Validators): void {
  const tags = headers['if-match'];
  // A weak tag never matches here (13.1.1), and what is no date is ignored (13.1.4).
  const fails =
    tags === undefined ? changedAt > parseHttpDate(headers['if-unmodified-since'] ?? '') : tags.trim() !== '*';
  if (fails) throw statusError(412, 'The file is not the one that was expected.');
}

/**
 * The bytes of a file that are asked for, or undefined for all of it. It throws 416 if the file has none of them.
 * RFC 9110, 14.2 lets us ignore a Range that is malformed, has several parts, or is for an empty file.
 */
export function wantedRange(
  reply: FastifyReply,
  { changedAt }: Validators,
  size: number,
): parseRange.Range | undefined {
  const { range = '', 'if-range': condition } = reply.request.headers;
  if (reply.request.method !== 'GET' || !/^bytes=/i.test(range) || size === 0) return undefined;
  // Only the exact date can match, since our tags are weak (13.1.5).
  if (condition !== undefined && parseHttpDate(String(condition)) !== Math.ceil(changedAt / 1000) * 1000)
    return undefined;
  // The last 500 bytes of a shorter file are all of it (14.1.2), but range-parser finds none.
  const withinFile = range.replace(/([=,]\s*-)(\d+)/g, (_, start, count) => start + Math.min(Number(count), size));
  const ranges = parseRange(size, withinFile, { combine: true });
  if (ranges !== UNSATISFIABLE) return Array.isArray(ranges) && ranges.length === 1 ? ranges[0] : undefined;
  reply.header('content-range', `bytes */${size}`);
  throw statusError(416, 'The file has none of these bytes.');
}

/** Date.parse takes nearly anything, and reads the old form without a zone as local time. */
function parseHttpDate(text: string): number {
  if (!/^[a-z]{3}.* \d\d:\d\d:\d\d /i.test(text)) return Number.NaN;
  return Date.parse(/\d \d{4}$/.test(text) ? `${text} GMT` : text);
}
