import type { AddressInfo } from 'node:net';
import { hasCode, messageOf, SitemapperError } from '../platform/errors.js';
import type { Log } from '../platform/log.js';
import type { Host } from '../runtime/host.js';
import type { OnAnswer } from '../server/app.js';
import { isLoopback } from '../server/clients.js';
import { localUrl } from './port.js';

export interface ConsoleOptions {
  adminPort: number | 'off';
  adminHost: string;
  adminPassword?: string;
}

const SHORTEST_PASSWORD = 12;

export function requireConsolePassword({ adminPort, adminHost, adminPassword }: ConsoleOptions): void {
  if (adminPort === 'off' || isLoopback(adminHost) || (adminPassword?.length ?? 0) >= SHORTEST_PASSWORD) return;
  throw new SitemapperError(
    'settings',
    `Others could reach the console on ${adminHost}. Set SITEMAPPER_ADMIN_PASSWORD to ${SHORTEST_PASSWORD} characters or more, or leave out --admin-host.`,
  );
}

/** Undefined if it is off or cannot listen: crawlers are served either way. */
export async function startConsole(
  host: Host,
  { adminPort, adminHost, adminPassword }: ConsoleOptions,
  log: Log,
): Promise<{ url: string; onAnswer: OnAnswer; close(): Promise<void> } | undefined> {
  if (adminPort === 'off') return undefined;
  const [{ buildConsole }, { createMetrics }] = await Promise.all([
    import('../server/console/app.js'),
    import('../server/console/metrics.js'),
  ]);
  const metrics = createMetrics(host);
  const app = buildConsole(host, metrics, adminPassword || undefined);
  try {
    await app.listen({ host: adminHost, port: adminPort });
  } catch (error) {
    const reason = hasCode(error, 'EADDRINUSE') ? 'it is in use' : messageOf(error);
    log.warn(
      `There is no console, because it cannot listen on port ${adminPort}: ${reason}. Choose another with --admin-port.`,
    );
    return undefined;
  }
  const { port } = app.server.address() as AddressInfo;
  return { url: `${localUrl(adminHost, port)}/`, onAnswer: metrics.onAnswer, close: () => app.close() };
}
