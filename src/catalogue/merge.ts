import type { Database } from 'better-sqlite3';
import { inRanges, type Range } from '../model/ranges.js';
import { HELD, OUT_OF_RANGE, PUBLIC, type Status, WITHHELD } from './schema.js';
import type { Totals } from './state.js';

/** What a load speaks for: every number, some disjoint ranges, or just the records that it staged. */
export type Scope = 'everything' | Range[] | 'staged';

/** Which public records count as lost: all that would go, or only those that the source no longer has. */
export type LossKind = 'any' | 'missing';

const IN_SCOPE = 'scope CROSS JOIN records ON priref BETWEEN lower AND upper';
const STAGED_TWIN = 'SELECT 1 FROM staged WHERE priref = records.priref';
const COLUMNS = 'status, lastmod, digest, document, stamp, marks';

/** A staged load on its way into the catalogue: what it would do, the safeguards' means to change that, and doing it. */
export class Merge {
  constructor(
    private readonly db: Database,
    scope: Scope,
    /** The catalogue's totals; not needed for a load of everything. */
    private readonly before: Totals | undefined,
  ) {
    const ranges = scope === 'everything' ? [{ lower: 0, upper: Number.MAX_SAFE_INTEGER }] : scope;
    const insert = db.prepare('INSERT INTO scope VALUES (@lower, @upper)');
    db.transaction(() => {
      db.exec('DELETE FROM scope');
      if (ranges === 'staged') db.exec('INSERT INTO scope SELECT priref, priref FROM staged');
      else for (const range of ranges) insert.run(range);
    })();
  }

  /** The catalogue's totals as they will be, with a count for each of the first `markCount` marks. */
  totals(markCount: number): Totals {
    const having = (status: Status): string => `count(*) FILTER (WHERE status = ${status})`;
    const marks = Array.from({ length: markCount }, (_, bit) => `total(marks >> ${bit} & 1)`);
    const columns = [having(PUBLIC), having(HELD), having(WITHHELD), having(OUT_OF_RANGE), 'count(stamp)', ...marks];
    const sumsIn = (rows: string): number[] =>
      this.db.prepare<[], number[]>(`SELECT ${columns} FROM ${rows}`).raw().get() ?? [];

    const { before } = this;
    const old = before
      ? [before.public, before.held, before.withheld, before.outOfRange, before.inSource, ...before.marked]
      : [];
    const replaced = before ? sumsIn(IN_SCOPE) : [];
    const sums = sumsIn('staged').map((sum, at) => sum + (old[at] ?? 0) - (replaced[at] ?? 0));
    const [published = 0, held = 0, withheld = 0, outOfRange = 0, inSource = 0, ...marked] = sums;
    return { public: published, held, withheld, outOfRange, inSource, marked };
  }

  /** Lets no record become public that is not listed already. Without their stamps, they will be judged again. */
  withholdNewcomers(): void {
    this.db.exec(`
      UPDATE staged SET status = ${WITHHELD}, lastmod = NULL, digest = NULL, document = NULL, stamp = 0
      WHERE status = ${PUBLIC} AND NOT EXISTS (SELECT 1 FROM records WHERE priref = staged.priref AND status >= ${HELD})`);
  }

  /** Lets no record gain an image. */
  withholdNewImages(): void {
    this.db.function('in_both', (images, others) => {
      const kept = new Set(String(others).split(' '));
      return (
        String(images)
          .split(' ')
          .filter((image) => others !== null && kept.has(image))
          .join(' ') || null
      );
    });
    this.db.exec(
      'UPDATE staged SET images = in_both(images, (SELECT images FROM summaries WHERE priref = staged.priref)) WHERE images IS NOT NULL',
    );
  }

  /** Of the records within `ranges`. */
  countLosses(kind: LossKind, ranges: Range[]): number {
    return (
      this.db
        .prepare<[], number>(`SELECT count(*) ${this.lost(kind, PUBLIC, ranges)}`)
        .pluck()
        .get() ?? 0
    );
  }

  /** Keeps the lost records of that status in the sitemaps, as bare numbers. */
  hold(kind: LossKind, status: typeof PUBLIC | typeof HELD, ranges: Range[]): void {
    this.db.exec(`
      INSERT INTO staged (priref, status, revision, marks) SELECT priref, ${HELD}, revision, 0 ${this.lost(kind, status, ranges)}
      ON CONFLICT DO UPDATE SET status = ${HELD}`);
  }

  touches(first: number, last: number): boolean {
    const upper = this.db
      .prepare<[number], number>('SELECT upper FROM scope WHERE lower <= ? ORDER BY lower DESC')
      .pluck()
      .get(last);
    return upper !== undefined && upper >= first;
  }

  /** Queues the records that will come, change or go. It has to see the old rows, so it precedes `apply`. */
  queueNotices(revision: number): void {
    this.db
      .prepare(`INSERT INTO notices (priref, revision) SELECT priref, ? FROM (
          SELECT priref FROM staged LEFT JOIN records USING (priref)
          WHERE staged.status = ${PUBLIC} AND (records.status, records.digest) IS NOT (${PUBLIC}, staged.digest)
          UNION ALL
          SELECT priref FROM ${IN_SCOPE} WHERE status >= ${HELD} AND NOT EXISTS (${STAGED_TWIN} AND status >= ${HELD})
        ) WHERE true ON CONFLICT DO UPDATE SET revision = excluded.revision`)
      .run(revision);
  }

  /** A live source's records come without a summary. An edited one keeps the old until the new has been fetched. */
  applySummaries(revision: number): void {
    const insert = `INSERT INTO summaries SELECT priref, title, images, title IS NULL, 0 FROM staged WHERE status = ${PUBLIC}`;
    this.db.exec(`
      ${insert} AND title IS NOT NULL
      ON CONFLICT DO UPDATE SET (title, images, is_stale) = (excluded.title, excluded.images, 0)
      WHERE (title, images) IS NOT (excluded.title, excluded.images);
      ${insert} AND title IS NULL AND revision = ${revision} ON CONFLICT DO UPDATE SET is_stale = 1`);
  }

  /** The caller holds the transaction. The load added the documents after `from`, up to `to`. */
  apply({ from, to }: { from: number; to: number }): void {
    const staged = COLUMNS.replace(/\w+/g, 'excluded.$&');
    this.db.exec(`
      DELETE FROM records WHERE priref IN (SELECT priref FROM ${IN_SCOPE} WHERE NOT EXISTS (${STAGED_TWIN}));
      INSERT INTO records (priref, revision, ${COLUMNS}) SELECT priref, revision, ${COLUMNS} FROM staged WHERE true
      ON CONFLICT DO UPDATE SET (revision, ${COLUMNS}) = (excluded.revision, ${staged}) WHERE (${COLUMNS}) IS NOT (${staged})`);

    // A copy that lost to another, or a newcomer that was withheld, leaves its document behind.
    const inUse = 'FROM staged WHERE document > @from';
    if (this.db.prepare(`SELECT count(*) ${inUse}`).pluck().get({ from }) !== to - from) {
      this.db.prepare(`DELETE FROM documents WHERE id > @from AND id NOT IN (SELECT document ${inUse})`).run({ from });
    }
  }

  private lost(kind: LossKind, status: Status, ranges: Range[]): string {
    this.db.function('in_ranges', (priref) => Number(inRanges(ranges, Number(priref))));
    const stays = kind === 'any' ? `AND status >= ${HELD}` : '';
    return `FROM ${IN_SCOPE} WHERE status = ${status} AND NOT EXISTS (${STAGED_TWIN} ${stays}) AND in_ranges(priref)`;
  }
}
