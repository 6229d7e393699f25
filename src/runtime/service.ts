import { createEditions } from '../catalogue/editions.js';
import { Visits } from '../catalogue/visits.js';
import { rootUrlSetLink } from '../domain/links.js';
import { unwantedAgents } from '../engines/training-agents.js';
import { latestTime } from '../platform/clock.js';
import { fingerprint } from '../platform/fingerprint.js';
import type { Log } from '../platform/log.js';
import { waitAtMost } from '../platform/timers.js';
import { VERSION } from '../platform/version.js';
import { PageCache } from '../publish/pages/page-cache.js';
import { type Site, siteOf } from '../publish/pages/site.js';
import { keepRobots, type RobotsKeeper } from '../publish/robots/keeper.js';
import { createSitemapCache, type SitemapBytes } from '../publish/sitemaps/cache.js';
import type { Sitemap } from '../publish/sitemaps/sitemap.js';
import { describeIndex } from '../publish/sitemaps/sitemap-index.js';
import type { Renderer } from '../publish/xslt/renderer.js';
import { rootIndexed, type Settings } from '../settings/settings.js';
import type { Background } from './background.js';
import { Collection } from './collection.js';
import { type DatabaseEditions, settleEditions } from './database-editions.js';
import type { GoogleWatch } from './google-watch.js';
import { type Concern, concernLogger, concerns, strayConcerns } from './health.js';
import { type Notifier, startNotifying } from './notifier.js';
import { checkFiles } from './preflight.js';
import { PublicFiles } from './public-files.js';
import { openRequestLog, type RequestLog } from './request-log.js';

export interface Service {
  settings: Settings;
  site: Site;
  databases: Collection[];
  /** Those that /sitemap.xml lists. */
  rootDatabases: Collection[];
  rootIndex(): Sitemap;
  sitemapBytes: SitemapBytes;
  renderer: Renderer;
  publicFiles: PublicFiles;
  robots: RobotsKeeper;
  /** Absent unless IndexNow is set up. */
  notifier?: Notifier;
  /** Absent unless Search Console is set up. */
  google?: GoogleWatch;
  requestLog: RequestLog;
  visits: Visits;
  /** The concerns that belong to no single database. */
  concerns(): Concern[];
  /** Stops all that writes in the background. Requests are still answered. */
  stopJobs(): Promise<void>;
  /** Leaves open what its successor has taken over. */
  close(successor?: Service): Promise<void>;
}

// A small collection loads within this time, and then never has to answer 503.
const FIRST_LOAD_PATIENCE_MS = 3000;
const SAVE_VISITS_MS = 10_000;
const REVIEW_HEALTH_MS = 2000;

/** Starts everything but the listeners. If the settings are wrong it throws, and has left `previous` running. */
export async function startService(
  settings: Settings,
  log: Log,
  background: Background,
  previous?: Service,
): Promise<Service> {
  const { poll } = background;
  const editions = createEditions(settings.stateDir, latestTime);
  const stylesheets = await checkFiles(settings, editions, log);
  // Two refreshes under different settings would undo each other's work.
  await previous?.stopJobs();
  const site = siteOf(settings);
  const renderer = inheritedRenderer(settings, previous) ?? background.createRenderer(settings);
  const cache = new PageCache();
  const settled = await Promise.all(settings.databases.map((database) => settleEditions(database, settings, editions)));
  const databases = settings.databases.map((database, at) => {
    const stylesheet = stylesheets[at];
    return new Collection(database, {
      service: settings,
      site,
      editions: settled[at] as DatabaseEditions,
      log,
      background,
      pages: stylesheet && { stylesheet, renderer, cache },
    });
  });

  const withPages = settings.databases.find((_, at) => stylesheets[at]);
  // A failure here is met again, and reported, by the first real page.
  if (withPages) background.warmUp(renderer, site, withPages).catch(() => {});

  const firstLoads = databases.filter(({ isReady }) => !isReady).map(({ refreshing }) => refreshing.nextEnd());
  const robots = await keepRobots(settings, poll, unwantedAgents(settings));
  const notifier = await startNotifying(settings, databases, log, poll);
  // Loaded only here, because it brings an HTTP client with it.
  const google =
    settings.searchConsole &&
    new (await import('./google-watch.js')).GoogleWatch(settings, settings.searchConsole, databases, background);
  // After an edit there is no waiting: the previous service would go on answering meanwhile, under the old rules.
  if (!previous) await waitAtMost(FIRST_LOAD_PATIENCE_MS, Promise.all(firstLoads));

  const rootDatabases = databases.filter((database) => rootIndexed(settings).includes(database.settings));
  const rootParts = rootDatabases.map((database) => ({
    database,
    link: rootUrlSetLink(settings.publicUrl, database.settings.name),
  }));
  const rootEdition = await editions.settle('sitemap.xml', {
    version: VERSION,
    links: fingerprint(rootParts.map(({ link }) => link)),
  });

  const requestLog = openRequestLog(settings.log, log);
  const visits = new Visits(settings.stateDir);
  const saving = poll(SAVE_VISITS_MS, () => visits.save());

  let strays: Concern[] = [];
  const ownConcerns = (): Concern[] => [
    ...concerns('warning', 'robots', robots.warnings()),
    ...strays,
    ...(google?.concerns ?? []),
  ];
  const logConcerns = concernLogger(log);
  // Some concerns arise with no event, such as a refresh that hangs.
  async function reviewHealth(): Promise<void> {
    for (const database of databases) database.logConcerns();
    strays = await strayConcerns(settings);
    logConcerns(ownConcerns());
  }
  await reviewHealth();
  const reviewing = poll(REVIEW_HEALTH_MS, reviewHealth);

  let stopping: Promise<unknown> | undefined;
  async function stopJobs(): Promise<void> {
    reviewing.stop();
    stopping ??= Promise.all([
      robots.stop(),
      notifier?.stop(),
      google?.stop(),
      ...databases.map(({ refreshing }) => refreshing.stop()),
    ]);
    await stopping;
    visits.save();
  }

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
    renderer,
    publicFiles: new PublicFiles(settings),
    robots,
    notifier,
    google,
    requestLog,
    visits,
    concerns: ownConcerns,
    stopJobs,
    async close(successor) {
      await stopJobs();
      await saving.stop();
      visits.close();
      google?.close();
      if (renderer !== successor?.renderer) await renderer.close();
      await Promise.all([requestLog.close(), ...databases.map((database) => database.close())]);
    },
  };
}

/** The renderer is kept over most edits: its threads are large, and slow for their first few thousand pages. */
function inheritedRenderer(settings: Settings, previous: Service | undefined): Renderer | undefined {
  const inputsOf = ({ pathMaps, pageTimeoutSeconds }: Settings): string => fingerprint(pathMaps, pageTimeoutSeconds);
  return previous && inputsOf(previous.settings) === inputsOf(settings) ? previous.renderer : undefined;
}
