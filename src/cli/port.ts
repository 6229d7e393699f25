import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { hasCode, messageOf, SitemapperError } from '../platform/errors.js';

/** Tries the port before anything is loaded or written, and turns 0 into a number that the settings can use. */
export async function findPort(host: string, port: number): Promise<number> {
  const probe = createServer((socket) => socket.destroy()).listen(port, host);
  try {
    await once(probe, 'listening');
  } catch (error) {
    const reason = hasCode(error, 'EADDRINUSE') ? 'it is in use' : messageOf(error);
    throw new SitemapperError(
      'unreachable',
      `Cannot listen on port ${port} of ${host}: ${reason}. Choose another with --port or --host.`,
    );
  }
  const found = (probe.address() as AddressInfo).port;
  await once(probe.close(), 'close');
  return found;
}

export function localUrl(host: string, port: number): string {
  const name = host === '0.0.0.0' || host === '::' ? 'localhost' : host;
  return `http://${name.includes(':') ? `[${name}]` : name}:${port}`;
}
