import type { Database } from 'better-sqlite3';
import { PUBLIC } from './schema.js';

/** The writer's side of the titles and images. Triggers remove them with their record, and date their changes. */
export class Summaries {
  constructor(private readonly db: Database) {}

  /** The next public records whose summary is missing or may be out of date. */
  staleFrom(priref: number, limit: number): number[] {
    return this.db
      .prepare<number[], number>('SELECT priref FROM summaries WHERE is_stale AND priref >= ? ORDER BY priref LIMIT ?')
      .pluck()
      .all(priref, limit);
  }

  markStale(): void {
    this.db.exec('UPDATE summaries SET is_stale = 1');
  }

  /** Whether any record has this bit in its marks. */
  hasMark(bit: number): boolean {
    return this.db.prepare('SELECT 1 FROM summaries WHERE marks >> ? & 1').get(bit) !== undefined;
  }

  get hasImages(): boolean {
    return this.db.prepare('SELECT 1 FROM summaries WHERE images IS NOT NULL').get() !== undefined;
  }

  /** Stops showing what was chosen under other settings. Where they are wanted, every public record awaits a new one. */
  reset(areWanted: boolean): void {
    this.db.exec(
      areWanted
        ? `UPDATE summaries SET (title, images, is_stale, marks, former_images) = (NULL, NULL, 1, 0, coalesce(images, former_images));
          INSERT OR IGNORE INTO summaries SELECT priref, NULL, NULL, 1, 0, NULL FROM records WHERE status = ${PUBLIC}`
        : 'DELETE FROM summaries',
    );
  }
}
