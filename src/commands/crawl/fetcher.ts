import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { isHttpUrl } from '../../domain/links.js';
import { isPublicAddress } from '../../engines/confirmations.js';
import { hasCode, messageOf } from '../../platform/errors.js';
import { type Answer, MAX_ANSWER_BYTES, retryAfterMs, Transport } from '../../platform/http-client.js';

interface Failure {
  failure: 'too-large' | 'no-end' | 'unreachable';
  /** What went wrong, to follow the URL in a sentence. */
  reason: string;
}

/** An answer, with the URL that gave it. */
export type Answered = Answer & { url: string };

export type Fetched = Answered | Failure;

export function redirectOf({ status, headers: { location }, url }: Answered): string | undefined {
  const isRedirect = status >= 300 && status < 400 && typeof location === 'string' && URL.canParse(location, url);
  return isRedirect ? new URL(location, url).href : undefined;
}

export function isOk(fetched: Fetched): fetched is Answered & { status: 200 } {
  return 'status' in fetched && fetched.status === 200;
}

/** A crawler comes back later, and takes this for no answer. */
export function isFailing(fetched: Fetched): boolean {
  return 'failure' in fetched || fetched.status >= 500 || fetched.status === 429;
}

/** To follow the URL in a sentence. */
export function describeFetched(fetched: Fetched): string {
  return 'failure' in fetched ? fetched.reason : `answers ${fetched.status}`;
}

export interface FetchLimits {
  timeoutSeconds: number;
  /** The pause between two requests. */
  delayMs: number;
  maxBytes?: number;
}

const MAX_REDIRECTS = 5;
const LONGEST_WAIT_MS = 10_000;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

/** Reads other people's sites, one request at a time. Whatever a server does, it ends in an answer or a failure. */
export class Fetcher {
  requests = 0;
  private readonly transport: Transport;
  private readonly maxBytes: number;

  constructor(readonly limits: FetchLimits) {
    this.maxBytes = limits.maxBytes ?? MAX_ANSWER_BYTES;
    this.transport = new Transport({ timeoutSeconds: limits.timeoutSeconds, maxBytes: this.maxBytes });
  }

  async get(url: string, headers: Record<string, string> = {}): Promise<Fetched> {
    const first = await this.send(url, headers);
    const isBusy = 'status' in first && (first.status === 429 || first.status === 503);
    const waitMs = isBusy ? retryAfterMs(first, Date.now()) : 0;
    return waitMs > 0 && waitMs <= LONGEST_WAIT_MS ? sleep(waitMs).then(() => this.send(url, headers)) : first;
  }

  /** The same, at the end of any redirects. One whose target `mayVisit` refuses is itself the answer. */
  async follow(start: string, mayVisit?: (url: string) => Promise<boolean>): Promise<Fetched> {
    let url = start;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const fetched = await this.get(url);
      const next = 'status' in fetched ? redirectOf(fetched) : undefined;
      if (next === undefined) return fetched;
      if (!isHttpUrl(next)) return { failure: 'unreachable', reason: `redirects to ${next}, which is no web address` };
      if (leadsInside(start, next))
        return { failure: 'unreachable', reason: `redirects to ${next}, which is not a public address` };
      if (mayVisit && !(await mayVisit(next))) return fetched;
      url = next;
    }
    return { failure: 'unreachable', reason: `redirects more than ${MAX_REDIRECTS} times` };
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  private async send(url: string, headers: Record<string, string>): Promise<Fetched> {
    if (this.requests++ > 0) await sleep(this.limits.delayMs);
    try {
      const answer = await this.transport.send(url, headers);
      const isGzipFile = answer.body.subarray(0, 2).equals(GZIP_MAGIC);
      const body = isGzipFile ? await promisify(gunzip)(answer.body, { maxOutputLength: this.maxBytes }) : answer.body;
      return { ...answer, body, url };
    } catch (error) {
      return this.describe(error);
    }
  }

  private describe(error: unknown): Failure {
    const size = `${this.maxBytes / 2 ** 20} MB`;
    if (hasCode(error, 'ERR_BUFFER_TOO_LARGE'))
      return { failure: 'too-large', reason: `is gzip that unpacks to over ${size}` };
    if (hasCode(error, 'UND_ERR_RES_EXCEEDED_MAX_SIZE'))
      return { failure: 'too-large', reason: `was still going on after ${size}` };
    if (error instanceof Error && error.name === 'TimeoutError')
      return { failure: 'no-end', reason: `had not ended after ${this.limits.timeoutSeconds} s` };
    return { failure: 'unreachable', reason: `cannot be read (${messageOf(error)})` };
  }
}

/** A public site must not send us to an address on our own network. No search engine could follow it there. */
export function leadsInside(from: string, to: string): boolean {
  return isInternal(to) && !isInternal(from);
}

function isInternal(url: string): boolean {
  const host = new URL(url).hostname.replace(/^\[|\]$|\.$/g, '');
  return isIP(host) ? !isPublicAddress(host) : !host.includes('.') || host.endsWith('.localhost');
}
