import type { Validators } from '../catalogue/editions.js';
import { Fetches } from '../catalogue/fetches.js';
import { catalogueFile, isCatalogueError } from '../catalogue/files.js';
import type { Hold } from '../catalogue/history.js';
import type { CatalogueReader, ListedRecord, Snapshot } from '../catalogue/reader.js';
import type { CatalogueState, Change, Totals } from '../catalogue/state.js';
import { dayAt } from '../domain/calendar.js';
import type { Version } from '../domain/languages.js';
import { type Spelling, urlSetLink } from '../domain/links.js';
import { windowAt } from '../domain/windows.js';
import { latestTime } from '../platform/clock.js';
import { hasCode, messageOf } from '../platform/errors.js';
import type { Asker } from '../platform/fair-queue.js';
import type { Log } from '../platform/log.js';
import { answerList, type ListAnswer, type WantedList } from '../publish/lists/lists.js';
import { LiveRecords } from '../publish/pages/live-records.js';
import { answerRecord, type PageContext, type WantedPage } from '../publish/pages/record-page.js';
import type { Site } from '../publish/pages/site.js';
import type { OpenCatalogue, Sitemap } from '../publish/sitemaps/sitemap.js';
import { describeIndex } from '../publish/sitemaps/sitemap-index.js';
import { describeUrlSet } from '../publish/sitemaps/url-set.js';
import { type Explanation, explain } from '../refresh/explain.js';
import { createFitTest } from '../refresh/selection.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { isFetchedLive } from '../settings/source-settings.js';
import { createSource } from '../sources/descriptors.js';
import type { QuerySource } from '../sources/source.js';
import type { Background } from './background.js';
import { CatalogueWatch, notLoaded } from './catalogue-watch.js';
import type { DatabaseEditions } from './database-editions.js';
import { type Concern, concernLogger, concerns, databaseConcerns, needsAttention, Trouble } from './health.js';
import { Images } from './images.js';
import { Refreshing } from './refreshing.js';

interface CollectionContext {
  service: Settings;
  site: Site;
  editions: DatabaseEditions;
  pages: PageContext['pages'];
  log: Log;
  background: Background;
}

/** All that the console and the metrics show of a collection, as it was at one moment. */
export interface CollectionStatus {
  settings: DatabaseSettings;
  isReady: boolean;
  concerns: Concern[];
  /** How many of the concerns the administrator has to act on. */
  problems: number;
  refresh: {
    running?: { since: number; read: number };
    last?: { at: number; hasFailed?: boolean };
    succeededAt?: number;
  };
  /** Absent until there is a catalogue that was built under today's settings. */
  catalogue?: {
    totals: Totals;
    urlSets: Snapshot['urlSets'];
    changes: Change[];
    hold?: Hold;
    /** How many records wait to be sent to IndexNow. Absent while that cannot be read. */
    queued?: number;
  };
}

/** One database as the routes see it: its catalogue, and the sitemaps and pages that are made from that. */
export class Collection {
  readonly refreshing: Refreshing;
  /** Absent unless we serve the pictures ourselves. */
  readonly images?: Images;
  /** Writes to the log what is new among its concerns. */
  readonly logConcerns: () => void;
  private readonly troubles: Record<'fetching' | 'rendering' | 'images', Trouble>;
  private readonly watch: CatalogueWatch;
  private readonly fits: (state: CatalogueState) => boolean;
  private readonly live?: LiveRecords;
  /** What has been derived from the latest snapshot. */
  private seen?: { snapshot: Snapshot; open?: OpenCatalogue; sitemaps: Map<string | number, Sitemap> };

  constructor(
    readonly settings: DatabaseSettings,
    private readonly context: CollectionContext,
  ) {
    const { pathMaps, stateDir, databases } = context.service;
    const file = catalogueFile(stateDir, settings.name);
    const logNews = concernLogger(context.log, `${settings.name}: `);
    this.logConcerns = () => logNews(this.concerns);
    const trouble = (topic: Concern['topic']): Trouble => new Trouble(topic, this.logConcerns);
    this.troubles = { fetching: trouble('page'), rendering: trouble('page'), images: trouble('images') };
    this.fits = createFitTest(settings);
    const place = { at: databases.indexOf(settings), of: databases.length };
    this.refreshing = new Refreshing(
      { database: settings, service: { stateDir, pathMaps }, place },
      context,
      (report) => {
        // SQLite shares one handle among the threads, and one that was opened read-only would keep refresh from writing.
        if (report.isReadOnly) this.watch.closeReader();
        this.watch.look();
        this.images?.forgetWithdrawn();
        this.logConcerns();
      },
    );
    this.watch = new CatalogueWatch(file, (command) => this.refreshing.ask(command), context.background.poll);
    if (settings.images?.folder)
      this.images = new Images(
        settings.images.folder,
        settings.images,
        (priref) => this.record(priref),
        this.troubles.images,
      );
    if (!isFetchedLive(settings.source)) return;
    const { fetching } = this.troubles;
    this.live = new LiveRecords({
      openSource: () => createSource(settings, pathMaps) as Promise<QuerySource>,
      publish: settings.publish,
      refreshMs: settings.refreshSeconds * 1000,
      today: () => this.open().snapshot.state.calendar?.today ?? dayAt(Date.now(), settings.timeZone),
      areOpen: (parents) => !this.open().catalogue.obstacleAbove(parents),
      fetches: new Fetches(file),
      onOutcome: (failure) => (failure ? fetching.note(failure) : fetching.clear()),
      onDoubt: (priref) => this.refreshing.doubt(priref),
      now: latestTime,
    });
  }

  get isReady(): boolean {
    const state = this.tryOpen()?.snapshot.state;
    return state !== undefined && (state.load.hasXml || !state.layout.keepsXml);
  }

  /** Throws unless there is a catalogue that was built under today's settings. */
  open(): OpenCatalogue {
    const open = this.tryOpen();
    if (!open) throw notLoaded();
    return open;
  }

  index(spelling: Spelling): Sitemap {
    return this.sitemap(spelling, ({ snapshot, edition }) =>
      describeIndex(
        [{ snapshot, link: urlSetLink(this.context.service.publicUrl, this.settings.name, spelling) }],
        edition,
      ),
    );
  }

  urlSet(start: number): Sitemap {
    return this.sitemap(start, (open) => describeUrlSet(open, start));
  }

  async recordPage(
    wanted: WantedPage,
    hasAlready: (validators: Validators) => boolean,
    asker: Asker,
  ): ReturnType<typeof answerRecord> {
    const { settings, live } = this;
    const { site, pages } = this.context;
    const context = {
      settings,
      site,
      edition: this.context.editions.pages,
      live,
      pages,
      openCatalogue: () => this.open().catalogue,
    };
    try {
      const answer = await answerRecord(context, wanted, hasAlready, asker).catch(this.watch.fail);
      this.troubles.rendering.clear(wanted.priref);
      return answer;
    } catch (error) {
      const cause = messageOf(error).replace(`${settings.name}: `, '');
      if (!hasCode(error, 'unavailable')) this.troubles.rendering.note(`Pages answer 500: ${cause}`, wanted.priref);
      throw error;
    }
  }

  /** The listed record at the first of these keys that is or was an address. Throws if the catalogue is unusable. */
  recordAt(keys: string[]): ReturnType<CatalogueReader['recordAt']> {
    try {
      const { catalogue } = this.open();
      return [...new Set(keys)].map((key) => catalogue.recordAt(key)).find(Boolean);
    } catch (error) {
      return this.watch.fail(error);
    }
  }

  list(wanted: WantedList, version: Version): ListAnswer | undefined {
    try {
      return answerList({ ...this.open(), edition: this.context.editions.pages }, this.context.site, wanted, version);
    } catch (error) {
      return this.watch.fail(error);
    }
  }

  status(): CollectionStatus {
    const { settings, isReady, concerns } = this;
    const { running, last, succeededAt } = this.refreshing;
    const open = this.tryOpen();
    return {
      settings,
      isReady,
      concerns,
      problems: concerns.filter(needsAttention).length,
      refresh: {
        running: running && { since: running.since, read: running.read },
        last: last && { at: last.at, hasFailed: last.report.hasFailed },
        succeededAt,
      },
      catalogue: open && catalogueStatus(open),
    };
  }

  /** Why a record is in or out, its title and URL, and where the URL set that lists it starts. Undefined until there is a catalogue. */
  explain(priref: number): (Explanation & { title?: string; url?: string; urlSetStart?: number }) | undefined {
    const open = this.tryOpen();
    if (!open) return undefined;
    const explanation = explain(this.settings, open, priref);
    if (explanation.standing !== 'public' && explanation.standing !== 'held') return explanation;
    const { urlSets, state } = open.snapshot;
    const [url] = open.catalogue.urlsOf(this.settings, priref);
    const urlSetStart = windowAt(urlSets, state.load.listedRanges, priref)?.window.start;
    return { ...explanation, title: open.catalogue.titleOf(priref), url, urlSetStart };
  }

  get publicCount(): number | undefined {
    return this.tryOpen()?.snapshot.state.load.totals.public;
  }

  async close(): Promise<void> {
    await this.live?.close();
    this.watch.close();
  }

  private tryOpen(): OpenCatalogue | undefined {
    const opened = this.watch.read();
    if (opened && opened.snapshot !== this.seen?.snapshot) {
      const open = { ...opened, settings: this.settings, edition: this.context.editions.sitemaps };
      this.seen = {
        snapshot: opened.snapshot,
        open: this.fits(opened.snapshot.state) ? open : undefined,
        sitemaps: new Map(),
      };
    }
    return opened && this.seen?.open;
  }

  private get concerns(): Concern[] {
    const { refreshing, context, troubles } = this;
    const failure = context.pages?.stylesheet.failure;
    return [
      ...databaseConcerns(this.settings, this.tryOpen()?.snapshot, refreshing.last?.report),
      ...refreshing.concerns,
      ...concerns('problem', 'page', failure ? [failure] : []),
      ...Object.values(troubles).flatMap((trouble) => trouble.concerns),
    ];
  }

  private record(priref: number): ListedRecord | undefined {
    try {
      return this.open().catalogue.record(priref);
    } catch (error) {
      return this.watch.fail(error);
    }
  }

  private sitemap(key: string | number, describe: (open: OpenCatalogue) => Sitemap): Sitemap {
    const open = this.open();
    const known = this.seen?.sitemaps.get(key);
    if (known) return known;
    try {
      const described = describe(open);
      const sitemap = { ...described, write: () => described.write().catch(this.watch.fail) };
      if (!sitemap.isUnlisted) this.seen?.sitemaps.set(key, sitemap);
      return sitemap;
    } catch (error) {
      return this.watch.fail(error);
    }
  }
}

function catalogueStatus({ catalogue, snapshot }: OpenCatalogue): CollectionStatus['catalogue'] {
  const { load, changes = [], history } = snapshot.state;
  const status = { totals: load.totals, urlSets: snapshot.urlSets, changes, hold: history?.hold };
  try {
    return { ...status, queued: catalogue.countNotices() };
  } catch (error) {
    // The console is where the administrator learns of a damaged catalogue, so it must not fail with it.
    if (isCatalogueError(error)) return status;
    throw error;
  }
}
