import type { Database } from 'better-sqlite3';
import { type Addressing, fallbackAddressOf, keyOf, keysOf, parsePlace } from '../domain/addressing.js';
import { isOurs, linkTo } from '../domain/links.js';
import { folded } from '../platform/wording.js';
import { AT_ONCE, NO_ADDRESS } from './entry.js';
import { HELD, PUBLIC, WITHHELD } from './schema.js';
import { IN_SCOPE, IS_OUT_OF_SCOPE, NO_CONTENT, NO_PICTURES, STAGED_TWIN } from './staging.js';
import type { CatalogueLayout } from './state.js';

const BATCH = 5000;
const IS_MOVING = `status = ${PUBLIC} AND address IS NOT (SELECT address FROM records WHERE priref = staged.priref)`;

/** Sees to it that no two records are listed at one address, and remembers which record each has belonged to. */
export class AddressBook {
  constructor(
    private readonly db: Database,
    private readonly addressing: Addressing,
  ) {
    defineFallback(db, addressing);
  }

  /** Runs before the gate. A record keeps the address that it has, and among newcomers the lowest number gets it. */
  assign(): void {
    this.db
      .transaction(() => {
        this.expireRivals();
        this.claim();
        const isLeftOver = `status = ${PUBLIC} AND address IS NULL`;
        this.db.exec(
          `UPDATE staged SET rival = coalesce(rival, ${NO_ADDRESS}) WHERE ${isLeftOver} OR reason = 'no address'`,
        );
        this.db.exec(
          this.addressing.fallbacks
            ? `UPDATE staged SET address = fallback_address(priref) WHERE ${isLeftOver}`
            : `UPDATE staged SET status = ${WITHHELD}, reason = iif(rival, 'shared address', 'no address'), ${NO_CONTENT},
                ${NO_PICTURES} WHERE ${isLeftOver}`,
        );
      })
      .immediate();
  }

  /** Runs after the gate, which may have held back a record that claims an address, or held the record that has it. */
  settle(revision: number): void {
    this.db.exec(`
      DELETE FROM claims WHERE NOT EXISTS (SELECT 1 FROM staged WHERE priref = claims.priref AND ${IS_MOVING});
      UPDATE staged SET status = ${WITHHELD}, address = NULL WHERE status = ${HELD} AND priref IN (SELECT taken_from FROM claims);
      DELETE FROM staged WHERE status = ${WITHHELD} AND stamp IS NULL;
      UPDATE staged SET revision = ${revision} WHERE ${IS_MOVING}`);
  }

  /** The caller holds the transaction. */
  apply(): void {
    this.db.exec('INSERT OR REPLACE INTO addresses SELECT key, priref, hreflang FROM claims');
  }

  /** A record that lost an address to another is read again when that one lets go of it. */
  private expireRivals(): void {
    const leaving = `SELECT priref FROM ${IN_SCOPE}
      WHERE address IS NOT NULL AND NOT EXISTS (${STAGED_TWIN} AND address = records.address)`;
    for (const table of ['staged', 'records'])
      this.db.exec(
        `UPDATE ${table} SET valid_until = ${AT_ONCE} WHERE rival > ${NO_ADDRESS} AND rival IN (${leaving})`,
      );
  }

  /** Takes the address from each staged record that cannot have it, and notes the claims of the others. */
  private claim(): void {
    const { db, addressing } = this;
    const moving = db.prepare<[number], { priref: number; address: string }>(
      `SELECT priref, address FROM staged WHERE priref > ? AND address IS NOT NULL AND ${IS_MOVING} ORDER BY priref LIMIT ${BATCH}`,
    );
    const claimant = db.prepare<[string], number>('SELECT priref FROM claims WHERE key = ?').pluck();
    const lastOwner = db.prepare<[string], { priref: number; had: string | null; willHave: string | null }>(
      `SELECT priref, records.address AS had, iif(${IS_OUT_OF_SCOPE}, records.address, staged.address) AS willHave
      FROM addresses JOIN records USING (priref) LEFT JOIN staged USING (priref) WHERE key = ?`,
    );
    const insert = db.prepare('INSERT INTO claims VALUES (?, ?, ?, ?)');
    const refuse = db.prepare('UPDATE staged SET address = NULL, rival = ? WHERE priref = ?');
    const includes = (address: string | null | undefined, key: string): boolean =>
      typeof address === 'string' && keysOf(addressing, address).includes(key);

    db.exec('DELETE FROM claims');
    for (let rows = moving.all(0); rows.length > 0; rows = moving.all(rows.at(-1)?.priref ?? 0)) {
      for (const { priref, address } of rows) {
        const wanted = keysOf(addressing, address).map((key) => ({ key, owner: lastOwner.get(key) }));
        const rival = wanted
          .map(({ key, owner }) => claimant.get(key) ?? (includes(owner?.willHave, key) ? owner?.priref : undefined))
          .find((other) => other !== undefined && other !== priref);
        if (rival !== undefined) refuse.run(rival, priref);
        else
          for (const [at, { key, owner }] of wanted.entries())
            insert.run(
              key,
              priref,
              addressing.versions[at]?.hreflang,
              includes(owner?.had, key) ? owner?.priref : null,
            );
      }
    }
  }
}

/**
 * For an edit to the deep links, after which the stored addresses are of no use until the source has been read again.
 * Where ours were by number, they become earlier addresses like any other.
 */
export function resetAddresses(db: Database, old: CatalogueLayout, { addressing }: CatalogueLayout): void {
  const isListed = `status >= ${HELD}`;
  if (addressing?.fallbacks && !old.addressing) {
    const { base } = addressing;
    for (const { deepLink, hreflang } of old.versions ?? [{ deepLink: old.deepLink, hreflang: '' }]) {
      if (!isOurs(deepLink, base) || folded(deepLink.join()) === folded(addressing.fallbacks[0]?.join() ?? ''))
        continue;
      db.function('key_by_number', (priref) => keyOf(parsePlace(linkTo(deepLink, Number(priref)).slice(base.length))));
      db.prepare(
        `INSERT OR REPLACE INTO addresses SELECT key_by_number(priref), priref, ? FROM records WHERE ${isListed}`,
      ).run(hreflang);
    }
  }
  defineFallback(db, addressing);
  db.exec(`UPDATE records SET address = iif(${isListed}, fallback_address(priref), NULL), rival = NULL`);
}

function defineFallback(db: Database, addressing: Addressing | undefined): void {
  db.function('fallback_address', (priref) => (addressing && fallbackAddressOf(addressing, Number(priref))) ?? null);
}
