import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import proxyAddr from '@fastify/proxy-addr';
import { SitemapperError } from '../platform/errors.js';
import type { Settings } from '../settings/settings.js';

const LOOPBACK_NAME = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i;
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|x-original-url|x-arr-log-id)$/;

export function isLoopback(hostName: string): boolean {
  return LOOPBACK_NAME.test(hostName);
}

/** Whether a request asks for this machine by its loopback name, and did not come through a proxy. */
export function isLocalRequest(headers: IncomingHttpHeaders): boolean {
  const hostName = (headers.host ?? '').replace(/:\d+$/, '');
  return isLoopback(hostName) && !Object.keys(headers).some((name) => PROXY_HEADER.test(name));
}

/** We never guess our address from a request, and the world must not be given links to localhost. */
export function requireOwnAddress({ hasPublicUrl }: Settings, headers: IncomingHttpHeaders): void {
  if (hasPublicUrl || isLocalRequest(headers)) return;
  throw new SitemapperError(
    'unavailable',
    'This service does not know its public address yet. Set PublicUrl in mapper.xml, or pass --public-url.',
  );
}

/**
 * Finds the nearest address that is not a trusted proxy's. Fastify's `trustProxy` cannot do this for us: it is fixed
 * at the start, and does not expect the port that IIS adds to each address.
 */
export function createClientFinder(proxies: Settings['trustedProxies']): (request: IncomingMessage) => string {
  const isTrusted = proxyAddr.compile(proxies.flatMap(({ address, prefix }) => rangesOf(address, prefix)));
  return (request) => {
    const hops = proxyAddr.all(request, (hop, at) => isIP(withoutPort(hop)) > 0 && isTrusted(withoutPort(hop), at));
    return hops.length === 1 ? String(hops[0]) : String(hops.map(withoutPort).findLast(isIP));
  };
}

/** proxy-addr refuses a prefix of 0, so "every address" is given as two halves. */
function rangesOf(address: string, prefix: number): string[] {
  if (prefix > 0) return [`${address}/${prefix}`];
  return isIP(address) === 4 ? ['0.0.0.0/1', '128.0.0.0/1'] : ['::/1', '8000::/1'];
}

/** A connection that has closed has no address. */
function withoutPort(hop = ''): string {
  return hop.replace(/^(?:\[(.*)\]|([\d.]+))(?::\d+)?$/, '$1$2');
}
