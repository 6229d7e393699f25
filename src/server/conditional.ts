import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Validators } from '../catalogue/editions.js';
import { rememberLast } from '../platform/caches.js';
import { latestTime } from '../platform/clock.js';
import type { FileFacts } from '../platform/files/disk.js';
import { fingerprint } from '../platform/fingerprint.js';

/** No cache may answer without asking: records get withdrawn. */
export const ALWAYS_ASK = 'no-cache';
const CLOCKS_DIFFER_MS = 60_000;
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
  // The second name is from the manual of an enterprise search engine.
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
  // Waking a proxy for each answer costs as much as making it, so those of one turn go out together.
  setImmediate(() => response.end());
  return reply;
}

/** Date.parse takes nearly anything, and reads the old form without a zone as local time. */
function parseHttpDate(text: string): number {
  if (!/^[a-z]{3}.* \d\d:\d\d:\d\d /i.test(text)) return Number.NaN;
  return Date.parse(/\d \d{4}$/.test(text) ? `${text} GMT` : text);
}
