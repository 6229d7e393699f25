import { fieldsForCards } from '../axiell/captions.js';
import { OBJECT_NUMBER } from '../axiell/parents.js';
import { catalogueFile, isReadOnly } from '../catalogue/files.js';
import type { CatalogueLayout, CatalogueState } from '../catalogue/state.js';
import { type CatalogueWriter, withWriter } from '../catalogue/writer.js';
import { addressFieldsOf } from '../domain/addressing.js';
import { dayAt } from '../domain/calendar.js';
import { covers } from '../domain/ranges.js';
import { deepLinksOf } from '../domain/url-entries.js';
import { MS_A_DAY } from '../platform/clock.js';
import { messageOf, SitemapperError } from '../platform/errors.js';
import { fingerprint } from '../platform/fingerprint.js';
import type { Memory } from '../platform/recall.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { isFetchedLive } from '../settings/source-settings.js';
import { createSource } from '../sources/descriptors.js';
import type { Source } from '../sources/source.js';
import { carryLapsesOver } from './gate/edits.js';
import { REMEMBERED_DAYS, releaseCauseOf } from './gate/gate.js';
import { ruleSetOf } from './gate/guards.js';
import { Intake } from './intake.js';
import { Judge } from './judge.js';
import { Ownership, upkeepOf } from './ownership.js';
import { commitProposals } from './pipeline.js';
import { ANY_HOLD, type Plan, type RefreshOptions } from './plan.js';
import { currentRanges } from './ranges.js';
import {
  addressWarnings,
  failure,
  holdProblems,
  notesOn,
  type Remarks,
  type Report,
  skippedWarnings,
} from './report.js';
import { ruleWarnings, SeenValues } from './rule-warnings.js';
import { cardPlanOf, cardsOf, keepsLabels, layoutOf, selectionOf } from './selection.js';
import { fromExport } from './strategies/export.js';
import { fromHarvest } from './strategies/harvest.js';
import { fromQuery } from './strategies/query.js';
import type { RefreshContext, Strategy } from './strategy.js';
import { calendarOf } from './today.js';
import { startHistory } from './upgrade.js';

// Visits may have gone on for one interval after the last refresh, plus this much if the next was late, up to an hour.
const LATE_MS = 5000;
const LONGEST_UNSEEN_MS = 3_600_000;

/** Keeps one database's catalogue equal to its source. */
export class Refresher {
  private readonly file: string;
  private readonly selection: string;
  private readonly ownership: Ownership;
  private opened?: { source: Source; strategy: Strategy };
  private readonly seenValues: SeenValues;

  constructor(
    private readonly database: DatabaseSettings,
    private readonly service: Pick<Settings, 'stateDir' | 'pathMaps'>,
    private readonly now: () => number = Date.now,
    /** All that it keeps between runs, but for connections. With a copy, another can take over. */
    readonly memory: Memory = new Map(),
  ) {
    this.file = catalogueFile(service.stateDir, database.name);
    this.selection = selectionOf(database);
    this.seenValues = new SeenValues([database.publish, database.images?.choice.rules], memory);
    this.ownership = new Ownership(this.file, database, memory);
  }

  /** Whether another process had put its settings in place of ours, when we last looked. */
  get isOusted(): boolean {
    return this.ownership.isOusted;
  }

  /** Undefined if another refresh of this database is running. A failure is a problem in the report. */
  async run(options: RefreshOptions = {}): Promise<Report | undefined> {
    const remarks: Remarks = { notes: [], warnings: [], problems: [], events: [] };
    const onDamage = (reason: string, keptAs: string): void => {
      remarks.warnings.push(
        `The catalogue was damaged (${reason}), and is made again. The old one is ${keptAs}: check the disk, and then delete it.`,
      );
    };
    try {
      return await withWriter(this.file, this.now, (writer) => this.refresh(writer, options, remarks), onDamage);
    } catch (error) {
      const problem =
        error instanceof SitemapperError
          ? error.message
          : `The catalogue ${this.file} could not be updated (${messageOf(error)}). Check that this account may write to it and to the files beside it, and that the disk has room.`;
      return { ...failure(problem, remarks), isReadOnly: isReadOnly(error) };
    }
  }

  /** Also breaks off what is being asked of the source. */
  async close(): Promise<void> {
    await this.opened?.source.close();
  }

  private async refresh(catalogue: CatalogueWriter, options: RefreshOptions, remarks: Remarks): Promise<Report> {
    if (options.verify) catalogue.verify();
    catalogue.adjustToClock(Math.min(this.database.refreshSeconds * 1000 + LATE_MS, LONGEST_UNSEEN_MS));
    const plan = await this.prepare(catalogue, options, remarks);
    const judge = new Judge(plan, this.seenValues.see);
    const intake = new Intake(judge, options, catalogue.state?.load.skipped);
    const context: RefreshContext = { plan, catalogue, intake, remarks };
    carryLapsesOver(context);
    forgetOldLapses(context);
    this.opened ??= await this.open(plan.layout);
    // A stop that came before the source was open could not close it, so it is checked for here.
    options.signal?.throwIfAborted();
    const wasHolding = catalogue.state?.history?.hold !== undefined;
    const hasAccepted = await commitProposals(this.opened.strategy, context);
    catalogue.note({ upkeep: upkeepOf(this.database) });
    const state = catalogue.state as CatalogueState;
    this.ownership.settle(state);

    const held = holdProblems(plan.database, state);
    if (wasHolding && !hasAccepted && held.length === 0) remarks.events.push('Nothing is held any more.');
    if (plan.accepts && !hasAccepted && held.length > 0)
      remarks.warnings.push(
        `Nothing was accepted, because what is held is no longer hold ${plan.accepts}. Read it first.`,
      );
    return {
      notes: [...remarks.notes, ...notesOn(plan, state.load)],
      warnings: [
        ...new Set(remarks.warnings),
        ...ruleWarnings(context, state, this.seenValues),
        ...addressWarnings(plan, state.load, catalogue.stored),
        ...skippedWarnings(state.load),
      ],
      problems: [...remarks.problems, ...held],
      held,
      events: remarks.events,
    };
  }

  /** Brings the catalogue into line with the settings, as far as that needs no source. */
  private async prepare(catalogue: CatalogueWriter, options: RefreshOptions, remarks: Remarks): Promise<Plan> {
    const { database, selection, now } = this;
    const found = catalogue.state;
    if (found && !found.history) startHistory(catalogue, found, { database, layout: found.layout });
    const { state } = catalogue;
    const own = state?.load.selection === selection ? state.load : undefined;
    const layout = (options.keepLayout && state?.layout) || layoutOf(database);
    remarks.problems.push(...this.ownership.assert(state, layout));
    const cards = cardsOf(database, layout);
    if (state && fingerprint(state.layout, state.cards) !== fingerprint(layout, cards)) {
      // A live source's summaries are fetched separately. Any other source has to be loaded again for them.
      const needsLoad =
        !isFetchedLive(database.source) &&
        fingerprint(state.layout.summary, state.cards) !== fingerprint(layout.summary, cards);
      catalogue.changeLayout(needsLoad ? { ...state, load: { ...state.load, version: '' } } : state, layout, cards);
    }
    const history = state?.history;
    if (history?.hold && history.hold.rules !== fingerprint(ruleSetOf({ database, layout })))
      catalogue.note({ history: { ...history, needsReview: true } });
    if (!database.notifies) catalogue.dropNotices();
    const notifies = database.notifies && !isFirstLoad(state, selection, layout);

    const accepts = options.accept === true ? (state?.history?.hold?.id ?? ANY_HOLD) : options.accept || undefined;
    const knownRanges = state?.isOutdated || accepts === ANY_HOLD ? undefined : own?.ranges;
    const { ranges, notes, warnings } = await currentRanges(database, knownRanges);
    if (own && !covers(ranges, own.ranges)) catalogue.note({ isOutdated: true });
    remarks.notes.push(...notes);
    remarks.warnings.push(...warnings);
    const days = this.turnCalendar(catalogue, layout, options, remarks);
    return { database, selection, ranges, secret: catalogue.secret, layout, ...days, notifies, accepts, options, now };
  }

  private turnCalendar(
    catalogue: CatalogueWriter,
    layout: CatalogueLayout,
    { accept }: RefreshOptions,
    remarks: Remarks,
  ): Pick<Plan, 'today' | 'calendar'> {
    const { database, now } = this;
    const { state } = catalogue;
    const { calendar, problems } = calendarOf({ database, layout }, state?.calendar, now(), accept);
    remarks.problems.push(...problems);
    // A verdict says until when it holds, and not since when, so on an earlier day none can be trusted.
    const hasGoneBack = state?.calendar && calendar && calendar.today < state.calendar.today;
    catalogue.note({ calendar, ...(hasGoneBack && { load: { ...state.load, version: '' } }) });
    return { calendar, today: calendar?.today ?? dayAt(now(), database.timeZone) };
  }

  private async open(layout: CatalogueLayout): Promise<NonNullable<Refresher['opened']>> {
    const { summary, addressing } = layout;
    const cards = cardPlanOf(this.database, layout);
    const fields = {
      naming: cards ? fieldsForCards(cards) : [],
      images: summary?.images,
      links: addressFieldsOf(addressing),
      lookup: [OBJECT_NUMBER, ...(keepsLabels(this.database, layout) ? ['title'] : [])],
    };
    const { memory } = this;
    const source = await createSource(this.database, this.service.pathMaps, fields, memory);
    if (source.kind === 'query') return { source, strategy: fromQuery(source, memory) };
    if (source.kind === 'harvest') return { source, strategy: fromHarvest(source, memory) };
    return { source, strategy: fromExport(source, memory) };
  }
}

/** IndexNow is not told of a first load. New links count as one, and so do the first settings that publish anything. */
function isFirstLoad(state: CatalogueState | undefined, selection: string, layout: CatalogueLayout): boolean {
  if (!state || fingerprint(deepLinksOf(state.layout)) !== fingerprint(deepLinksOf(layout))) return true;
  return state.load.selection !== selection && state.load.totals.public + state.load.totals.held === 0;
}

/**
 * Forgets which records lost an Exclude field over a week ago. They are kept during a hold, and while no record has
 * the field, because then nothing else shows that it has vanished.
 */
function forgetOldLapses({ catalogue, intake, plan }: RefreshContext): void {
  const causes = catalogue.state?.history?.hold?.causes ?? [];
  for (const guard of intake.judge.guards) {
    if (releaseCauseOf(guard, causes) || !catalogue.exclusions.hasAny(guard)) continue;
    catalogue.exclusions.forgetLapses(guard, plan.now() - REMEMBERED_DAYS * MS_A_DAY);
  }
}
