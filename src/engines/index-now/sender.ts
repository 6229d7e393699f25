import { catalogueFile } from '../../catalogue/files.js';
import { type Notice, NoticeQueue } from '../../catalogue/notices.js';
import { linkTo } from '../../domain/links.js';
import { MS_A_DAY } from '../../platform/clock.js';
import { retryAfterMs, Transport } from '../../platform/http-client.js';
import { type Log, onlyNews } from '../../platform/log.js';
import { backOff } from '../../platform/timers.js';
import { counted } from '../../platform/wording.js';
import type { IndexNowSettings } from '../../settings/index-now.js';
import type { DatabaseSettings, Settings } from '../../settings/settings.js';
import { keyFileOf } from './key-file.js';
import { type Outcome, outcomeOf, outcomeOfError } from './outcome.js';

const MAX_URLS = 10_000;
const REPEAT_MS = 5 * 60_000;
const TIMEOUT_SECONDS = 30;
const LONGEST_BACKOFF_MS = 3_600_000;
const LONGEST_RETRY_AFTER_MS = MS_A_DAY;

/** How the sending of one database's queue is going. */
export interface Sending {
  pausedUntil: number;
  lastSent?: { at: number; urls: number };
  message?: string;
}

interface Lane extends Sending {
  failures: number;
  /** A batch that has been answered but not yet written off, because a refresh had the file. */
  unsettled?: { notices: Notice[]; outcome: Outcome };
  tell(lines: string[]): void;
}

/** Sends what the catalogues have queued. It only ever removes from a queue what the endpoint has taken. */
export class IndexNowSender {
  private readonly transport = new Transport({ timeoutSeconds: TIMEOUT_SECONDS });
  private readonly lanes = new Map<string, Lane>();
  private pausedUntil = 0;

  constructor(
    private readonly settings: Pick<Settings, 'publicUrl' | 'stateDir'> & { indexNow: IndexNowSettings },
    private readonly log: Log,
    private readonly now: () => number = Date.now,
  ) {}

  /** Sends one batch, if one is due. */
  async send(database: DatabaseSettings): Promise<void> {
    const lane = this.laneOf(database.name);
    // A pause that is longer than any we make was begun while the clock was ahead.
    const isPause = (until: number): boolean => until > this.now() && until <= this.now() + LONGEST_RETRY_AFTER_MS;
    if (!lane.unsettled && [lane.pausedUntil, this.pausedUntil].some(isPause)) return;
    const queue = NoticeQueue.tryOpen(catalogueFile(this.settings.stateDir, database.name));
    if (!queue) return;
    try {
      if (!lane.unsettled) {
        const limit = Math.floor(MAX_URLS / database.versions.length);
        const notices = queue.claim(limit, this.now(), this.now() + TIMEOUT_SECONDS * 1000 + REPEAT_MS);
        if (notices.length === 0) return;
        lane.unsettled = { notices, outcome: await this.submit(database, notices) };
        this.heed(lane, lane.unsettled.outcome);
      }
      const { notices, outcome } = lane.unsettled;
      const now = this.now();
      queue.settle(notices, { isSent: outcome.isSent, now, until: outcome.mayHaveArrived ? now + REPEAT_MS : 0 });
      lane.unsettled = undefined;
    } catch {
      // A refresh is committing. Any lasting fault of the file is one that refresh reports.
    } finally {
      queue.close();
    }
  }

  sendingOf(name: string): Sending | undefined {
    return this.lanes.get(name);
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  private async submit(database: DatabaseSettings, notices: Notice[]): Promise<Outcome> {
    const { publicUrl, indexNow } = this.settings;
    const { key, endpoint } = indexNow;
    const keyLocation = keyFileOf(key, publicUrl, database).url;
    const urlList = notices.flatMap(({ priref }) => database.versions.map(({ deepLink }) => linkTo(deepLink, priref)));
    const body = JSON.stringify({ host: new URL(keyLocation).host, key, keyLocation, urlList });
    const outcome = await this.transport
      .send(endpoint, { 'content-type': 'application/json; charset=utf-8' }, body)
      .then((answer) => outcomeOf(answer.status, retryAfterMs(answer, this.now()), keyLocation), outcomeOfError);
    if (!outcome.isSent) return outcome;
    this.laneOf(database.name).lastSent = { at: this.now(), urls: urlList.length };
    this.log.info(`${database.name}: sent ${counted(urlList.length, 'URL')} to IndexNow.`);
    return outcome;
  }

  private heed(lane: Lane, { isSent, pauseMs, retryAfterMs, isAboutEndpoint, message }: Outcome): void {
    lane.message = message;
    lane.tell(message === undefined ? [] : [message]);
    lane.failures = isSent ? 0 : lane.failures + 1;
    const waitFrom = (first: number): number => backOff(lane.failures, first, LONGEST_BACKOFF_MS);
    const asked = retryAfterMs && Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS);
    lane.pausedUntil = this.now() + (asked ? Math.max(asked, waitFrom(1000)) : waitFrom(pauseMs));
    if (isAboutEndpoint) this.pausedUntil = lane.pausedUntil;
  }

  private laneOf(name: string): Lane {
    const tell = onlyNews((line) => this.log.warn(`${name}: IndexNow ${line}`));
    const lane = this.lanes.get(name) ?? { failures: 0, pausedUntil: 0, tell };
    this.lanes.set(name, lane);
    return lane;
  }
}
