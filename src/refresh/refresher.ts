import { catalogueFile } from '../catalogue/schema.js';
import type { Staging } from '../catalogue/staging.js';
import type { LoadSummary, Presentation } from '../catalogue/state.js';
import { CatalogueWriter } from '../catalogue/writer.js';
import { hasCode, messageOf, SitemapperError } from '../model/errors.js';
import { fingerprint } from '../model/fingerprint.js';
import { covers, type Range } from '../model/ranges.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { createSource } from '../sources/create-source.js';
import type { Listing } from '../sources/source.js';
import { createJudge } from './judge.js';
import { type PublishedRanges, readRanges } from './ranges.js';
import { type Report, reportOn } from './report.js';
import { guardAgainstMassLoss, guardAgainstVanishedFields } from './safeguards.js';
import { presentationOf, selectionOf } from './selection.js';

export interface RefreshOptions {
  /** Read the source even if it looks unchanged. */
  full?: boolean;
  /** Let go of held records, and believe a vanished field. */
  accept?: boolean;
  /** For the command line, which does not know the flags of the server whose catalogue this is. */
  keepPresentation?: boolean;
  signal?: AbortSignal;
}

interface Plan {
  version: string;
  ranges: Range[];
  presentation: Presentation;
  /** What the safeguards compare with; absent where they do not apply. */
  before?: LoadSummary;
  signal?: AbortSignal;
}

/** Keeps one database's catalogue equal to its source. */
export class Refresher {
  private readonly file: string;
  private readonly selection: string;
  /** The one selection other than ours that we may replace: that of the catalogue which we found at the start. */
  private inherited?: { selection?: string };
  /** A damaged export of gigabytes is not read again until it changes. */
  private refused?: { version: string; error: unknown };

  constructor(
    private readonly database: DatabaseSettings,
    stateDir: string,
    private readonly now: () => number = Date.now,
  ) {
    this.file = catalogueFile(stateDir, database.name);
    this.selection = selectionOf(database);
  }

  /** Undefined if another refresh of this database is running. A failure is a problem in the report. */
  async run(options: RefreshOptions = {}): Promise<Report | undefined> {
    let writer: CatalogueWriter | undefined;
    try {
      writer = CatalogueWriter.tryOpen(this.file, this.now);
      return writer && (await this.refresh(writer, options));
    } catch (error) {
      const problem =
        error instanceof SitemapperError
          ? error.message
          : `The catalogue ${this.file} could not be updated (${messageOf(error)}). Check that its folder can be written and has room; if the file is damaged, delete it.`;
      return { notes: [], warnings: [], problems: [problem] };
    } finally {
      writer?.close();
    }
  }

  private async refresh(
    writer: CatalogueWriter,
    { full, accept, keepPresentation, signal }: RefreshOptions,
  ): Promise<Report> {
    const { state } = writer;
    const own = state?.load.selection === this.selection ? state.load : undefined;
    this.inherited = own ? {} : (this.inherited ?? { selection: state?.load.selection });
    // Otherwise a server with the old rules would undo `sitemapper refresh` with the new ones, and publish again.
    if (state && !own && state.load.selection !== this.inherited.selection) {
      throw new SitemapperError(
        'catalogue',
        'The catalogue was loaded under other settings than this service started with. Restart the service.',
      );
    }

    const presentation = (keepPresentation && state?.presentation) || presentationOf(this.database);
    if (state && fingerprint(state.presentation) !== fingerprint(presentation)) writer.present(state, presentation);

    const { ranges, notes, warnings } = await this.rangesOr(state?.isOutdated ? undefined : own?.ranges);
    if (own && !state?.isOutdated && !covers(ranges, own.ranges)) writer.markOutdated();

    const listing = await createSource(this.database.source).look();
    const version = fingerprint(listing.version, this.selection, ranges, this.database.timeZone, presentation.keepsXml);
    let load = state?.load;
    if (!load || load.version !== version || writer.state?.isOutdated || full || accept) {
      load = await this.load(writer, listing, {
        version,
        ranges,
        presentation,
        before: accept ? undefined : load,
        signal,
      });
    }
    const report = reportOn(this.database, load);
    return { ...report, notes: [...notes, ...report.notes], warnings: [...warnings, ...report.warnings] };
  }

  /** An .inf that is unreachable or half-written must not keep a withdrawal from being seen. */
  private async rangesOr(known: Range[] | undefined): Promise<PublishedRanges> {
    try {
      return await readRanges(this.database);
    } catch (error) {
      if (!known) throw error;
      return { ranges: known, notes: [], warnings: [`The ranges stay as they were. ${messageOf(error)}`] };
    }
  }

  private async load(writer: CatalogueWriter, listing: Listing, plan: Plan): Promise<LoadSummary> {
    if (this.refused?.version === plan.version) throw this.refused.error;
    try {
      const { load } = await writer.load(plan.ranges, plan.presentation, (staging) =>
        this.stage(staging, listing, plan),
      );
      this.inherited = {};
      return load;
    } catch (error) {
      if (hasCode(error, 'bad-input')) this.refused = { version: plan.version, error };
      throw error;
    }
  }

  private async stage(
    staging: Staging,
    listing: Listing,
    { version, ranges, presentation, before, signal }: Plan,
  ): Promise<LoadSummary> {
    const { publish } = this.database;
    const { keepsXml } = presentation;
    const { judge, tally } = createJudge(this.database, { ranges, keepsXml, now: this.now() });
    for await (const records of listing.records()) {
      signal?.throwIfAborted();
      staging.add(judge(records));
    }
    const repeated = tally.numbered - Object.values(staging.counts()).reduce((sum, count) => sum + count);

    const rules = fingerprint(publish);
    const vanishedFields = before ? guardAgainstVanishedFields(staging, publish.exclude, before, tally.filledIn) : [];
    if (before) guardAgainstMassLoss(staging, before, before.rules !== rules);
    const lastFilledIn = Object.fromEntries(vanishedFields.map((field) => [field, before?.filledIn[field] ?? 0]));
    return {
      selection: this.selection,
      rules,
      version,
      ranges,
      hasXml: keepsXml,
      counts: { ...staging.counts(), unnumbered: tally.unnumbered, repeated },
      filledIn: { ...tally.filledIn, ...lastFilledIn },
      vanishedFields,
    };
  }
}
