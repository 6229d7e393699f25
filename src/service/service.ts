import { createEditions } from '../catalogue/editions.js';
import { waitAtMost } from '../model/deadline.js';
import { fingerprint } from '../model/fingerprint.js';
import { rootUrlSetLink } from '../model/links.js';
import type { Log } from '../model/log.js';
import { VERSION } from '../model/version.js';
import { createRenderer } from '../pages/renderer.js';
import { type Site, siteOf } from '../pages/site.js';
import { keepRobots } from '../robots/keeper.js';
import { rootIndexed, type Settings } from '../settings/settings.js';
import { createSitemapCache, type SitemapBytes } from '../sitemaps/cache.js';
import type { Sitemap } from '../sitemaps/sitemap.js';
import { describeIndex } from '../sitemaps/sitemap-index.js';
import { Database } from './database.js';
import { startNotifying } from './notifier.js';
import { checkFiles } from './start-up.js';

export interface Service {
  settings: Settings;
  site: Site;
  databases: Database[];
  /** Those that /sitemap.xml lists. */
  rootDatabases: Database[];
  rootIndex(): Sitemap;
  sitemapBytes: SitemapBytes;
  robots(): Buffer;
  close(): Promise<void>;
}

// A small collection loads within this time, and then never has to answer 503.
const FIRST_LOAD_PATIENCE_MS = 3000;

/** Starts everything but the listener. */
export async function startService(settings: Settings, log: Log): Promise<Service> {
  const editions = createEditions(settings.stateDir, Date.now);
  const stylesheets = await checkFiles(settings, editions, log);
  const site = siteOf(settings);
  const renderer = createRenderer(settings);
  const databases = settings.databases.map((database, at) => {
    const stylesheet = stylesheets[at];
    return new Database(database, {
      service: settings,
      site,
      editions,
      log,
      pages: stylesheet && { stylesheet, renderer },
    });
  });

  const firstLoads = databases.map((database) => {
    const { isReady } = database;
    const refreshed = database.startRefreshing();
    return isReady ? undefined : refreshed;
  });
  const robots = await keepRobots(settings, log);
  const stopNotifying = await startNotifying(settings, databases, log);
  await waitAtMost(FIRST_LOAD_PATIENCE_MS, Promise.all(firstLoads));

  const rootDatabases = databases.filter((database) => rootIndexed(settings).includes(database.settings));
  const rootParts = rootDatabases.map((database) => ({
    database,
    link: rootUrlSetLink(settings.publicUrl, database.settings.name),
  }));
  const rootEdition = editions.settle('sitemap.xml', {
    version: VERSION,
    links: fingerprint(rootParts.map(({ link }) => link)),
  });

  return {
    settings,
    site,
    databases,
    rootDatabases,
    // One database that is not ready makes it a 503: an index without it would drop its records from search.
    rootIndex: () =>
      describeIndex(
        rootParts.map(({ database, link }) => ({ snapshot: database.open().snapshot, link })),
        rootEdition,
      ),
    sitemapBytes: createSitemapCache(),
    robots: robots.content,
    async close() {
      await stopNotifying();
      await Promise.all([robots.stop(), renderer.close(), ...databases.map((database) => database.close())]);
    },
  };
}
