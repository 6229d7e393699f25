import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Sitemap } from './sitemap.js';

export type SitemapBytes = (sitemap: Sitemap, isGzipped: boolean) => Promise<Buffer | undefined>;

const CACHE_BYTES = 32 * 1024 * 1024;
const CACHE_ENTRIES = 2000;
// Each build holds a whole URL set in memory.
const BUILDS_AT_ONCE = 2;
const compress = promisify(gzip);

/** Gives a sitemap's bytes. Requests that come together share one build, and the latest results are kept. */
export function createSitemapCache(): SitemapBytes {
  const built = new LRUCache<string, Buffer>({
    max: CACHE_ENTRIES,
    maxSize: CACHE_BYTES,
    sizeCalculation: (bytes) => bytes.buffer.byteLength,
  });
  const building = new Map<string, Promise<Buffer | undefined>>();
  const limit = pLimit(BUILDS_AT_ONCE);

  async function build(key: string, sitemap: Sitemap, isGzipped: boolean): Promise<Buffer | undefined> {
    const plain = await sitemap.write();
    // URL sets are so regular that the quickest level compresses them nearly as well as the best.
    const bytes = plain && isGzipped ? await compress(plain, { level: 1, chunkSize: 256 * 1024 }) : plain;
    if (bytes) built.set(key, bytes);
    return bytes;
  }

  return async (sitemap, isGzipped) => {
    const key = `${sitemap.etag} ${isGzipped}`;
    const known = built.get(key) ?? building.get(key);
    if (known) return known;
    const pending = limit(build, key, sitemap, isGzipped).finally(() => building.delete(key));
    building.set(key, pending);
    return pending;
  };
}
