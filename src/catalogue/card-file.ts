import type { Database } from 'better-sqlite3';
import { EVERY_KEY, isTopicKeySql, numberKeySql, topicKeyOf } from './filing.js';
import { unpackCard } from './packed-cards.js';
import { BLOCK_SIZE, PUBLIC } from './schema.js';

const LEAVING = 'leaving_cards CROSS JOIN cards USING (priref)';
const ARRIVING = 'arriving_cards CROSS JOIN staged USING (priref)';
const MOVING = '(SELECT priref FROM leaving_cards UNION ALL SELECT priref FROM arriving_cards)';
// Securely deleting one card's words from the index costs about as much as indexing this many cards.
const REMOVAL_COST = 20;
const TOPIC_BATCH = 5000;

/** The writer's side of the cards. It works on all of a commit's at once, since sorted keys are far quicker to file. */
export class CardFile {
  constructor(private readonly db: Database) {}

  /** Makes the cards follow the staged records. One that is staged without a card keeps its own. The caller holds the transaction. */
  update(revision: number): void {
    const { db } = this;
    const isFirst = db.prepare('SELECT 1 FROM cards').get() === undefined;
    const leaving = db
      .prepare(`INSERT INTO leaving_cards SELECT cards.priref
        FROM scope CROSS JOIN cards ON cards.priref BETWEEN lower AND upper LEFT JOIN staged USING (priref)
        WHERE status IS NOT ${PUBLIC} OR (staged.card NOT NULL AND (staged.card, staged.words) <> (cards.card, cards.words))`)
      .run().changes;
    if (leaving > 0) this.takeOut(leaving);

    const arriving = db
      .prepare(`INSERT INTO arriving_cards SELECT priref FROM staged
        WHERE status = ${PUBLIC} AND card NOT NULL AND NOT EXISTS (SELECT 1 FROM cards WHERE priref = staged.priref)`)
      .run().changes;
    if (leaving + arriving === 0) return;
    db.exec(`
      INSERT INTO cards SELECT priref, card, keys, words FROM ${ARRIVING};
      INSERT INTO card_words (rowid, words) SELECT priref, words FROM ${ARRIVING} ORDER BY priref;
      INSERT INTO filings SELECT value, priref FROM ${ARRIVING}, json_each(keys) ORDER BY 1, 2`);
    db.exec(
      isFirst
        ? `INSERT INTO touched_keys SELECT DISTINCT key FROM filings WHERE ${isTopicKeySql('key')} UNION ALL VALUES (${EVERY_KEY})`
        : `INSERT OR IGNORE INTO touched_keys SELECT value FROM ${ARRIVING}, json_each(keys)
            UNION ALL SELECT ${numberKeySql('priref')} FROM ${MOVING} ORDER BY 1`,
    );
    db.exec(`
      INSERT OR REPLACE INTO filing_revisions SELECT key, ${revision} FROM touched_keys WHERE NOT ${isTopicKeySql('key')};
      UPDATE blocks SET revision = ${revision} WHERE block IN (SELECT (priref - 1) / ${BLOCK_SIZE} FROM ${MOVING})`);
    this.countTopics();
  }

  clear(): void {
    this.db.exec(`DELETE FROM cards; DELETE FROM filings; DELETE FROM topics;
      INSERT INTO card_words (card_words) VALUES ('delete-all')`);
  }

  private takeOut(count: number): void {
    const { db } = this;
    const staying = 'SELECT 1 FROM cards LIMIT 1 OFFSET ?';
    const rebuilds = db.prepare(staying).get(count * REMOVAL_COST) === undefined;
    if (!rebuilds)
      db.exec(`INSERT INTO card_words (card_words, rowid, words) SELECT 'delete', priref, words FROM ${LEAVING}`);
    db.exec(`
      INSERT INTO touched_keys SELECT DISTINCT value FROM ${LEAVING}, json_each(keys) ORDER BY 1;
      DELETE FROM filings WHERE (key, priref) IN (SELECT value, priref FROM ${LEAVING}, json_each(keys));
      DELETE FROM cards WHERE priref IN leaving_cards`);
    if (rebuilds) db.exec(`INSERT INTO card_words (card_words) VALUES ('rebuild')`);
  }

  /** A topic keeps only its slug, which all its records share. Its name is read from the first of them. */
  private countTopics(): void {
    const { db } = this;
    db.exec(`
      INSERT INTO topics (key, count) SELECT key, (SELECT count(*) FROM filings WHERE key = touched_keys.key)
        FROM touched_keys WHERE ${isTopicKeySql('key')} ON CONFLICT DO UPDATE SET count = excluded.count;
      DELETE FROM topics WHERE key IN touched_keys AND count = 0`);
    const unnamed = db.prepare<[], { key: number; card: string }>(`SELECT key,
        (SELECT card FROM filings JOIN cards USING (priref) WHERE key = topics.key) AS card
      FROM topics WHERE kind IS NULL LIMIT ${TOPIC_BATCH}`);
    const name = db.prepare('UPDATE topics SET kind = ?, slug = ? WHERE key = ?');
    for (let rows = unnamed.all(); rows.length > 0; rows = unnamed.all()) {
      for (const { key, card } of rows) {
        const topic = unpackCard(card).captions[0].topics.find((each) => topicKeyOf(each) === key);
        name.run(topic?.kind ?? '', topic?.slug, key);
      }
    }
  }
}
