import { buildApp } from '../http/app.js';
import { browseUrl, indexUrl, linkTo } from '../model/links.js';
import { type Service, startService } from '../service/service.js';
import { loadSettings } from '../settings/load.js';
import { findPort, localUrl } from './port.js';
import { createProcessLog } from './process-log.js';

export interface ServeOptions {
  config: string;
  host: string;
  port: number;
  publicUrl?: string;
  stateDir?: string;
}

// Windows has no SIGTERM: its service wrappers send Ctrl+C or Ctrl+Break.
const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGBREAK'];

/** Runs the service until it is told to stop. */
export async function serve({ config, host, port: wantedPort, publicUrl, stateDir }: ServeOptions): Promise<void> {
  const log = createProcessLog();
  const port = wantedPort || (await findPort(host, 0));
  const { settings, warnings } = await loadSettings({
    file: config,
    environment: process.env,
    port,
    publicUrl: publicUrl || undefined,
    stateDir,
  });
  for (const warning of warnings) log.warn(warning);
  if (!settings.hasPublicUrl) {
    log.warn('PublicUrl is not set, so sitemaps are served to this machine only and no robots.txt is written.');
  }
  await findPort(host, port);

  const service = await startService(settings, log);
  const app = await buildApp(service, log);
  try {
    // The handlers stay: npm and a terminal both pass on one Ctrl+C, and the second must not cut the stop short.
    const stopped = new Promise((resolve) => {
      for (const signal of STOP_SIGNALS) process.on(signal, resolve);
    });
    await app.listen({ host, port });
    console.log(describe(service, localUrl(host, port)));
    await stopped;
    log.info('Stopping, once the open requests are answered.');
  } finally {
    await app.close();
  }
}

function describe({ settings, databases }: Service, listeningAt: string): string {
  const { publicUrl } = settings;
  const rows: [string, string][] = [['Front page', `${publicUrl}/`]];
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
