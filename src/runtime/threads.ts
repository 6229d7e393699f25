import { createRenderer } from '../publish/xslt/renderer.js';
import { refreshInBackground } from '../refresh/background.js';

/** The work that is done outside the main thread. It is passed in, so that a test can do it in its own time. */
export const THREADS = { refreshInBackground, createRenderer };

export type Threads = typeof THREADS;
