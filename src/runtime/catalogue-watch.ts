import { isCatalogueError } from '../catalogue/files.js';
import { CatalogueReader, type Snapshot } from '../catalogue/reader.js';
import { hasCode, SitemapperError } from '../platform/errors.js';
import type { Poll, Polling } from '../platform/timers.js';

const LOOK_EVERY_MS = 1000;
// Verifying reads the whole file. Without this pause, an error with another cause would start it at every request.
const VERIFY_EVERY_MS = 60_000;

/** Keeps a catalogue open for reading, and has it made again when it is deleted or damaged. */
export class CatalogueWatch {
  private reader?: CatalogueReader;
  private last?: { catalogue: CatalogueReader; snapshot: Snapshot; at: number };
  private isSuspect = false;
  private suspectedAt = -Infinity;
  private readonly polling: Polling;

  constructor(
    private readonly file: string,
    /** Resolves when that refresh has ended. */
    private readonly ask: (command: 'refresh' | 'verify') => Promise<unknown>,
    poll: Poll,
  ) {
    this.polling = poll(LOOK_EVERY_MS, () => this.look());
  }

  read(): { catalogue: CatalogueReader; snapshot: Snapshot } | undefined {
    if (this.isSuspect) return undefined;
    try {
      this.reader ??= CatalogueReader.tryOpen(this.file);
      // Taking a snapshot locks the file, so it is reused within a millisecond. No change is dated more finely.
      const now = Date.now();
      if (this.last?.at === now) return this.last;
      const snapshot = this.reader?.snapshot();
      this.last = this.reader && snapshot && { catalogue: this.reader, snapshot, at: now };
      return this.last;
    } catch (error) {
      // Refresh reports the cause, with the cure.
      this.closeReader();
      this.suspectDamage(error);
      return undefined;
    }
  }

  /** Rethrows a request's error, as a 503 if it came from the catalogue. */
  readonly fail = (error: unknown): never => {
    this.suspectDamage(error);
    throw isCatalogueError(error) ? notLoaded() : error;
  };

  /** Asks for a new catalogue if the open one has been deleted or replaced. */
  async look(): Promise<void> {
    const { reader } = this;
    if (!(await reader?.isOrphaned()) || reader !== this.reader) return;
    this.closeReader();
    this.ask('refresh');
  }

  close(): void {
    this.polling.stop();
    this.closeReader();
  }

  /** After damage nothing is served until the file has been verified, since a missing row would pass for a 404. */
  private suspectDamage(error: unknown): void {
    if (!isCatalogueError(error) || hasCode(error, 'SQLITE_BUSY')) return;
    if (performance.now() - this.suspectedAt < VERIFY_EVERY_MS) return;
    [this.isSuspect, this.suspectedAt] = [true, performance.now()];
    // Windows cannot rename an open file.
    this.closeReader();
    this.ask('verify').then(() => {
      this.isSuspect = false;
    });
  }

  /** The next read opens the catalogue again. */
  closeReader(): void {
    this.reader?.close();
    this.reader = undefined;
    this.last = undefined;
  }
}

export function notLoaded(): SitemapperError {
  return new SitemapperError('unavailable', 'This database is not loaded yet. Please try again later.');
}
