import { setTimeout as sleep } from 'node:timers/promises';

/** The work's result, or undefined if it takes longer than `milliseconds`. The work itself goes on. */
export async function waitAtMost<T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), milliseconds);
  });
  try {
    return await Promise.race([work, deadline]);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits, and tells whether to go on: false, and at once, when the signal comes. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<boolean> {
  return sleep(milliseconds, true, { signal }).catch(() => false);
}

export interface Polling {
  /** Resolves when a look that is under way has ended. */
  stop(): Promise<void>;
}

export type Poll = typeof poll;

/** Calls `look` until stopped, with this pause before each call, so that slow looks never overlap. */
export function poll(milliseconds: number, look: () => unknown): Polling {
  const stopping = new AbortController();
  const running = (async () => {
    while (await pause(milliseconds, stopping.signal)) await look();
  })();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}

/** The wait after this many failures in a row: `firstMs` after one, and twice as long after each further one. */
export function backOff(failures: number, firstMs: number, longestMs: number): number {
  // The power is capped, because 0 times Infinity is not a number.
  return Math.min(longestMs, firstMs * 2 ** Math.min(failures - 1, 64));
}

/** Passes news on at most once in this time, and not before it has passed, so that a quick job stays quiet. */
export function everyFew<T>(milliseconds: number, tell: (news: T) => void): (news: T) => void {
  let toldAt = performance.now();
  return (news) => {
    if (performance.now() - toldAt < milliseconds) return;
    toldAt = performance.now();
    tell(news);
  };
}
