import type { Database } from 'better-sqlite3';
import type { Summary } from './entry.js';
import { PUBLIC } from './schema.js';

export interface NumberedSummary extends Summary {
  priref: number;
  /** Bit n is set if the record has the nth of the fields that `Images` names. Kept for live sources only. */
  marks: number;
}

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

  storedOf(priref: number): Pick<NumberedSummary, 'images' | 'marks'> {
    const query = 'SELECT images, marks FROM summaries WHERE priref = ?';
    const row = this.db.prepare<[number], { images: string | null; marks: number }>(query).get(priref);
    return { images: row?.images?.split(' ') ?? [], marks: row?.marks ?? 0 };
  }

  /** Some of the records that have this bit in their marks. */
  marked(bit: number, limit: number): number[] {
    const query = 'SELECT priref FROM summaries WHERE marks >> ? & 1 LIMIT ?';
    return this.db.prepare<number[], number>(query).pluck().all(bit, limit);
  }

  unmark(bit: number): void {
    this.db.prepare('UPDATE summaries SET marks = marks & ~(1 << ?)').run(bit);
  }

  differ(summaries: NumberedSummary[]): boolean {
    const differs = this.db.prepare('SELECT 1 FROM summaries WHERE priref = ? AND (title, images) IS NOT (?, ?)');
    return summaries.some((summary) => differs.get(summary.priref, ...columnsOf(summary)) !== undefined);
  }

  update(summaries: NumberedSummary[]): void {
    const update = this.db.prepare(
      'UPDATE summaries SET title = ?, images = ?, marks = ?, is_stale = 0 WHERE priref = ?',
    );
    for (const summary of summaries) update.run(...columnsOf(summary), summary.marks, summary.priref);
  }

  /** Forgets what was chosen under other settings. Where they are wanted, every public record awaits a new one. */
  reset(areWanted: boolean): void {
    this.db.exec('DELETE FROM summaries');
    if (areWanted)
      this.db.exec(`INSERT INTO summaries SELECT priref, NULL, NULL, 1, 0 FROM records WHERE status = ${PUBLIC}`);
  }
}

export function columnsOf(summary: Summary | undefined): [title: string | null, images: string | null] {
  return [summary?.title ?? null, summary?.images.join(' ') || null];
}
