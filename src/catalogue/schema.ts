import type { Database } from 'better-sqlite3';
import { SitemapperError } from '../platform/errors.js';

/** A record's standing. The sitemaps list those from HELD up. */
export const WITHHELD = 0;
export const OUT_OF_RANGE = 1;
export const HELD = 2;
export const PUBLIC = 3;
export type Status = typeof WITHHELD | typeof OUT_OF_RANGE | typeof HELD | typeof PUBLIC;

/** How many record numbers a row of `blocks` stands for. */
export const BLOCK_SIZE = 80;

/** A revision gets its time just after its commit. Until then it counts as later than any visit, so nobody gets a 304. */
export const COMMITTED_AT = 'coalesce(committed_at, 9e999)';

/** LIMIT as a parameter. Without the plus, SQLite plans with its value, and so compiles the statement for each run. */
export const LIMITED = 'LIMIT +?';

/** Scatters a record number, so that the sum for a set of them tells it from another set. */
export function digestSql(column: string): string {
  return `(${column} * 48271 % 2147483647) * (${column} % 65521 + 1) % 1000003`;
}

/** The operating system's cache does the same job, and leaves our memory the same at any size. */
export const SMALL_CACHE = 'cache_size = -2000';

/** Step n takes a file from `user_version` n to n + 1. A released step is never edited. */
const MIGRATIONS = [
  `
  -- One row of JSON; see CatalogueState.
  CREATE TABLE state (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);

  -- The time is filled in after the commit: one taken before it could be older than a visit that saw the old data.
  CREATE TABLE revisions (id INTEGER PRIMARY KEY, committed_at INTEGER);

  -- Narrow, because a URL set reads 50,000 rows. Only a public record has a lastmod, digest or document.
  CREATE TABLE records (
    priref INTEGER PRIMARY KEY,
    status INTEGER NOT NULL,
    lastmod INTEGER,
    digest INTEGER,
    document INTEGER,
    revision INTEGER NOT NULL,
    -- See Entry. The stamp is NULL for a held record that the source no longer has.
    stamp INTEGER,
    marks INTEGER NOT NULL
  );

  -- Appended to in the source's order, so that a load writes in sequence and stays unseen until records point here.
  CREATE TABLE documents (id INTEGER PRIMARY KEY, xml TEXT NOT NULL);
  CREATE TRIGGER record_deleted AFTER DELETE ON records
    BEGIN DELETE FROM documents WHERE id = old.document; END;
  CREATE TRIGGER document_replaced AFTER UPDATE OF document ON records WHEN old.document IS NOT new.document
    BEGIN DELETE FROM documents WHERE id = old.document; END;

  CREATE TABLE url_sets (
    start INTEGER PRIMARY KEY,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    count INTEGER NOT NULL,
    digest TEXT NOT NULL,
    lastmod INTEGER NOT NULL,
    revision INTEGER NOT NULL
  );
  `,
  `
  -- Where there are browse lists or images, a row for each public record. The title is NULL until it has been read.
  CREATE TABLE summaries (
    priref INTEGER PRIMARY KEY, title TEXT, images TEXT, is_stale INTEGER NOT NULL, marks INTEGER NOT NULL
  );
  CREATE INDEX stale_summaries ON summaries (priref) WHERE is_stale;
  CREATE TRIGGER summary_follows_deletion AFTER DELETE ON records
    BEGIN DELETE FROM summaries WHERE priref = old.priref; END;
  CREATE TRIGGER summary_follows_withdrawal AFTER UPDATE OF status ON records WHEN new.status <> 3
    BEGIN DELETE FROM summaries WHERE priref = old.priref; END;

  -- A page shows its images, and so changes with them.
  CREATE TRIGGER images_replaced AFTER UPDATE OF images ON summaries WHEN old.images IS NOT new.images
    BEGIN UPDATE records SET revision = (SELECT max(id) FROM revisions) WHERE priref = new.priref; END;

  -- When the browse list of each 80 numbers last changed. The rows outlive their records, to date a removal.
  CREATE TABLE blocks (block INTEGER PRIMARY KEY, revision INTEGER NOT NULL);
  ${[
    ['summary_added', 'INSERT ON summaries', 'new'],
    ['summary_deleted', 'DELETE ON summaries', 'old'],
    ['title_replaced', 'UPDATE OF title ON summaries WHEN old.title IS NOT new.title', 'new'],
  ]
    .map(
      ([name, event, row]) => `CREATE TRIGGER ${name} AFTER ${event} BEGIN
        INSERT INTO blocks VALUES ((${row}.priref - 1) / 80, (SELECT max(id) FROM revisions))
        ON CONFLICT DO UPDATE SET revision = excluded.revision WHERE revision <> excluded.revision; END;`,
    )
    .join('\n')}

  -- See Columns. A URL set that has not changed since format 1 has none.
  CREATE TABLE url_set_columns (start INTEGER PRIMARY KEY, packed BLOB NOT NULL);

  -- The IndexNow queue. The revision is NULL once it has been sent.
  CREATE TABLE notices (priref INTEGER PRIMARY KEY, revision INTEGER, not_before INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX due_notices ON notices (not_before) WHERE revision IS NOT NULL;
  CREATE INDEX sent_notices ON notices (not_before) WHERE revision IS NULL;
  `,
  `
  UPDATE state SET json = json_remove(
    json_set(
      json, '$.layout', json -> '$.presentation',
      '$.load.totals.filled', json -> '$.load.totals.marked', '$.load.totals.heldBack', 0,
      '$.load.totals.underClosedParent', 0
    ),
    '$.presentation', '$.load.totals.marked'
  ) WHERE json_valid(json);
  ALTER TABLE records RENAME marks TO filled_fields;
  ALTER TABLE summaries RENAME marks TO filled_fields;

  -- See Entry. Rows from an earlier format get these from their next load.
  ALTER TABLE records ADD reason TEXT;
  ALTER TABLE records ADD modified INTEGER;
  -- Of a held record: its stamp when it was last public.
  ALTER TABLE records ADD public_stamp INTEGER;

  -- See Entry and Summary.
  ALTER TABLE records ADD valid_until INTEGER;
  ALTER TABLE summaries ADD valid_until INTEGER;
  CREATE INDEX expiring_records ON records (valid_until) WHERE valid_until IS NOT NULL;
  CREATE INDEX expiring_summaries ON summaries (valid_until) WHERE valid_until IS NOT NULL;

  -- See Entry.
  ALTER TABLE records ADD name_key INTEGER;
  ALTER TABLE records ADD parents TEXT;
  CREATE INDEX named_records ON records (name_key) WHERE name_key IS NOT NULL;
  CREATE INDEX children ON records (parents) WHERE parents IS NOT NULL;

  -- See Addressing and AddressBook. Only a listed record has an address. Its rival has the one that it would have had.
  ALTER TABLE records ADD address TEXT;
  ALTER TABLE records ADD rival INTEGER;
  CREATE INDEX unaddressed_records ON records (rival) WHERE rival IS NOT NULL;
  ALTER TABLE url_set_columns ADD paths BLOB;
  ALTER TABLE notices ADD former_address TEXT;
  -- By the digest of a path, the record that has it or last had it.
  CREATE TABLE addresses (key TEXT PRIMARY KEY, priref INTEGER NOT NULL, hreflang TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX addresses_of_records ON addresses (priref);
  CREATE TRIGGER addresses_follow_deletion AFTER DELETE ON records
    BEGIN DELETE FROM addresses WHERE priref = old.priref; END;
  CREATE TRIGGER address_replaced AFTER UPDATE OF address ON records WHEN old.address <> new.address BEGIN
    UPDATE blocks SET revision = (SELECT max(id) FROM revisions) WHERE block = (new.priref - 1) / 80; END;

  -- What a record showed before the settings for pictures changed, until it has been read again.
  ALTER TABLE summaries ADD former_images TEXT;

  -- See Exclusions. The picture is 0 for a record. The stamp is the record's when the guard last withheld it, and
  -- NULL for a picture that it no longer has. The time is when the guard's field went empty.
  CREATE TABLE exclusions (
    guard TEXT, priref INTEGER, picture INTEGER, stamp INTEGER, lapsed_at INTEGER, PRIMARY KEY (guard, priref, picture)
  ) WITHOUT ROWID;
  CREATE INDEX lapsed_exclusions ON exclusions (guard, lapsed_at) WHERE lapsed_at IS NOT NULL;

  -- One row; see Revisions.
  CREATE TABLE clock (seen_at INTEGER NOT NULL, set_back_from INTEGER, first_redated INTEGER);
  INSERT INTO clock (seen_at) SELECT coalesce(max(committed_at), 0) FROM revisions;
  `,
  `
  -- See Card and CardFile. Only a public record has a row in these, or is counted in them.
  CREATE TABLE cards (priref INTEGER PRIMARY KEY, card TEXT NOT NULL, keys TEXT NOT NULL, words TEXT NOT NULL);
  CREATE TABLE filings (key INTEGER, priref INTEGER, PRIMARY KEY (key, priref)) WITHOUT ROWID;
  CREATE TABLE topics (key INTEGER PRIMARY KEY, kind TEXT, slug TEXT, count INTEGER NOT NULL);
  CREATE INDEX topics_by_slug ON topics (kind, slug);
  CREATE INDEX largest_topics ON topics (kind, count DESC, slug);
  CREATE VIRTUAL TABLE card_words USING fts5 (
    words, content = cards, content_rowid = priref, detail = none, columnsize = 0,
    tokenize = "unicode61 remove_diacritics 2 categories 'L* M* N* Co'"
  );
  -- Otherwise the words of a withdrawn record would stay in the file until the index is next merged.
  INSERT INTO card_words (card_words, rank) VALUES ('secure-delete', 1);

  -- When a card under this key last came, went or changed. The rows outlive the cards, to date a removal.
  CREATE TABLE filing_revisions (key INTEGER PRIMARY KEY, revision INTEGER NOT NULL);

  -- Finds the public records that the source has yet to describe.
  CREATE INDEX unread_summaries ON summaries (priref) WHERE title IS NULL;

  -- See Entry and object-numbers.ts.
  ALTER TABLE records ADD number_key INTEGER;
  ALTER TABLE records ADD label TEXT;
  CREATE TABLE secret AS SELECT hex(randomblob(10)) AS secret;

  -- Lists show a record's first picture.
  CREATE TRIGGER listed_images_replaced AFTER UPDATE OF images ON summaries WHEN old.images IS NOT new.images BEGIN
    UPDATE blocks SET revision = (SELECT max(id) FROM revisions) WHERE block = (new.priref - 1) / 80; END;
  `,
];

export const FORMAT = MIGRATIONS.length;

/** Whether the file has today's format. One from a later version is refused before anything touches it. */
export function isCurrent(db: Database): boolean {
  if (versionOf(db) <= FORMAT) return versionOf(db) === FORMAT;
  throw new SitemapperError(
    'catalogue',
    `${db.name} was written by a later version of Sitemapper.`,
    'Upgrade, or delete the file to have it loaded again.',
  );
}

export function migrate(db: Database): void {
  if (isCurrent(db)) return;
  // A new file gets large pages, which makes a load write in fewer pieces.
  db.pragma('page_size = 16384');
  db.pragma('journal_mode = WAL');
  db.transaction(() => {
    for (const step of MIGRATIONS.slice(versionOf(db))) db.exec(step);
    db.pragma(`user_version = ${FORMAT}`);
  })();
}

function versionOf(db: Database): number {
  return db.pragma('user_version', { simple: true }) as number;
}
