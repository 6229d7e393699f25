import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { ENTRY_OVERHEAD_BYTES } from '../../platform/caches.js';
import { overloaded } from '../../platform/errors.js';
import type { Sitemap } from './sitemap.js';

export type SitemapBytes = (sitemap: Sitemap, isGzipped: boolean) => Promise<Buffer | undefined>;

interface Lane {
  buildsAtOnce: number;
  buildsWaiting: number;
  cacheBytes: number;
}

// Each build holds a whole URL set in memory.
const LISTED: Lane = { buildsAtOnce: 2, buildsWaiting: 200, cacheBytes: 16 * 1024 * 1024 };
// Anyone can make up a <start>. Those get a narrow lane and a small cache of their own, so they crowd out nothing.
const UNLISTED: Lane = { buildsAtOnce: 1, buildsWaiting: 8, cacheBytes: 1024 * 1024 };
const compress = promisify(gzip);

/** Gives a sitemap's bytes. Requests that come together share one build, and the latest results are kept. */
export function createSitemapCache(): SitemapBytes {
  const listed = createLane(LISTED);
  const unlisted = createLane(UNLISTED);
  return (sitemap, isGzipped) => (sitemap.isUnlisted ? unlisted : listed)(sitemap, isGzipped);
}

function createLane({ buildsAtOnce, buildsWaiting, cacheBytes }: Lane): SitemapBytes {
  const limit = pLimit(buildsAtOnce);
  const cache = new LRUCache<string, Buffer, { sitemap: Sitemap; isGzipped: boolean }>({
    maxSize: cacheBytes,
    sizeCalculation: ({ buffer }) => buffer.byteLength + ENTRY_OVERHEAD_BYTES,
    // A build that is pushed out of the cache before it ends still answers those who wait for it.
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: { sitemap, isGzipped } }) =>
      limit.pendingCount < buildsWaiting ? limit(build, sitemap, isGzipped) : Promise.reject(overloaded()),
  });
  return (sitemap, isGzipped) => cache.fetch(`${sitemap.etag} ${isGzipped}`, { context: { sitemap, isGzipped } });
}

async function build(sitemap: Sitemap, isGzipped: boolean): Promise<Buffer | undefined> {
  const plain = await sitemap.write();
  // URL sets are so regular that the quickest level compresses them nearly as well as the best.
  return plain && isGzipped ? compress(plain, { level: 1, chunkSize: 256 * 1024 }) : plain;
}
