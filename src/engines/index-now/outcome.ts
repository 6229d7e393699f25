import { messageOf } from '../../platform/errors.js';

/** What came of one submission. */
export interface Outcome {
  isSent: boolean;
  /** The endpoint may have taken it, so it counts against a repeat. */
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
// These take the administrator to mend.
const REFUSED_MS = 10 * 60_000;

export function outcomeOf(status: number, retryAfterMs: number | undefined, keyUrl: string): Outcome {
  const sent = { isSent: true, mayHaveArrived: true, pauseMs: 0 };
  const failed = (pauseMs: number, message: string, isAboutEndpoint = false): Outcome => ({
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

export function outcomeOfError(error: unknown): Outcome {
  const { code = '' } = error as NodeJS.ErrnoException;
  return {
    isSent: false,
    mayHaveArrived: !/^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/.test(code),
    pauseMs: SOON_MS,
    isAboutEndpoint: true,
    message: `cannot be reached (${messageOf(error)}). The URLs stay in the queue. If a proxy is needed, set HTTPS_PROXY.`,
  };
}
