import type { Database, Statement } from 'better-sqlite3';
import type { RecordKey } from '../domain/ancestry.js';
import type { Card, TopicKind } from '../domain/cards.js';
import { EVERY_NUMBER, type Range } from '../domain/ranges.js';
import { Drawer, EVERY_KEY, keyIn, STRETCH, stretchWordOf } from './filing.js';
import { unpackCard } from './packed-cards.js';
import { COMMITTED_AT, LIMITED, PUBLIC } from './schema.js';

/** A public record, as other pages may know it. */
export interface Described {
  priref: number;
  /** Absent until the source has been read under today's settings. The title may be there before. */
  card?: Card;
  title?: string;
  firstImage?: string;
  address?: string;
  changedAt: number;
}

export interface CountedTopic {
  kind: TopicKind;
  slug: string;
  count: number;
}

const MAX_NAMED = 20;

type Row = Record<'card' | 'title' | 'images' | 'address', string | null> & { changedAt: number };

/** The queries on the cards. None reads many more rows than a page shows, but for a search, which watches the time. */
export class CardIndex {
  private readonly row: Statement<[number], Row>;
  private readonly filed: Statement<number[], number>;
  private readonly keysDate: Statement<[string], number>;
  private readonly lastDate: Statement<[], number>;
  private readonly firstUnread: Statement<[], number>;
  private readonly lastHasCard: Statement<[], number>;
  private readonly topicRow: Statement<[number], CountedTopic>;
  private readonly topicRows: Record<'alphabetical' | 'largest', Statement<unknown[], CountedTopic>>;
  private readonly matching: Statement<[string, bigint, number], number>;

  constructor(db: Database) {
    this.row = db.prepare(`SELECT card, title, images, address, ${COMMITTED_AT} AS changedAt
      FROM records JOIN revisions ON id = revision LEFT JOIN summaries USING (priref) LEFT JOIN cards USING (priref)
      WHERE priref = ? AND status = ${PUBLIC}`);
    const numbers = <Parameters extends unknown[]>(query: string): Statement<Parameters, number> =>
      db.prepare<unknown[], number>(query).pluck() as unknown as Statement<Parameters, number>;
    this.filed = numbers(
      `SELECT priref FROM filings WHERE key = ? AND priref BETWEEN ? AND ? ORDER BY priref ${LIMITED}`,
    );
    this.keysDate = numbers(`SELECT ${COMMITTED_AT} FROM revisions
      WHERE id = (SELECT max(revision) FROM json_each(?) CROSS JOIN filing_revisions ON filing_revisions.key = value)`);
    this.lastDate = numbers(`SELECT ${COMMITTED_AT} FROM revisions ORDER BY id DESC LIMIT 1`);
    this.firstUnread = numbers('SELECT priref FROM summaries WHERE title IS NULL');
    this.lastHasCard = numbers(
      'SELECT card NOT NULL FROM summaries LEFT JOIN cards USING (priref) ORDER BY priref DESC',
    );
    this.matching = numbers(`SELECT rowid FROM card_words(?) WHERE rowid >= ? ORDER BY rowid ${LIMITED}`);
    const topics = 'SELECT kind, slug, count FROM topics';
    this.topicRow = db.prepare(`${topics} WHERE key = ?`);
    this.topicRows = {
      alphabetical: db.prepare(`${topics} WHERE kind = ? AND slug >= ? ORDER BY slug ${LIMITED}`),
      largest: db.prepare(`${topics} WHERE kind = ? ORDER BY count DESC, slug ${LIMITED}`),
    };
  }

  /** Undefined for any record that is not public. Whatever names a record to a visitor gets it from here. */
  get(priref: number): Described | undefined {
    const row = this.row.get(priref);
    return (
      row && {
        priref,
        card: row.card === null ? undefined : unpackCard(row.card),
        title: row.title ?? undefined,
        firstImage: row.images?.split(' ', 1)[0],
        address: row.address ?? undefined,
        changedAt: row.changedAt,
      }
    );
  }

  /** The first records under a key. */
  filedUnder(key: number, { lower, upper }: Range, limit: number): number[] {
    return this.filed.all(key, lower, upper, limit);
  }

  /** The first records that have the object number with this key. */
  named(key: RecordKey): number[] {
    return [Drawer.Twins, Drawer.Names]
      .flatMap((drawer) => this.filedUnder(keyIn(drawer, key), EVERY_NUMBER, MAX_NAMED))
      .filter((priref) => this.get(priref)?.card?.nameKey === key);
  }

  /** When a card under any of these keys last came, went or changed. Not for a topic's key. */
  changedAt(keys: Iterable<number>): number {
    return this.keysDate.get(JSON.stringify([EVERY_KEY, ...keys])) ?? 0;
  }

  /**
   * Whether every public record has its card. A newly public one has no title yet, and after an edit to the settings
   * cards are made in rising order, so the last record's tells for all.
   */
  get areComplete(): boolean {
    return this.firstUnread.get() === undefined && this.lastHasCard.get() !== 0;
  }

  get lastCommitAt(): number {
    return this.lastDate.get() ?? 0;
  }

  topic(key: number): CountedTopic | undefined {
    return this.topicRow.get(key);
  }

  topicsFrom(kind: TopicKind, slug: string, limit: number): CountedTopic[] {
    return this.topicRows.alphabetical.all(kind, slug, limit);
  }

  largestTopics(kind: TopicKind, limit: number): CountedTopic[] {
    return this.topicRows.largest.all(kind, limit);
  }

  /**
   * The first records that have all the words, which are letters and digits alone. SQLite cannot be interrupted, and
   * two common words that never meet would take it through the whole index, so it gets one stretch at a time.
   */
  search(words: string[], limit: number, isLate: () => boolean): { numbers: number[]; isCutShort: boolean } {
    const find = (all: string[], from: number, most: number): number[] =>
      this.matching.all(all.map((word) => `"${word}"`).join(' '), BigInt(from), most);
    const numbers: number[] = [];
    for (let from = 1; numbers.length < limit && words.length > 0; ) {
      const next = Math.max(...words.map((word) => find([word], from, 1)[0] ?? Infinity));
      if (next === Infinity) break;
      if (from > 1 && isLate()) return { numbers, isCutShort: true };
      numbers.push(...find([...words, stretchWordOf(next)], next, limit - numbers.length));
      from = next - (next % STRETCH) + STRETCH;
    }
    return { numbers, isCutShort: false };
  }
}
