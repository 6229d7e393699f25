import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import pLimit, { type LimitFunction } from 'p-limit';
import { SharedCache } from '../../platform/caches.js';
import { overloaded } from '../../platform/errors.js';
import type { Sitemap } from './sitemap.js';

export type SitemapBytes = (sitemap: Sitemap, isGzipped: boolean) => Buffer | Promise<Buffer | undefined>;

const CACHE_BYTES = 32 * 1024 * 1024;
// Each build holds a whole URL set in memory.
const LISTED = { atOnce: 2, waiting: 200 };
// Anyone can make up a <start>. Those get a narrow lane and a small cache of their own, so they crowd out nothing.
const UNLISTED = { atOnce: 1, waiting: 8 };
const UNLISTED_CACHE_BYTES = 1024 * 1024;
const compress = promisify(gzip);

/** Gives a sitemap's bytes. Requests that come together share one build, and the latest results are kept. */
export function createSitemapCache(): SitemapBytes {
  const listed = createLane(LISTED, CACHE_BYTES);
  const unlisted = createLane(UNLISTED, UNLISTED_CACHE_BYTES);
  return (sitemap, isGzipped) => (sitemap.isUnlisted ? unlisted : listed)(sitemap, isGzipped);
}

function createLane({ atOnce, waiting }: typeof LISTED, maxBytes: number): SitemapBytes {
  const cache = new SharedCache<Buffer>({ maxBytes, bytesOf: (bytes) => bytes.buffer.byteLength });
  const limit: LimitFunction = pLimit(atOnce);
  return (sitemap, isGzipped) =>
    cache.get(`${sitemap.etag} ${isGzipped}`, () =>
      limit.pendingCount < waiting ? limit(build, sitemap, isGzipped) : Promise.reject(overloaded()),
    );
}

async function build(sitemap: Sitemap, isGzipped: boolean): Promise<Buffer | undefined> {
  const plain = await sitemap.write();
  // URL sets are so regular that the quickest level compresses them nearly as well as the best.
  return plain && isGzipped ? compress(plain, { level: 1, chunkSize: 256 * 1024 }) : plain;
}
