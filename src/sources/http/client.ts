import { setTimeout as sleep } from 'node:timers/promises';
import { withoutQuery } from '../../domain/links.js';
import { decodeText } from '../../platform/encoding.js';
import { type ErrorCode, FormatError, messageOf, SitemapperError } from '../../platform/errors.js';
import { type Answer, retryAfterMs, Transport } from '../../platform/http-client.js';
import { type Memory, recall } from '../../platform/recall.js';
import { sharedTime } from '../../platform/shared-memory.js';
import { backOff } from '../../platform/timers.js';
import { withoutSecrets } from '../../platform/wording.js';
import type { HttpAccess } from '../../settings/source-settings.js';
import { type Get, withLogin } from './login.js';

const FIRST_WAIT_MS = 500;
// A longer Retry-After ends the refresh, and holds back the next ones.
const LONGEST_WAIT_MS = 30_000;
const LONGEST_PAUSE_MS = 3_600_000;
const PASSING_STATUSES = [408, 429, 502, 503, 504];

// Under these, some repositories send the protocol's own errors, such as that no record matches.
const isOwnErrorStatus = (status: number): boolean =>
  status >= 400 && status < 500 && ![401, 403, 407, ...PASSING_STATUSES].includes(status);

/** A failure that may be over when the request is tried again. */
interface PassingFailure {
  problem: string;
  cure?: string;
  /** How long the server asked us to stay away. */
  waitMs?: number;
}

type Outcome<T> = { document: T } | PassingFailure;

interface Reply<T> {
  document: T;
  /** The server may have acted on an earlier attempt, whose answer was lost. */
  wasRepeated: boolean;
}

/** Asks one server for XML documents, with its login, time-outs, retries and `Retry-After`. */
export class HttpClient {
  readonly name: string;
  private readonly transport: Transport;
  private readonly get: Get;
  private readonly closing = new AbortController();
  /** What a `Retry-After` asked for. */
  private readonly pause: { until: number };

  constructor(
    private readonly url: string,
    private readonly access: HttpAccess,
    /** The root element of the documents, by which they are told from a login or maintenance page. */
    private readonly root: string,
    memory: Memory = new Map(),
  ) {
    this.pause = recall(memory, 'retry-after', { until: 0 });
    this.name = withoutQuery(url);
    // NTLM logs in a connection, not a request.
    this.transport = new Transport({ ...access, connections: access.login?.kind === 'ntlm' ? 1 : undefined }, memory);
    this.get = withLogin(this.transport, this.name, access.login, memory);
  }

  /** A 500 is thrown as `refused` and not tried again, since it may be this one request that the server cannot do. */
  async getXml(parameters: Record<string, string>, retries = this.access.retries): Promise<string> {
    return (await this.request(parameters, retries, (answer) => this.interpret(answer))).document;
  }

  /**
   * For a protocol whose documents hold its errors, so that a 500 is a fault of the moment and is tried again. So is
   * an answer for which `parse` throws a `FormatError`.
   */
  getDocument<T>(parameters: Record<string, string>, parse: (xml: string) => T): Promise<Reply<T>> {
    return this.request(parameters, this.access.retries, (answer): Outcome<T> => {
      if (answer.status === 500) return { problem: 'answered HTTP 500.' };
      const isOwnError = isOwnErrorStatus(answer.status) && this.holdsError(decodeText(answer.body));
      const outcome = this.interpret(isOwnError ? { ...answer, status: 200 } : answer);
      try {
        return 'document' in outcome ? { document: parse(outcome.document) } : outcome;
      } catch (error) {
        if (!(error instanceof FormatError)) throw error;
        return { problem: `gave XML that is not well-formed (${error.message})` };
      }
    });
  }

  /** For an error in the server's own words, which may echo what we sent. */
  failure(problem: string, cure?: string, code: ErrorCode = 'unreachable'): SitemapperError {
    const { password, token, clientSecret } = { ...this.access.login } as Record<string, string | undefined>;
    return new SitemapperError(code, `${this.name} ${withoutSecrets(problem, [password, token, clientSecret])}`, cure);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.transport.close();
  }

  private async request<T>(
    parameters: Record<string, string>,
    retries: number,
    interpret: (answer: Answer) => Outcome<T>,
  ): Promise<Reply<T>> {
    const url = new URL(this.url);
    for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
    // Not every server reads + as a space.
    url.search = url.search.replaceAll('+', '%20');

    for (let attempt = 0; ; attempt++) {
      if (sharedTime() < this.pause.until) throw this.failure('is left alone for a while, after a Retry-After.');
      const outcome = await this.get(url).then(interpret, (error: unknown) => {
        if (error instanceof SitemapperError) throw error;
        return describe(error, this.access);
      });
      if ('document' in outcome) return { ...outcome, wasRepeated: attempt > 0 };
      const { problem, cure, waitMs = 0 } = outcome;
      if (attempt >= retries || waitMs > LONGEST_WAIT_MS || this.closing.signal.aborted) {
        this.pause.until = Math.max(this.pause.until, sharedTime() + Math.min(waitMs, LONGEST_PAUSE_MS));
        throw this.failure(problem, cure);
      }
      const backoffMs = backOff(attempt + 1, FIRST_WAIT_MS, LONGEST_WAIT_MS);
      await sleep(Math.max(waitMs, backoffMs), undefined, { signal: this.closing.signal });
    }
  }

  private interpret({ status, headers, body }: Answer): Outcome<string> {
    if (PASSING_STATUSES.includes(status))
      return { problem: `answered HTTP ${status}.`, waitMs: retryAfterMs({ headers }, Date.now()) };
    if (status === 500) throw this.failure('answered HTTP 500.', undefined, 'refused');
    if (status === 401 || status === 403)
      throw this.failure(`answered HTTP ${status}.`, 'Check the login in <Source>, and what it may read.', 'login');
    // Following it could take the login to another host.
    if (status >= 300 && status < 400) {
      throw this.failure(
        `redirects to ${withoutQuery(String(headers.location))}.`,
        'If that is its new address, put it in <Source url>; if it is a login page, add a login.',
      );
    }
    if (status !== 200) throw this.failure(`answered HTTP ${status}.`, 'Check the url in <Source>.');
    const text = decodeText(body);
    if (this.hasRoot(text)) return { document: text };
    const isPage = /<html|<!doctype html/i.test(text);
    const other = isPage ? 'a web page, perhaps for a login or maintenance,' : 'something else';
    return {
      problem: `answered with ${text.trim() === '' ? 'nothing' : other} in place of <${this.root}>.`,
      cure: 'If it goes on, check the url and the login in <Source>.',
    };
  }

  private hasRoot(text: string): boolean {
    return new RegExp(`<(\\w+:)?${this.root}[\\s>/]`, 'i').test(text.slice(0, 2000));
  }

  private holdsError(text: string): boolean {
    return this.hasRoot(text) && /<(\w+:)?error\s/.test(text);
  }
}

function describe(error: unknown, { timeoutSeconds }: HttpAccess): PassingFailure {
  if (error instanceof Error && error.name === 'TimeoutError')
    return {
      problem: `did not answer within ${timeoutSeconds} s.`,
      cure: 'If it is just slow, raise <Source timeout>.',
    };
  const reason = messageOf(error);
  const cure = /certificate/i.test(reason) ? 'For a private authority, name its PEM file in <Source ca>.' : undefined;
  return { problem: `cannot be reached (${reason}).`, cure };
}
