import { browseUrl, indexUrl, linkTo } from '../domain/links.js';
import { Host } from '../runtime/host.js';
import type { Service } from '../runtime/service.js';
import { buildApp } from '../server/app.js';
import { type ConsoleOptions, requireConsolePassword, startConsole } from './console.js';
import { loadOptionsOf, type SettingsFlags } from './options.js';
import { findPort, localUrl } from './port.js';
import { createProcessLog } from './process-log.js';

export interface ServeOptions extends SettingsFlags, ConsoleOptions {
  host: string;
  port: number;
}

// Windows has no SIGTERM: its service wrappers send Ctrl+C or Ctrl+Break.
const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGBREAK'];

/** The handlers stay: npm and a terminal both pass on one Ctrl+C, and the second must not cut the stop short. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
}

/** Runs the service until it is told to stop. */
export async function serve(options: ServeOptions, stop?: Promise<unknown>): Promise<void> {
  const { host: address } = options;
  requireConsolePassword(options);
  const log = createProcessLog();
  const port = await findPort(address, options.port);
  const host = await Host.start(loadOptionsOf(options, port), log);
  // Until here a signal ends the process, since a start can hang on a share.
  const stopped = stop ?? stopSignal();
  let admin: Awaited<ReturnType<typeof startConsole>>;
  const app = await buildApp(host, log, (...answer) => admin?.onAnswer(...answer));
  try {
    // The public port comes first, in case the console was given the same one.
    await app.listen({ host: address, port });
    admin = await startConsole(host, options, log);
    console.log(describe(host.service, localUrl(address, port), admin?.url));
    await stopped;
    log.info('Stopping, once the open requests are answered.');
  } finally {
    await Promise.all([app.close(), admin?.close()]);
    await host.close();
  }
}

function describe({ settings, databases }: Service, listeningAt: string, consoleUrl: string | undefined): string {
  const { publicUrl } = settings;
  const rows: [string, string][] = [['Front page', `${publicUrl}/`]];
  if (consoleUrl) rows.unshift(['Console', consoleUrl]);
  for (const database of databases) {
    const { name, deepLink, browse } = database.settings;
    rows.push([`Sitemap of ${name}`, indexUrl(publicUrl, name)]);
    if (browse) rows.push([`Lists of ${name}`, browseUrl(publicUrl, name)]);
    const priref = database.isReady ? database.open().catalogue.listed.firstFrom(1) : undefined;
    if (priref !== undefined) rows.push([`A record of ${name}`, linkTo(deepLink, priref)]);
  }
  rows.push(['robots.txt', `${publicUrl}/robots.txt`]);
  if (settings.hasPublicUrl) rows.push(['robots.txt on disk', settings.robotsFile]);
  rows.push(['Request log', settings.log.file]);
  const width = Math.max(...rows.map(([label]) => label.length));
  return `Sitemapper is listening at ${listeningAt}\n\n${rows.map(([label, value]) => `  ${label.padEnd(width)}  ${value}\n`).join('')}`;
}
