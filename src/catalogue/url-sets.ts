import type { Database } from 'better-sqlite3';
import { type Lastmod, lastmodAt } from '../model/dates.js';
import { fingerprint } from '../model/fingerprint.js';
import type { Range } from '../model/ranges.js';
import { capacityFor, occupiedWindows, type Window } from '../model/windows.js';
import { listedRecords } from './listed.js';
import type { CatalogueState, Presentation } from './state.js';

/** The summary row of an occupied window. */
export interface UrlSetRow extends Window {
  count: number;
  /** Of all that its bytes are made from. */
  digest: string;
  lastmod: Lastmod;
  revision: number;
}

/** Makes the summary rows agree with the records. A URL set whose content is the same keeps its date. */
export function summariseUrlSets(
  db: Database,
  { ranges, pageSize, deepLink }: Presentation & { ranges: Range[] },
  index: CatalogueState['index'],
  { revision, now, touches }: { revision: number; now: number; touches(first: number, last: number): boolean },
): CatalogueState['index'] {
  const listed = listedRecords(db);
  const before = new Map(
    db
      .prepare<[], UrlSetRow>('SELECT * FROM url_sets')
      .all()
      .map((row) => [row.start, row]),
  );
  // Two changes in one second, or a clock that was set back, must still move the date forward.
  const changed = { lastmod: Math.max(lastmodAt(now), index.lastmod + 1), revision };

  const rows = occupiedWindows({ ranges, pageSize, capacity: capacityFor(deepLink) }, listed).map(
    (window): UrlSetRow => {
      const old = before.get(window.start);
      if (old?.first === window.first && old.last === window.last && !touches(old.first, old.last)) return old;
      const digest = fingerprint(deepLink, listed.columnsBetween(window.first, window.last));
      const dated = old?.digest === digest ? old : changed;
      const count = listed.countBetween(window.first, window.last);
      return { ...window, count, digest, lastmod: dated.lastmod, revision: dated.revision };
    },
  );

  db.exec('DELETE FROM url_sets');
  const insert = db.prepare(
    'INSERT INTO url_sets VALUES (@start, @first, @last, @count, @digest, @lastmod, @revision)',
  );
  for (const row of rows) insert.run(row);
  return rows.length !== before.size || rows.some((row) => row.revision === revision) ? changed : index;
}
