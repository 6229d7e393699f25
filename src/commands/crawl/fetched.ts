import type { Answer } from '../../platform/http-client.js';

export interface Failure {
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

/** To follow the URL in a sentence. */
export function outcomeOf(fetched: Fetched): string {
  return 'failure' in fetched ? fetched.reason : `answers ${fetched.status}`;
}
