import { withWriter } from '../catalogue/open-writer.js';
import { catalogueFile } from '../catalogue/schema.js';
import type { CatalogueState, Presentation } from '../catalogue/state.js';
import type { CatalogueWriter } from '../catalogue/writer.js';
import { messageOf, SitemapperError } from '../model/errors.js';
import { fingerprint } from '../model/fingerprint.js';
import { covers } from '../model/ranges.js';
import { deepLinksOf } from '../model/url-entries.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { isFetchedLive } from '../settings/source-settings.js';
import { createSource } from '../sources/create-source.js';
import type { Source } from '../sources/source.js';
import { fromExport } from './from-export.js';
import { fromHarvest } from './from-harvest.js';
import { fromQuery } from './query/from-query.js';
import { currentRanges } from './ranges.js';
import { type Report, reportOn } from './report.js';
import { type RefreshOptions, Run } from './run.js';
import { presentationOf, selectionOf } from './selection.js';

/** Keeps one database's catalogue equal to its source. */
export class Refresher {
  private readonly file: string;
  private readonly selection: string;
  /** The one selection other than ours that we may replace: that of the catalogue which we found at the start. */
  private inherited?: { selection?: string };
  private reading?: { source: Source; read(run: Run): Promise<void> };

  constructor(
    private readonly database: DatabaseSettings,
    private readonly service: Pick<Settings, 'stateDir' | 'pathMaps'>,
    private readonly now: () => number = Date.now,
  ) {
    this.file = catalogueFile(service.stateDir, database.name);
    this.selection = selectionOf(database);
  }

  /** Undefined if another refresh of this database is running. A failure is a problem in the report. */
  async run(options: RefreshOptions = {}): Promise<Report | undefined> {
    const warnings: string[] = [];
    const onDamage = (reason: string, keptAs: string): void => {
      warnings.push(
        `The catalogue was damaged (${reason}), and is made again. The old one is ${keptAs}: check the disk, and then delete it.`,
      );
    };
    try {
      const report = await withWriter(this.file, this.now, (writer) => this.refresh(writer, options), onDamage);
      return report && { ...report, warnings: [...warnings, ...report.warnings] };
    } catch (error) {
      const problem =
        error instanceof SitemapperError
          ? error.message
          : `The catalogue ${this.file} could not be updated (${messageOf(error)}). Check that this account may write to it and to the files beside it, and that the disk has room.`;
      return { notes: [], warnings, problems: [problem], hasFailed: true };
    }
  }

  /** Also breaks off what is being asked of the source. */
  async close(): Promise<void> {
    await this.reading?.source.close();
  }

  private async refresh(writer: CatalogueWriter, options: RefreshOptions): Promise<Report> {
    const { database, selection, now } = this;
    if (options.verify) writer.verify();
    const { state } = writer;
    const own = state?.load.selection === selection ? state.load : undefined;
    this.inherited = own ? {} : (this.inherited ?? { selection: state?.load.selection });
    // Otherwise a server with the old rules would undo `sitemapper refresh` with the new ones, and publish again.
    if (state && !own && state.load.selection !== this.inherited.selection) {
      throw new SitemapperError(
        'catalogue',
        'The catalogue was loaded under other settings than this service has. Give every process that uses this StateDir the same mapper.xml, and restart this one.',
      );
    }

    const presentation = (options.keepPresentation && state?.presentation) || presentationOf(database);
    if (state && fingerprint(state.presentation) !== fingerprint(presentation)) {
      // A live source is asked for new summaries apart. The others have to be read again.
      const needsLoad =
        !isFetchedLive(database.source) &&
        fingerprint(state.presentation.summary) !== fingerprint(presentation.summary);
      writer.present(needsLoad ? { ...state, load: { ...state.load, version: '' } } : state, presentation);
    }
    if (!database.notifies) writer.dropNotices();
    const notifies = database.notifies && !isFirstLoad(state, selection, presentation);

    const { ranges, notes, warnings } = await currentRanges(
      database,
      state?.isOutdated || options.accept ? undefined : own?.ranges,
    );
    if (own && !covers(ranges, own.ranges)) writer.note({ isOutdated: true });

    const run = new Run(writer, { database, selection, ranges, presentation, notifies, options, now });
    this.reading ??= await this.open(presentation);
    await this.reading.read(run);
    this.inherited = {};
    const report = reportOn(run.plan, writer.state);
    return {
      ...report,
      notes: [...notes, ...run.notes, ...report.notes],
      warnings: [...warnings, ...new Set(run.warnings), ...report.warnings],
    };
  }

  private async open({ summary }: Presentation): Promise<NonNullable<Refresher['reading']>> {
    const settings = this.database.source;
    const source = await createSource(this.database, this.service.pathMaps, {
      naming: summary?.naming?.fields ?? [],
      images: summary?.images,
    });
    if (source.kind === 'query') return { source, read: fromQuery(source) };
    if (source.kind === 'harvest') return { source, read: fromHarvest(source) };
    return { source, read: fromExport(source, settings.type === 'file' ? settings.access.maxAgeDays : undefined) };
  }
}

/** Also where the records were at other URLs, or none was public under the settings before. */
function isFirstLoad(state: CatalogueState | undefined, selection: string, presentation: Presentation): boolean {
  if (!state || fingerprint(deepLinksOf(state.presentation)) !== fingerprint(deepLinksOf(presentation))) return true;
  return state.load.selection !== selection && state.load.totals.public + state.load.totals.held === 0;
}
