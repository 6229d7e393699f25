import type { FastifyRequest } from 'fastify';
import { SitemapperError } from '../model/errors.js';
import type { Settings } from '../settings/settings.js';

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|x-original-url|x-arr-log-id)$/;

/** We never guess our address from a request, and the world must not be given links to localhost. */
export function requireOwnAddress({ hasPublicUrl }: Settings, { headers }: FastifyRequest): void {
  if (hasPublicUrl) return;
  if (LOOPBACK_HOST.test(headers.host ?? '') && !Object.keys(headers).some((name) => PROXY_HEADER.test(name))) return;
  throw new SitemapperError(
    'unavailable',
    'This service does not know its public address yet. Set PublicUrl in mapper.xml, or pass --public-url.',
  );
}
