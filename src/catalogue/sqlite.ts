import { createRequire } from 'node:module';
import type BetterSqlite from 'better-sqlite3';
import { messageOf, SitemapperError } from '../platform/errors.js';

type Driver = typeof BetterSqlite;

/**
 * The first of the two optional packages that works here. Version 13 carries its binaries, but crashes the process
 * on a Node older than 22.14 (Node-API 10). Version 12.9 downloads or compiles its binary, and ends at Node 25.
 */
export function loadDriver(load: (name: string) => Driver, nodeApi: number): Driver {
  const names = nodeApi >= 10 ? ['better-sqlite3-13', 'better-sqlite3'] : ['better-sqlite3'];
  const failures: string[] = [];
  for (const name of names) {
    try {
      const driver = load(name);
      // The binary is not loaded until a database is opened.
      new driver(':memory:').close();
      return driver;
    } catch (error) {
      failures.push(`${name}: ${messageOf(error).split('\n')[0]}`);
    }
  }
  throw new SitemapperError(
    'catalogue',
    `No SQLite driver works on Node ${process.versions.node} (${failures.join('; ')}).`,
    "Install Sitemapper again on Node 22.14 or later, with npm's --ignore-scripts. That needs no compiler.",
  );
}

export const Sqlite = loadDriver(createRequire(import.meta.url), Number(process.versions.napi));
