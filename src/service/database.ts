import type { Editions } from '../catalogue/editions.js';
import { Fetches } from '../catalogue/fetches.js';
import { CatalogueReader } from '../catalogue/reader.js';
import { catalogueFile } from '../catalogue/schema.js';
import type { CatalogueState } from '../catalogue/state.js';
import { SitemapperError } from '../model/errors.js';
import { fingerprint } from '../model/fingerprint.js';
import { type Spelling, urlSetLink } from '../model/links.js';
import { type Log, onlyNews } from '../model/log.js';
import type { Range } from '../model/ranges.js';
import type { Validators } from '../model/validators.js';
import { VERSION } from '../model/version.js';
import { type BrowseList, describeBrowseList } from '../pages/browse-list.js';
import { LiveRecords } from '../pages/live-records.js';
import { answerRecord, type PageContext, type WantedPage } from '../pages/record-page.js';
import type { Site } from '../pages/site.js';
import { reportOn } from '../refresh/report.js';
import { createFitTest } from '../refresh/selection.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { isFetchedLive } from '../settings/source-settings.js';
import type { Listable, Sitemap } from '../sitemaps/sitemap.js';
import { describeIndex } from '../sitemaps/sitemap-index.js';
import { describeUrlSet } from '../sitemaps/url-set.js';
import { createSource } from '../sources/create-source.js';
import type { QuerySource } from '../sources/source.js';
import { Images } from './images.js';
import { Refreshing } from './refreshing.js';

export interface DatabaseContext {
  service: Settings;
  site: Site;
  editions: Editions;
  pages: PageContext['pages'];
  log: Log;
}

/** One database as the routes see it: its catalogue, and the sitemaps and pages that are made from that. */
export class Database {
  readonly refreshing: Refreshing;
  /** Absent unless we serve them from a folder. */
  readonly images?: Images;
  private readonly edition: Validators;
  /** Apart from the sitemaps', so that a new logo does not send crawlers through those again. */
  private readonly pagesEdition: Validators;
  private readonly fits: (state: CatalogueState) => boolean;
  private readonly live?: LiveRecords;
  private catalogue?: CatalogueReader;

  constructor(
    readonly settings: DatabaseSettings,
    private readonly context: DatabaseContext,
  ) {
    const { name, versions, styleSheet, titles, fields, catalogueLinks, images, browse } = settings;
    const { publicUrl, pathMaps, stateDir } = context.service;
    const editionOf = (subject: string, ...inputs: unknown[]): Validators =>
      context.editions.settle(`${subject} ${name.toLowerCase()}`, {
        version: VERSION,
        settings: fingerprint(publicUrl, name, versions, ...inputs),
      });
    const styleSheetName = styleSheet && ('path' in styleSheet ? styleSheet.path : styleSheet.builtin);
    this.edition = editionOf('database');
    this.pagesEdition = editionOf(
      'pages',
      context.site,
      pathMaps,
      styleSheetName,
      titles,
      fields,
      catalogueLinks,
      images,
      browse,
    );
    const warner = (): ((lines: string[]) => void) => onlyNews((line) => context.log.warn(`${name}: ${line}`));
    if (images?.folder) this.images = new Images(images.folder, () => this.open().catalogue, warner());
    this.fits = createFitTest(settings);
    this.refreshing = new Refreshing({ database: settings, service: { stateDir, pathMaps } }, context.log, () => {
      if (this.catalogue?.isOrphaned) this.closeCatalogue();
    });
    if (!isFetchedLive(settings.source)) return;
    this.live = new LiveRecords({
      openSource: () => createSource(settings, pathMaps) as Promise<QuerySource>,
      publish: settings.publish,
      fetches: new Fetches(catalogueFile(stateDir, name)),
      onOutcome: warner(),
      now: Date.now,
    });
  }

  get isReady(): boolean {
    const state = this.tryOpen()?.snapshot.state;
    return state !== undefined && (state.load.hasXml || !state.presentation.keepsXml);
  }

  /** Throws unless there is a catalogue that was built under today's settings. */
  open(): Listable {
    const listable = this.tryOpen();
    if (!listable)
      throw new SitemapperError(
        'unavailable',
        `The database ${this.settings.name} is not loaded yet. Please try again later.`,
      );
    return listable;
  }

  /** The same, or undefined. */
  tryOpen(): Listable | undefined {
    const { settings, edition } = this;
    try {
      this.catalogue ??= CatalogueReader.tryOpen(catalogueFile(this.context.service.stateDir, settings.name));
      const { catalogue } = this;
      const snapshot = catalogue?.snapshot();
      return catalogue && snapshot && this.fits(snapshot.state)
        ? { settings, catalogue, snapshot, edition }
        : undefined;
    } catch {
      // Refresh meets the same fault, and reports it with the cure.
      this.closeCatalogue();
      return undefined;
    }
  }

  index(spelling: Spelling): Sitemap {
    const link = urlSetLink(this.context.service.publicUrl, this.settings.name, spelling);
    return describeIndex([{ snapshot: this.open().snapshot, link }], this.edition);
  }

  urlSet(start: number): Sitemap {
    return describeUrlSet(this.open(), start);
  }

  recordPage(wanted: WantedPage, hasAlready: (validators: Validators) => boolean): ReturnType<typeof answerRecord> {
    const { settings, pagesEdition: edition, live } = this;
    const { site, pages } = this.context;
    const openCatalogue = (): CatalogueReader => this.open().catalogue;
    return answerRecord({ settings, site, edition, live, pages, openCatalogue }, wanted, hasAlready);
  }

  browseList(block: Range | undefined): BrowseList | undefined {
    return describeBrowseList({ ...this.open(), edition: this.pagesEdition }, this.context.site, block);
  }

  /** What is held is read from the catalogue, since another process may have refreshed it last. */
  get problems(): string[] {
    const report = this.refreshing.last?.report;
    const state = this.tryOpen()?.snapshot.state;
    const held = state ? reportOn({ database: this.settings, presentation: state.presentation }, state).problems : [];
    return [...(report?.hasFailed ? report.problems : []), ...held];
  }

  get publicCount(): number | undefined {
    return this.tryOpen()?.snapshot.state.load.totals.public;
  }

  async close(): Promise<void> {
    await this.live?.close();
    this.closeCatalogue();
  }

  private closeCatalogue(): void {
    this.catalogue?.close();
    this.catalogue = undefined;
  }
}
