import { z } from 'zod';
import { messageOf, SitemapperError } from '../../platform/errors.js';
import { parseJson } from '../../platform/json.js';
import { shortened } from '../../platform/wording.js';
import { NEW_KEY } from './key-file.js';

// Google's refusals, each with its cure. The code says how far one reaches: `login` and `unreachable` concern every
// call, and `refused` one property or URL.

export class OutOfQuota extends SitemapperError {
  constructor(problem: string) {
    super(
      'unreachable',
      problem,
      'Try again later. If it happens every day, lower <SearchConsole sample>, or stop another tool that inspects the same property.',
    );
  }
}

const LONGEST_QUOTE = 200;

const tokenError = z.object({ error: z.string(), error_description: z.string().optional() });
// The older calls name a reason in `errors`, and inspection in `status` or `details`.
const reasons = z.array(z.object({ reason: z.string().optional() })).optional();
const apiError = z.object({
  error: z.object({ message: z.string().optional(), status: z.string().optional(), errors: reasons, details: reasons }),
});

export function tokenFailure(status: number, body: string, email: string, tokenUrl: string): SitemapperError {
  if (status === 429 || status >= 500) return outage(status);
  const refusal = parseJson(body, tokenError);
  if (!refusal) return strangeAnswer(status, tokenUrl);
  const words = refusal.error_description ?? refusal.error;
  const cure = /\b(iat|exp|timeframe)\b/.test(words)
    ? "Set this machine's clock right."
    : `The key or its account may have been deleted or disabled. ${NEW_KEY}`;
  return new SitemapperError('login', `Google refuses the key of ${email}${quoted(words)}.`, cure);
}

export function callFailure(
  status: number,
  body: string,
  email: string,
  endpoint: string,
  subject: string,
): SitemapperError {
  const { error } = parseJson(body, apiError) ?? {};
  const reasonCodes = [
    error?.status,
    ...[error?.errors ?? [], error?.details ?? []].flat().map(({ reason }) => reason),
  ].join();
  const words = quoted(error?.message);
  if (status === 429 || /quota|(rate|daily)_?limit|exhausted/i.test(reasonCodes))
    return new OutOfQuota(`Google's quota is used up${words}.`);
  if (status >= 500) return outage(status);
  if (!error) return strangeAnswer(status, endpoint);
  if (/accessNotConfigured|SERVICE_DISABLED/.test(reasonCodes))
    return new SitemapperError(
      'login',
      `The Search Console API is off in the project of ${email}.`,
      "In Google Cloud's console, choose APIs & Services and Library, and enable Google Search Console API.",
    );
  if (status === 401) return new SitemapperError('login', `Google refuses the login of ${email}${words}.`, NEW_KEY);
  if (status === 403)
    return new SitemapperError('refused', `Google does not let ${email} ${subject}${words}.`, addUser(email));
  return new SitemapperError(
    'refused',
    `Google did not take the request to ${subject}${words}.`,
    'Check that the address can be reached from outside, and that it lies in the property.',
  );
}

export function addUser(email: string): string {
  return `In Search Console, open the property, choose Settings and then Users and permissions, and add ${email} with Full permission.`;
}

export function noConnection(error: unknown, url: string): SitemapperError {
  return new SitemapperError(
    'unreachable',
    `${new URL(url).host} cannot be reached (${messageOf(error)}).`,
    'Try again later. If a proxy is needed, set HTTPS_PROXY.',
  );
}

export function strangeAnswer(status: number, url: string): SitemapperError {
  return new SitemapperError(
    'unreachable',
    `${url} did not answer as Google does (${status}).`,
    "Check <SearchConsole endpoint>, the key file's token_uri, and any proxy on the way.",
  );
}

function outage(status: number): SitemapperError {
  return new SitemapperError('unreachable', `Google is not available (${status}).`, 'Try again later.');
}

function quoted(words: string | undefined): string {
  return words ? ` (${shortened(words.replace(/\s+/g, ' ').replace(/\.$/, ''), LONGEST_QUOTE)})` : '';
}
