import { LRUCache } from 'lru-cache';
import { isCatalogueError } from '../catalogue/files.js';
import { Inspections, type Page } from '../catalogue/inspections.js';
import { SearchConsoleApi } from '../engines/search-console/api.js';
import { type Coverage, coverageOf, type InspectedUrl } from '../engines/search-console/coverage.js';
import { OutOfQuota } from '../engines/search-console/failures.js';
import { inspectionOf } from '../engines/search-console/outcomes.js';
import { Properties, pagePlacesOf } from '../engines/search-console/properties.js';
import { keyOf, nextPage, publicUrlOf, type Sampled } from '../engines/search-console/sampler.js';
import { describeFaults, reviewIndexes, type Submission } from '../engines/search-console/submission.js';
import { hasCode, messageOf } from '../platform/errors.js';
import { backOff, type Polling } from '../platform/timers.js';
import type { SearchConsoleSettings } from '../settings/schema.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import type { Background } from './background.js';
import type { Collection } from './collection.js';
import { type Concern, concerns } from './health.js';

const LOOK_EVERY_MS = 1000;
const IDLE_MS = 60_000;
const REVIEW_EVERY_MS = 10 * 60_000;
const OUT_OF_QUOTA_MS = 3_600_000;
const REMEMBERED_ANSWERS = 20;

/** What came of asking about one record: a result for each language, or why there is none. */
export interface GoogleAnswer {
  askedAt: number;
  pages?: InspectedUrl[];
  failure?: string;
}

/** Search Console as the service uses it: the daily sample, and what the console asks. No failure gets out of here. */
export class GoogleWatch {
  /** Empty until Google has been asked. */
  submissions: Submission[] = [];
  /** Why no call works. */
  private failure?: string;
  /** By database, why its pages are not inspected until the next review. */
  private refusals = new Map<Sampled, string>();
  private readonly answers = new LRUCache<string, GoogleAnswer>({ max: REMEMBERED_ANSWERS });
  private readonly api: SearchConsoleApi;
  private readonly store: Inspections;
  private readonly databases: Sampled[];
  private readonly polling: Polling;
  private readonly now: () => number;
  private reviewed?: { at: number; properties: Properties };
  private pause = { since: 0, milliseconds: 0, failures: 0 };

  constructor(
    private readonly settings: Settings,
    private readonly searchConsole: SearchConsoleSettings,
    collections: Collection[],
    { poll, now }: Pick<Background, 'poll' | 'now'>,
  ) {
    this.now = now;
    this.api = new SearchConsoleApi(searchConsole, now);
    this.store = new Inspections(settings.stateDir, now);
    this.databases = collections
      .filter((collection) => collection.settings.announce)
      .map((collection) => ({
        settings: collection.settings,
        open: () => (collection.isReady ? collection.open() : undefined),
      }));
    this.polling = poll(LOOK_EVERY_MS, async () => {
      if (!this.isWithin(this.pause.since, this.pause.milliseconds)) await this.attempt(() => this.sampleOne());
    });
  }

  /** Warnings, since none of this keeps a record out of search. */
  get concerns(): Concern[] {
    const ofIndexes = this.submissions.map((submission) => submission.failure ?? describeFaults(submission));
    const messages = this.failure ? [this.failure] : [...ofIndexes, ...this.refusals.values()];
    return concerns('warning', 'google', [...new Set(messages.filter((message) => message !== undefined))]);
  }

  /** Undefined until it has been tried. */
  get isWorking(): boolean | undefined {
    if (this.failure) return false;
    return this.reviewed && this.refusals.size === 0 && this.submissions.every(({ failure }) => !failure);
  }

  /** Undefined while the samples or a catalogue cannot be read. */
  coverage(): Coverage | undefined {
    try {
      return coverageOf(this.databases, this.store);
    } catch (error) {
      if (isCatalogueError(error)) return undefined;
      throw error;
    }
  }

  submit(): Promise<void> {
    return this.attempt(async () => {
      await this.review({ submits: true });
      return 0;
    });
  }

  /** The answer is kept for `answerAbout`. Nothing is asked about a record that is not public. */
  async ask(settings: DatabaseSettings, priref: number): Promise<void> {
    const database = this.databases.find((each) => each.settings === settings);
    if (!database) return;
    const answer: GoogleAnswer = { askedAt: this.now() };
    this.answers.set(`${settings.name} ${priref}`, answer);
    try {
      const properties = await Properties.read(this.api, this.settings);
      const pages: InspectedUrl[] = [];
      for (const { hreflang } of settings.versions) {
        const page = await this.inspect(database, { priref, hreflang }, properties);
        if (page) pages.push(page);
      }
      answer.pages = pages;
      if (pages.length === 0) answer.failure = 'Google was not asked, because the page was not being served.';
    } catch (error) {
      answer.failure = messageOf(error);
    }
  }

  answerAbout({ name }: DatabaseSettings, priref: number): GoogleAnswer | undefined {
    return this.answers.get(`${name} ${priref}`);
  }

  async stop(): Promise<void> {
    await Promise.all([this.polling.stop(), this.api.close()]);
  }

  close(): void {
    this.store.close();
  }

  /** `work` returns how long to rest. */
  private async attempt(work: () => Promise<number>): Promise<void> {
    try {
      this.pause = { milliseconds: await work(), since: this.now(), failures: 0 };
      this.failure = undefined;
    } catch (error) {
      const failures = this.pause.failures + 1;
      const milliseconds = error instanceof OutOfQuota ? OUT_OF_QUOTA_MS : backOff(failures, IDLE_MS, REVIEW_EVERY_MS);
      this.pause = { milliseconds, since: this.now(), failures };
      this.failure = messageOf(error);
      this.reviewed = undefined;
    }
  }

  private async sampleOne(): Promise<number> {
    const { reviewed } = this;
    const properties =
      reviewed && this.isWithin(reviewed.at, REVIEW_EVERY_MS)
        ? reviewed.properties
        : await this.review({ submits: false });
    const allowed = this.databases.filter((database) => !this.refusals.has(database));
    const page = await nextPage(allowed, this.store, this.searchConsole.sample);
    const database = allowed.find((each) => keyOf(each) === page?.database);
    if (!page || !database) return allowed.every(({ open }) => open()) ? IDLE_MS : 0;
    try {
      const inspected = await this.inspect(database, page, properties);
      if (inspected) this.store.settle(page, inspected);
      else this.store.drop(page);
    } catch (error) {
      if (!hasCode(error, 'refused')) throw error;
      this.refusals.set(database, messageOf(error));
    }
    return 0;
  }

  private async review(options: { submits: boolean }): Promise<Properties> {
    this.store.tidy((page) => this.isWithdrawn(page));
    const properties = await Properties.read(this.api, this.settings);
    this.submissions = await reviewIndexes(this.api, properties, this.settings, options);
    this.refusals = new Map();
    for (const database of this.searchConsole.sample > 0 ? this.databases : []) {
      try {
        for (const url of pagePlacesOf(database.settings)) properties.toRead(url);
      } catch (error) {
        this.refusals.set(database, messageOf(error));
      }
    }
    this.reviewed = { at: this.now(), properties };
    return properties;
  }

  /** Undefined if the record is not public. */
  private async inspect(
    database: Sampled,
    page: Omit<Page, 'database'>,
    properties: Properties,
  ): Promise<InspectedUrl | undefined> {
    // First, so that nothing slow comes between finding the record public and sending its URL.
    await this.api.signIn();
    const url = publicUrlOf(database, page);
    if (url === undefined) return undefined;
    const property = properties.toRead(url);
    if (!this.store.takeCall())
      throw new OutOfQuota("This service has made all the inspections that Google's quota allows for now.");
    return { url, ...inspectionOf(url, await this.api.inspect(property, url)) };
  }

  private isWithdrawn(page: Page): boolean {
    const database = this.databases.find((each) => keyOf(each) === page.database);
    return !database || (database.open() !== undefined && publicUrlOf(database, page) === undefined);
  }

  /** A clock that is set back ends the wait. */
  private isWithin(since: number, milliseconds: number): boolean {
    return this.now() >= since && this.now() < since + milliseconds;
  }
}
