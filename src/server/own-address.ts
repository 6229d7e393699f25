import type { FastifyRequest } from 'fastify';
import { SitemapperError } from '../platform/errors.js';
import type { Settings } from '../settings/settings.js';
import { isLocalRequest } from './local-request.js';

/** We never guess our address from a request, and the world must not be given links to localhost. */
export function requireOwnAddress({ hasPublicUrl }: Settings, { headers }: FastifyRequest): void {
  if (hasPublicUrl || isLocalRequest(headers)) return;
  throw new SitemapperError(
    'unavailable',
    'This service does not know its public address yet. Set PublicUrl in mapper.xml, or pass --public-url.',
  );
}
