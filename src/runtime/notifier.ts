import type { Sending } from '../engines/index-now.js';
import { keyFileOf } from '../engines/index-now-key.js';
import type { Log } from '../platform/log.js';
import { type Poll, waitAtMost } from '../platform/timers.js';
import type { Settings } from '../settings/settings.js';
import type { Collection } from './collection.js';

const LOOK_EVERY_MS = 1000;
// A submission that is under way gets this long to be answered and taken off the queue.
const PATIENCE_MS = 3000;

export interface Notifier {
  sendingOf(name: string): Sending | undefined;
  stop(): Promise<void>;
}

/** Keeps sending the databases' IndexNow queues. */
export async function startNotifying(
  settings: Settings,
  databases: Collection[],
  log: Log,
  poll: Poll,
): Promise<Notifier | undefined> {
  const { indexNow, publicUrl, hasPublicUrl } = settings;
  if (!indexNow) return undefined;
  const notifying = databases.filter(({ settings: database }) => {
    if (!database.notifies) return false;
    const { url, isOurs } = keyFileOf(indexNow.key, publicUrl, database);
    if (!isOurs)
      log.warn(
        `${database.name}: IndexNow looks for the key at ${url}. Put a text file there that holds only the key.`,
      );
    else if (!hasPublicUrl) log.warn(`${database.name}: nothing is sent to IndexNow until PublicUrl is set.`);
    return hasPublicUrl || !isOurs;
  });

  // Loaded only here, because it brings an HTTP client with it.
  const sender = new (await import('../engines/index-now.js')).IndexNowSender({ ...settings, indexNow }, log);
  let isStopping = false;
  const polling = poll(LOOK_EVERY_MS, async () => {
    // A search engine that came for a URL would only get a 503 from a database that is not ready.
    for (const database of notifying) if (database.isReady && !isStopping) await sender.send(database.settings);
  });
  return {
    sendingOf: (name) => sender.sendingOf(name),
    async stop() {
      isStopping = true;
      const stopped = polling.stop();
      await waitAtMost(PATIENCE_MS, stopped);
      await sender.close();
      await stopped;
    },
  };
}
