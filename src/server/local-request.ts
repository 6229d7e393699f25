import type { IncomingHttpHeaders } from 'node:http';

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
