import { negotiate } from '@fastify/accept-negotiator';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { rememberLast } from '../platform/caches.js';
import { SitemapperError } from '../platform/errors.js';
import type { Sitemap } from '../publish/sitemaps/sitemap.js';
import type { Service } from '../runtime/service.js';
import { isNotModified, sendNotModified, setValidators } from './conditional.js';
import type { Outbox } from './outbox.js';
import { requireOwnAddress } from './own-address.js';
import type { SitemapRoute } from './router.js';

const ATTEMPTS = 3;
const takesGzip = rememberLast((accepted: string) => negotiate(accepted.toLowerCase(), ['gzip']) === 'gzip');

/** Answers with an index or URL set, and returns the one that the client now has. */
export async function sendSitemap(
  { service, outbox }: { service: Service; outbox: Outbox },
  { describe, isGzipFile }: SitemapRoute,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Sitemap> {
  requireOwnAddress(service.settings, request);
  if (!describe)
    throw new SitemapperError('not-found', 'There is no such sitemap. The ones that exist are named in robots.txt.');
  // A .gz file is gzip as its content, and gets no second layer for the journey.
  const isEncoded = !isGzipFile && takesGzip(request.headers['accept-encoding'] ?? '');
  if (!isGzipFile) reply.header('vary', 'Accept-Encoding');

  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const readAt = Date.now();
    const sitemap = describe();
    if (isNotModified(request, sitemap)) {
      sendNotModified(reply, sitemap);
      return sitemap;
    }
    const bytes = await service.sitemapBytes(sitemap, isEncoded || isGzipFile === true);
    if (!bytes) continue;
    outbox.admit(reply.raw, bytes);
    if (isEncoded) reply.header('content-encoding', 'gzip');
    setValidators(reply, sitemap, readAt)
      .type(isGzipFile ? 'application/gzip' : 'application/xml; charset=utf-8')
      .send(bytes);
    return sitemap;
  }
  throw new SitemapperError('unavailable', 'This sitemap is changing just now. Please try again later.');
}
