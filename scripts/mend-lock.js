// better-sqlite3 13 needs no compiling and says so with "gypfile": false, but npm leaves that out of the lock file.
// `npm ci` then runs node-gyp, which fails without a compiler, and drops the optional package in silence.
// See https://github.com/npm/cli/issues/9837.
import { readFileSync, writeFileSync } from 'node:fs';

const file = new URL('../package-lock.json', import.meta.url);
const lock = JSON.parse(readFileSync(file, 'utf8'));
const driver = lock.packages['node_modules/better-sqlite3-13'];
if (driver.gypfile !== false) {
  driver.gypfile = false;
  writeFileSync(file, `${JSON.stringify(lock, null, 2)}\n`);
}
