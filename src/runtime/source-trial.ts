import { messageOf, SitemapperError } from '../platform/errors.js';
import { fingerprint } from '../platform/fingerprint.js';
import { waitAtMost } from '../platform/timers.js';
import { readRanges } from '../refresh/ranges.js';
import { holdingsOf } from '../settings/invalidation.js';
import type { DatabaseSettings, Settings } from '../settings/settings.js';
import { LOCKOUT_PAUSE_MS } from '../sources/accounts.js';
import { createSource, descriptorOf } from '../sources/descriptors.js';
import type { Source } from '../sources/source.js';

// A source that is merely slow exists.
const PATIENCE_MS = 8000;

/**
 * Tries each source and .inf that an edit names anew. A mistyped one would take a database down that is being served.
 * At a start there is nothing to fall back on, and one that is away may come back, so there it is not done.
 */
export class SourceTrial {
  /** A refused edit is tried again and again, and a refused login must not be. */
  private readonly failedLogins = new Map<string, { failure: string; at: number }>();

  /** Throws one error with a line for each that cannot be reached. */
  async tryNewSources(settings: Settings, previous: Settings): Promise<void> {
    const known = previous.databases.map((database) => fingerprint(holdingsOf(database)));
    const changed = settings.databases.filter((database) => !known.includes(fingerprint(holdingsOf(database))));
    const failures = await Promise.all(changed.map((database) => this.failureOf(database, settings)));
    if (failures.some(Boolean)) throw new SitemapperError('settings', failures.filter(Boolean).join('\n'));
  }

  private async failureOf(database: DatabaseSettings, { pathMaps }: Settings): Promise<string | undefined> {
    const failureIn = (work: Promise<unknown>): Promise<string | undefined> =>
      waitAtMost(
        PATIENCE_MS,
        work.then(() => undefined, messageOf),
      );
    const ofInf = await failureIn(readRanges(database));
    if (ofInf) return `${database.location?.place ?? database.sourcePlace} ${ofInf}`;

    const { source: settings } = database;
    const key = fingerprint(settings, database.location?.path);
    const known = this.failedLogins.get(key);
    let failure = known && performance.now() - known.at < LOCKOUT_PAUSE_MS ? known.failure : undefined;
    if (!failure) {
      const source = await createSource(database, pathMaps);
      failure = await failureIn(touch(source)).finally(() => source.close());
      if (failure && descriptorOf(settings).logsIn) this.failedLogins.set(key, { failure, at: performance.now() });
    }
    return failure && `${database.sourcePlace} ${failure}`;
  }
}

/** The least that shows that it is there, with its database, table, search or format. */
async function touch(source: Source): Promise<unknown> {
  if (source.kind === 'harvest') return source.harvest()[Symbol.asyncIterator]().next();
  await source.look();
  return source.kind === 'query' && source.countIn({ lower: 1, upper: 1 });
}
