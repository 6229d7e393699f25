import { catalogueFile } from '../catalogue/files.js';
import { type Notice, NoticeQueue } from '../catalogue/notices.js';
import { urlsOf } from '../domain/url-entries.js';
import { MS_A_DAY } from '../platform/clock.js';
import { messageOf } from '../platform/errors.js';
import { retryAfterMs, Transport } from '../platform/http-client.js';
import { type Log, onlyNews } from '../platform/log.js';
import { backOff } from '../platform/timers.js';
import { counted } from '../platform/wording.js';
import type { IndexNowSettings } from '../settings/schema.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { keyFileOf } from './index-now-key.js';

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

interface QueueState extends Sending {
  failures: number;
  /** A batch that has been answered, but is still in the queue because a refresh had the catalogue locked. */
  unsettled?: { notices: Notice[]; outcome: Submission };
  tell(lines: string[]): void;
}

/** Sends what the catalogues have queued. It only ever removes from a queue what the endpoint has taken. */
export class IndexNowSender {
  private readonly transport = new Transport({ timeoutSeconds: TIMEOUT_SECONDS });
  private readonly states = new Map<string, QueueState>();
  private pausedUntil = 0;

  constructor(
    private readonly settings: Pick<Settings, 'publicUrl' | 'stateDir'> & { indexNow: IndexNowSettings },
    private readonly log: Log,
    private readonly now: () => number = Date.now,
  ) {}

  /** Sends one batch, if one is due. */
  async send(database: DatabaseSettings): Promise<void> {
    const state = this.stateOf(database.name);
    // A pause that is longer than any we make was begun while the clock was ahead.
    const isPause = (until: number): boolean => until > this.now() && until <= this.now() + LONGEST_RETRY_AFTER_MS;
    if (!state.unsettled && [state.pausedUntil, this.pausedUntil].some(isPause)) return;
    const queue = NoticeQueue.tryOpen(catalogueFile(this.settings.stateDir, database.name));
    if (!queue) return;
    try {
      if (!state.unsettled) {
        const limit = Math.floor(MAX_URLS / database.versions.length / (database.addressing ? 2 : 1));
        const notices = queue.claim(limit, this.now(), this.now() + TIMEOUT_SECONDS * 1000 + REPEAT_MS);
        if (notices.length === 0) return;
        state.unsettled = { notices, outcome: await this.submit(database, notices) };
        this.pauseAfter(state, state.unsettled.outcome);
      }
      const { notices, outcome } = state.unsettled;
      const now = this.now();
      queue.settle(notices, { isSent: outcome.isSent, now, until: outcome.mayHaveArrived ? now + REPEAT_MS : 0 });
      state.unsettled = undefined;
    } catch {
      // A refresh is committing. Any lasting fault of the file is one that refresh reports.
    } finally {
      queue.close();
    }
  }

  sendingOf(name: string): Sending | undefined {
    return this.states.get(name);
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  private async submit(database: DatabaseSettings, notices: Notice[]): Promise<Submission> {
    const { publicUrl, indexNow } = this.settings;
    const { key, endpoint } = indexNow;
    const keyLocation = keyFileOf(key, publicUrl, database).url;
    const urls = notices.flatMap(({ priref, address, formerAddress }) =>
      [address, formerAddress].flatMap((each) => urlsOf(database, priref, each)),
    );
    const urlList = [...new Set(urls)];
    // A record that was held while the deep links were edited has no address to tell of.
    if (urlList.length === 0) return outcomeOf(200, undefined, keyLocation);
    const body = JSON.stringify({ host: new URL(keyLocation).host, key, keyLocation, urlList });
    const outcome = await this.transport
      .send(endpoint, { 'content-type': 'application/json; charset=utf-8' }, body)
      .then((answer) => outcomeOf(answer.status, retryAfterMs(answer, this.now()), keyLocation), outcomeOfError);
    if (!outcome.isSent) return outcome;
    this.stateOf(database.name).lastSent = { at: this.now(), urls: urlList.length };
    this.log.info(`${database.name}: sent ${counted(urlList.length, 'URL')} to IndexNow.`);
    return outcome;
  }

  private pauseAfter(state: QueueState, { isSent, pauseMs, retryAfterMs, isAboutEndpoint, message }: Submission): void {
    state.message = message;
    state.tell(message === undefined ? [] : [message]);
    state.failures = isSent ? 0 : state.failures + 1;
    const waitFrom = (first: number): number => backOff(state.failures, first, LONGEST_BACKOFF_MS);
    const asked = retryAfterMs && Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS);
    state.pausedUntil = this.now() + (asked ? Math.max(asked, waitFrom(1000)) : waitFrom(pauseMs));
    if (isAboutEndpoint) this.pausedUntil = state.pausedUntil;
  }

  private stateOf(name: string): QueueState {
    const tell = onlyNews((line) => this.log.warn(`${name}: IndexNow ${line}`));
    const state = this.states.get(name) ?? { failures: 0, pausedUntil: 0, tell };
    this.states.set(name, state);
    return state;
  }
}

/** What came of one submission. */
interface Submission {
  isSent: boolean;
  /** The endpoint may have taken it, so its URLs are not sent again for `REPEAT_MS`. */
  mayHaveArrived: boolean;
  /** The first pause after it; it doubles with each failure in a row. */
  pauseMs: number;
  /** What the endpoint asked for, in milliseconds. */
  retryAfterMs?: number;
  /** It concerns every database, and not just this one's host. */
  isAboutEndpoint?: boolean;
  message?: string;
}

const SOON_MS = 5000;
const BUSY_MS = 60_000;
// A long pause, since only the administrator can mend a refusal.
const REFUSED_MS = 10 * 60_000;

function outcomeOf(status: number, retryAfterMs: number | undefined, keyUrl: string): Submission {
  const sent = { isSent: true, mayHaveArrived: true, pauseMs: 0 };
  const failed = (pauseMs: number, message: string, isAboutEndpoint = false): Submission => ({
    isSent: false,
    mayHaveArrived: false,
    pauseMs,
    retryAfterMs,
    isAboutEndpoint,
    message: `${message} The URLs stay in the queue.`,
  });
  if (status === 202) return { ...sent, message: `has the URLs, and has yet to check the key at ${keyUrl}.` };
  if (status >= 200 && status < 300) return sent;
  if (status === 403) return failed(REFUSED_MS, `refused the key (403). Check that ${keyUrl} answers with the key.`);
  if (status === 422)
    return failed(
      REFUSED_MS,
      `says that the URLs or the key do not fit the host (422). Check the deep link and ${keyUrl}.`,
    );
  if (status === 429) return failed(BUSY_MS, 'asks for fewer submissions (429).', true);
  if (status >= 500) return failed(SOON_MS, `is not available (${status}).`, true);
  return failed(REFUSED_MS, `did not take the request (${status}). Check the endpoint in <IndexNow>.`);
}

function outcomeOfError(error: unknown): Submission {
  const { code = '' } = error as NodeJS.ErrnoException;
  return {
    isSent: false,
    mayHaveArrived: !/^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/.test(code),
    pauseMs: SOON_MS,
    isAboutEndpoint: true,
    message: `cannot be reached (${messageOf(error)}). The URLs stay in the queue. If a proxy is needed, set HTTPS_PROXY.`,
  };
}
