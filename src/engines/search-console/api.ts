import { SignJWT } from 'jose';
import { z } from 'zod';
import { Transport } from '../../platform/http-client.js';
import { parseJson } from '../../platform/json.js';
import { withoutSecrets } from '../../platform/wording.js';
import type { SearchConsoleSettings } from '../../settings/schema.js';
import { callFailure, noConnection, strangeAnswer, tokenFailure } from './failures.js';
import { readServiceAccount } from './key-file.js';

const SCOPE = 'https://www.googleapis.com/auth/webmasters';
const JWT_GRANT = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
// The longest that Google allows.
const ASSERTION_SECONDS = 3600;
const RENEW_EARLY_MS = 5 * 60_000;
const TIMEOUT_SECONDS = 30;
const MAX_ANSWER_BYTES = 4 * 1024 * 1024;

const text = z.string().optional();
// Google writes 64-bit numbers as strings.
const count = z.union([z.string().regex(/^\d+$/), z.number()]).optional();

const tokenAnswer = z.object({ access_token: z.string().regex(/^[!-~]+$/), expires_in: z.number() });
const site = z.object({ siteUrl: z.string(), permissionLevel: text });
const siteList = z.object({ siteEntry: z.array(site).optional() });
const sitemapStatus = z.object({
  lastSubmitted: text,
  lastDownloaded: text,
  isPending: z.boolean().optional(),
  errors: count,
  warnings: count,
  contents: z.array(z.object({ type: text, submitted: count })).optional(),
});
const indexStatus = z.object({
  verdict: text,
  coverageState: text,
  robotsTxtState: text,
  indexingState: text,
  pageFetchState: text,
  lastCrawlTime: text,
  googleCanonical: text,
});
const inspectionAnswer = z.object({ inspectionResult: z.object({ indexStatusResult: indexStatus.optional() }) });

export type Site = z.infer<typeof site>;
export type SitemapStatus = z.infer<typeof sitemapStatus>;
export type IndexStatus = z.infer<typeof indexStatus>;

interface Session {
  email: string;
  token: string;
  isValidAt(time: number): boolean;
}

interface Call {
  path: string;
  /** For a message, to follow "does not let the account". */
  subject: string;
  method?: 'PUT';
  body?: object;
}

/** The four calls that we make to Search Console. Every failure is a `SitemapperError` with its cure. */
export class SearchConsoleApi {
  private readonly transport = new Transport({ timeoutSeconds: TIMEOUT_SECONDS, maxBytes: MAX_ANSWER_BYTES });
  private session?: Session;
  private isClosed = false;

  constructor(
    private readonly settings: SearchConsoleSettings,
    private readonly now: () => number = Date.now,
  ) {}

  /** The key file is read for each new token, so it can be replaced while the service runs. */
  async signIn(): Promise<Session> {
    if (this.session?.isValidAt(this.now())) return this.session;
    const { email, tokenUrl, keyId, key } = await readServiceAccount(this.settings.keyFile);
    const askedAt = this.now();
    const iat = Math.floor(askedAt / 1000);
    const assertion = await new SignJWT({ iss: email, scope: SCOPE, aud: tokenUrl, iat, exp: iat + ASSERTION_SECONDS })
      .setProtectedHeader({ alg: 'RS256', typ: 'JWT', kid: keyId })
      .sign(key);
    const { status, body } = await this.send(
      tokenUrl,
      { 'content-type': 'application/x-www-form-urlencoded' },
      String(new URLSearchParams({ grant_type: JWT_GRANT, assertion })),
    );
    const granted = status === 200 && parseJson(body, tokenAnswer);
    if (!granted) throw tokenFailure(status, withoutSecrets(body, [assertion]), email, tokenUrl);
    const renewAt = askedAt + granted.expires_in * 1000 - RENEW_EARLY_MS;
    this.session = { email, token: granted.access_token, isValidAt: (time) => time >= askedAt && time < renewAt };
    return this.session;
  }

  async sites(): Promise<Site[]> {
    return (await this.call({ path: 'webmasters/v3/sites', subject: 'list its properties' }, siteList)).siteEntry ?? [];
  }

  async submit(property: string, url: string): Promise<void> {
    await this.call(
      { path: sitemapPath(property, url), subject: `submit ${url} to ${property}`, method: 'PUT' },
      z.object({}),
    );
  }

  /** Undefined if it has not been submitted. */
  sitemap(property: string, url: string): Promise<SitemapStatus | undefined> {
    return this.call(
      { path: sitemapPath(property, url), subject: `look at ${url} in ${property}` },
      sitemapStatus.optional(),
    );
  }

  async inspect(property: string, url: string): Promise<IndexStatus> {
    // In English, because some reasons come only as prose.
    const body = { inspectionUrl: url, siteUrl: property, languageCode: 'en-US' };
    const call = { path: 'v1/urlInspection/index:inspect', subject: `inspect a page of ${property}`, body };
    return (await this.call(call, inspectionAnswer)).inspectionResult.indexStatusResult ?? {};
  }

  /** Also breaks off the calls that are under way. */
  close(): Promise<void> {
    this.isClosed = true;
    return this.transport.close();
  }

  /** A 404 is an answer only where the schema takes undefined. */
  private async call<T>({ path, subject, method, body: sent }: Call, schema: z.ZodType<T>): Promise<T> {
    const { endpoint } = this.settings;
    const { email, token } = await this.signIn();
    const headers = { authorization: `Bearer ${token}`, ...(sent && { 'content-type': 'application/json' }) };
    const { status, body } = await this.send(endpoint + path, headers, sent && JSON.stringify(sent), method);
    if (status === 404 && schema.safeParse(undefined).success) return undefined as T;
    if (status >= 300) {
      const failure = callFailure(status, withoutSecrets(body, [token]), email, endpoint, subject);
      // Sign in again next time, since the administrator may replace the key file.
      if (failure.code !== 'unreachable') this.session = undefined;
      throw failure;
    }
    const answer = parseJson(body || '{}', schema);
    if (answer === undefined) throw strangeAnswer(status, endpoint);
    return answer;
  }

  private async send(
    url: string,
    ...request: [Record<string, string>, string?, 'PUT'?]
  ): Promise<{ status: number; body: string }> {
    // A transport that was closed before its first request would open again.
    if (this.isClosed) throw noConnection('the service is stopping', url);
    const { status, body } = await this.transport.send(url, ...request).catch((error: unknown) => {
      throw noConnection(error, url);
    });
    return { status, body: String(body) };
  }
}

/** Google gives 1970, or nothing, for what has not happened. */
export function timeIn(written: string | undefined): number | undefined {
  const time = Date.parse(written ?? '');
  return time > 0 ? time : undefined;
}

function sitemapPath(property: string, url: string): string {
  return `webmasters/v3/sites/${encodeURIComponent(property)}/sitemaps/${encodeURIComponent(url)}`;
}
