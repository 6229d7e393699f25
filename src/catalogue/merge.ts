import type { Database } from 'better-sqlite3';
import type { Addressing } from '../domain/addressing.js';
import { inRanges, type Range } from '../domain/ranges.js';
import type { Reason } from '../domain/rules.js';
import { AddressBook } from './addresses.js';
import { countReopened, followParents, holdDescendants } from './descendants.js';
import { GuardResult } from './entry.js';
import { resultSql } from './exclusions.js';
import type { Guard } from './history.js';
import { digestSql, HELD, OUT_OF_RANGE, PUBLIC, type Status, WITHHELD } from './schema.js';
import { IN_SCOPE, NO_CONTENT, RECORD_COLUMNS, STAGED_TWIN, type Staging } from './staging.js';
import type { SomeRecords, Totals } from './state.js';

/** The losses that an edit to the settings was meant to cause: those for these reasons, or outside these ranges. */
export interface Intent {
  reasons: Reason[];
  ranges?: Range[];
}

/** The records that a merge would make public, or give a picture. */
export interface Gains {
  added: number;
  released: number;
  /** Held records that would be public again. */
  returned: number;
  /** A digest of the numbers of those three kinds. */
  digest: number;
  /** Records that get a picture which they did not show. */
  illustrated: number;
  /** Records whose modification time goes back. */
  backdated: number;
  /** The latest modification time of any staged record. */
  newest: number | null;
}

/** The listed records that a merge would drop, by the reason for it. */
export interface Losses {
  reason: Reason | null;
  isIntended: 0 | 1;
  count: number;
  /** How many of them were held already. */
  held: number;
  /** How many have had no new date since they were public. */
  undated: number;
  digest: number;
  first: number;
}

/** The settings by which one record's standing can depend on another's. */
export interface Relations {
  parentGuard?: Guard;
  addressing?: Addressing;
}

/** What the gate keeps a merge from doing. */
export interface Restraint {
  /** Which losses go ahead, if any are held. */
  holdsLossesExcept?: Intent;
  holdsGains: boolean;
  /** Held records stay held though the source gives them as public again. */
  holdsReturns: boolean;
  holdsPictures: boolean;
  /** Public records keep the content that they have. */
  keepsContent: boolean;
}

const OLD_ROW = 'FROM records WHERE priref = staged.priref';
const OLD_IMAGES = '(SELECT coalesce(images, former_images) FROM summaries WHERE priref = staged.priref)';
const GAINS_PICTURE = `CASE WHEN staged.images IS NULL OR staged.images IS ${OLD_IMAGES} THEN false
  ELSE staged.images IS NOT in_both(staged.images, ${OLD_IMAGES}) END`;
const WITHOUT_CONTENT = `reason = 'held back', ${NO_CONTENT}, rival = NULL`;
const TOTALS: Record<Exclude<keyof Totals, 'filled'>, string> = {
  public: `total(status = ${PUBLIC})`,
  held: `total(status = ${HELD})`,
  withheld: `total(status = ${WITHHELD})`,
  outOfRange: `total(status = ${OUT_OF_RANGE})`,
  heldBack: `total(reason = 'held back')`,
  underClosedParent: `total(reason = 'closed parent')`,
  inSource: 'count(stamp)',
};

/** Takes staged rows into the catalogue, in three steps: count what they would change, restrain that, and apply it. */
export class Merge {
  /** Only where the deep links have a field. */
  private readonly addresses?: AddressBook;
  private readonly parentGuard?: Guard;
  /** Known once `relate` has looked at all links. */
  orphans?: SomeRecords;

  constructor(
    private readonly db: Database,
    readonly staging: Staging,
    private readonly before: Totals | undefined,
    { addressing, parentGuard }: Relations,
  ) {
    this.parentGuard = parentGuard;
    this.addresses = addressing && new AddressBook(db, addressing);
    const { scope } = staging;
    const ranges = scope === 'everything' ? [{ lower: 0, upper: Number.MAX_SAFE_INTEGER }] : scope;
    const insert = db.prepare('INSERT INTO scope VALUES (@lower, @upper)');
    db.transaction(() => {
      db.exec('DELETE FROM scope');
      if (ranges === 'staged') db.exec('INSERT INTO scope SELECT priref, priref FROM staged');
      else for (const range of ranges) insert.run(range);
    })();
    db.function('in_both', (images, others) => {
      const kept = new Set(others === null ? [] : String(others).split(' '));
      const both = String(images)
        .split(' ')
        .filter((image) => kept.has(image));
      return both.join(' ') || null;
    });
  }

  /** The catalogue's totals as they will be, with a count for each of the first `fieldCount` counted fields. */
  totals(fieldCount: number): Totals {
    const names = Object.keys(TOTALS) as (keyof typeof TOTALS)[];
    const fieldCounts = Array.from({ length: fieldCount }, (_, bit) => `total(filled_fields >> ${bit} & 1)`);
    const sumsIn = (rows: string): number[] =>
      this.db
        .prepare<[], number[]>(`SELECT ${[...Object.values(TOTALS), ...fieldCounts]} FROM ${rows}`)
        .raw()
        .get() ?? [];

    const before = this.staging.scope === 'everything' ? undefined : this.before;
    const old = before ? [...names.map((name) => before[name]), ...before.filled] : [];
    const replaced = before ? sumsIn(IN_SCOPE) : [];
    const sums = sumsIn('staged').map((sum, at) => sum + (old[at] ?? 0) - (replaced[at] ?? 0));
    return {
      ...Object.fromEntries(names.map((name, at) => [name, sums[at]])),
      filled: sums.slice(names.length),
    } as Totals;
  }

  /** Settles what one record's standing takes from another's, before anything is counted. */
  relate(): void {
    this.orphans = this.parentGuard && followParents(this.db, this.parentGuard, this.staging.scope === 'everything');
    this.addresses?.assign();
  }

  reopened(): number {
    return this.parentGuard ? countReopened(this.db) : 0;
  }

  /** A modification time has to go back by over `slackMs` to count. */
  gains(slackMs: number): Gains {
    const from = (status: string): string => `FILTER (WHERE staged.status = ${PUBLIC} AND records.status ${status})`;
    return this.db
      .prepare<[number], Gains>(`SELECT count(*) ${from('IS NULL')} AS added, count(*) ${from(`< ${HELD}`)} AS released,
          count(*) ${from(`= ${HELD}`)} AS returned, total(${digestSql('priref')}) ${from(`IS NOT ${PUBLIC}`)} AS digest,
          total(${GAINS_PICTURE}) AS illustrated, total(staged.modified < records.modified - ?) AS backdated,
          max(staged.modified) AS newest
        FROM staged LEFT JOIN records USING (priref)`)
      .get(slackMs) as Gains;
  }

  /**
   * The first record that would gain a picture, or become public with the guard's field empty; and whether anything
   * that the guard withheld is among those.
   */
  unguardedGains(guard: Guard): { first: number | null; hasRelease: 0 | 1 | null } {
    const isEmpty = `${resultSql(guard)} = '${GuardResult.Empty}'`;
    const gains =
      guard.of === 'pictures'
        ? GAINS_PICTURE
        : `${isEmpty} AND NOT EXISTS (SELECT 1 ${OLD_ROW} AND status = ${PUBLIC})`;
    return this.db
      .prepare<[string], ReturnType<Merge['unguardedGains']>>(`SELECT min(priref) AS first,
          max(EXISTS (SELECT 1 FROM exclusions WHERE guard = ? AND priref = staged.priref AND ${isEmpty})) AS hasRelease
        FROM staged WHERE status = ${PUBLIC} AND ${gains}`)
      .get(guard.key) as ReturnType<Merge['unguardedGains']>;
  }

  /** Records that are held already count too, also outside the scope, because accepting the hold would drop them. */
  losses(intent: Intent): Losses[] {
    const stillHeld = `UNION ALL SELECT priref, status, revision, modified, public_stamp, stamp, reason, 0 FROM records
      WHERE status = ${HELD} AND reason IS NOT 'held back' AND priref NOT IN (SELECT priref FROM ${IN_SCOPE})`;
    const rows = `${this.lost(intent)} ${this.before?.held && this.staging.scope !== 'everything' ? stillHeld : ''}`;
    return this.db
      .prepare<[], Losses>(`SELECT reason, isIntended, count(*) AS count, total(status = ${HELD}) AS held,
        total(stamp = public_stamp) AS undated, total(${digestSql('priref')}) AS digest, min(priref) AS first FROM (${rows}) GROUP BY 1, 2`)
      .all();
  }

  /** Withholds the held records that the source has but cannot give, which would otherwise outlast the hold. */
  giveUpOnUnreadable(): void {
    this.db.exec(
      `UPDATE staged SET status = ${WITHHELD}, reason = 'unreadable' WHERE status = ${HELD} OR reason = 'held back'`,
    );
  }

  restrain({ holdsLossesExcept, holdsGains, holdsReturns, holdsPictures, keepsContent }: Restraint): void {
    const was = (status: Status): string => `EXISTS (SELECT 1 ${OLD_ROW} AND status = ${status})`;
    const wasExcluded = `priref IN (SELECT priref FROM exclusions WHERE guard NOT LIKE 'pictures %')`;
    const steps = [
      // A held record stays in the sitemaps as a bare URL.
      holdsLossesExcept &&
        `INSERT INTO staged (priref, status, revision, filled_fields, reason, modified, public_stamp, number_key)
          SELECT priref, ${HELD}, revision, 0, reason, modified, public_stamp, (SELECT number_key FROM records WHERE priref = lost.priref)
          FROM (${this.lost(holdsLossesExcept)}) AS lost WHERE NOT isIntended
          ON CONFLICT DO UPDATE SET status = ${HELD}, public_stamp = excluded.public_stamp,
            number_key = coalesce(number_key, excluded.number_key)`,
      holdsGains &&
        `UPDATE staged SET status = ${HELD}, ${WITHOUT_CONTENT}
          WHERE status = ${PUBLIC} AND ${was(HELD)} AND ${holdsReturns || wasExcluded};
        UPDATE staged SET status = ${WITHHELD}, ${WITHOUT_CONTENT}
          WHERE status = ${PUBLIC} AND NOT ${was(PUBLIC)} AND NOT ${was(HELD)}`,
      holdsPictures && `UPDATE staged SET images = in_both(images, ${OLD_IMAGES}) WHERE images IS NOT NULL`,
      keepsContent &&
        `UPDATE staged SET (lastmod, digest, document, revision) = (SELECT lastmod, digest, document, revision ${OLD_ROW}),
          title = coalesce((SELECT title FROM summaries WHERE priref = staged.priref), title),
          card = iif(EXISTS (SELECT 1 FROM cards WHERE priref = staged.priref), NULL, card)
          WHERE status = ${PUBLIC} AND (document IS NULL) = (SELECT document IS NULL ${OLD_ROW});
        UPDATE staged SET modified = (SELECT modified ${OLD_ROW}) WHERE modified < (SELECT modified ${OLD_ROW})`,
    ];
    for (const step of steps) if (step) this.db.exec(step);
    if (holdsGains && this.parentGuard) holdDescendants(this.db, this.staging.scope === 'everything');
    if (!this.addresses) return;
    this.db.exec(`UPDATE staged SET address = (SELECT address ${OLD_ROW}) WHERE status = ${HELD}`);
    if (keepsContent)
      this.db.exec(`UPDATE staged SET (address, rival) = (SELECT address, rival ${OLD_ROW})
        WHERE status = ${PUBLIC} AND (SELECT address ${OLD_ROW}) IS NOT NULL`);
    this.addresses.settle(this.staging.revision);
  }

  touches(first: number, last: number): boolean {
    const upper = this.db
      .prepare<[number], number>('SELECT upper FROM scope WHERE lower <= ? ORDER BY lower DESC')
      .pluck()
      .get(last);
    return upper !== undefined && upper >= first;
  }

  /** Queues the records that will come, change or go. It has to see the old rows, so it precedes `apply`. */
  queueNotices(): void {
    this.db
      .prepare(`INSERT INTO notices (priref, former_address, revision) SELECT *, ? FROM (
          SELECT priref, nullif(records.address, staged.address) FROM staged LEFT JOIN records USING (priref)
          WHERE staged.status = ${PUBLIC}
            AND (records.status, records.digest, records.address) IS NOT (${PUBLIC}, staged.digest, staged.address)
          UNION ALL
          SELECT priref, address FROM ${IN_SCOPE} WHERE status >= ${HELD} AND NOT EXISTS (${STAGED_TWIN} AND status >= ${HELD})
        ) WHERE true
        ON CONFLICT DO UPDATE SET revision = excluded.revision, former_address = coalesce(former_address, excluded.former_address)`)
      .run(this.staging.revision);
  }

  /** A live source's records come without a summary. An edited one keeps the old until the new has been fetched. */
  applySummaries(): void {
    const columns = 'title, images, is_stale, filled_fields, valid_until, former_images';
    const insert = `INSERT INTO summaries (priref, ${columns})
      SELECT priref, title, images, title IS NULL, coalesce(filled_image_fields, 0), images_valid_until, NULL
      FROM staged WHERE status = ${PUBLIC}`;
    const staged = columns.replace(/\w+/g, 'excluded.$&');
    this.db.exec(`
      ${insert} AND title IS NOT NULL
      ON CONFLICT DO UPDATE SET (${columns}) = (${staged}) WHERE (${columns}) IS NOT (${staged});
      ${insert} AND title IS NULL AND revision = ${this.staging.revision} ON CONFLICT DO UPDATE SET is_stale = 1`);
  }

  /** The caller holds the transaction. */
  apply(): void {
    const staged = RECORD_COLUMNS.replace(/\w+/g, 'excluded.$&');
    this.db.exec(`
      DELETE FROM records WHERE priref IN (SELECT priref FROM ${IN_SCOPE} WHERE NOT EXISTS (${STAGED_TWIN}));
      INSERT INTO records (priref, revision, ${RECORD_COLUMNS}) SELECT priref, revision, ${RECORD_COLUMNS} FROM staged WHERE true
      ON CONFLICT DO UPDATE SET (revision, ${RECORD_COLUMNS}) = (excluded.revision, ${staged}) WHERE (${RECORD_COLUMNS}) IS NOT (${staged})`);

    this.addresses?.apply();

    // A copy that lost to another, or a record that was held back, leaves its document behind.
    const { after: from, last } = this.staging.documents;
    const inUse = 'FROM staged WHERE document > @from';
    if (this.db.prepare(`SELECT count(*) ${inUse}`).pluck().get({ from }) !== last - from) {
      this.db.prepare(`DELETE FROM documents WHERE id > @from AND id NOT IN (SELECT document ${inUse})`).run({ from });
    }
  }

  /** The listed records in the scope that would not be public. */
  private lost({ reasons, ranges }: Intent): string {
    this.db.function('is_intended', (priref, reason) =>
      Number(reasons.includes(reason as Reason) || (ranges !== undefined && !inRanges(ranges, Number(priref)))),
    );
    return `SELECT records.priref, records.status, records.revision, records.modified,
        iif(records.status = ${PUBLIC}, records.stamp, records.public_stamp) AS public_stamp, staged.stamp,
        iif(staged.priref IS NULL, 'absent', staged.reason) AS reason, is_intended(records.priref, staged.reason) AS isIntended
      FROM scope CROSS JOIN records ON records.priref BETWEEN lower AND upper LEFT JOIN staged USING (priref)
      WHERE records.status >= ${HELD} AND staged.status IS NOT ${PUBLIC}`;
  }
}
