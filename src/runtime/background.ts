import { poll } from '../platform/timers.js';
import { warmUp } from '../publish/pages/warm-up.js';
import { createRenderer } from '../publish/xslt/renderer.js';
import { keepRefreshing, type RefreshLoop, type RefreshNews } from '../refresh/loop.js';
import { RefreshPool } from '../refresh/pool.js';
import type { RefreshJob } from '../refresh/runner.js';
import { RefreshThread } from '../refresh/thread.js';

// One for the process, so that its threads outlive an edit to the settings.
const pool = new RefreshPool(() => new RefreshThread());

/** How work is done beside the requests: in threads, and at intervals. It is passed in, so that a test needs neither. */
export const BACKGROUND = {
  keepRefreshing: (job: RefreshJob, tell: (news: RefreshNews) => void): RefreshLoop => keepRefreshing(job, tell, pool),
  createRenderer,
  warmUp,
  poll,
  /** The clock for Search Console's pauses, tokens and daily quota. */
  now: (): number => Date.now(),
};

export type Background = typeof BACKGROUND;
