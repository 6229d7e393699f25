import t from 'tap';
import { parseSqlUrl } from '#dist/settings/sql-url.js';
import { openPool } from '#dist/sources/sql/connection.js';
import { testSource } from '../support/source-suite.js';
import { startSqlTable } from './sql-tables.js';

const url = process.env.SITEMAPPER_TEST_MSSQL;
const skip =
  !url && 'NOT RUN: set SITEMAPPER_TEST_MSSQL to mssql://user:password@host/database, where tables may be created';

t.test('a table in SQL Server', { skip }, async (t) => {
  const { server, ...access } = parseSqlUrl(url);
  const owner = await openPool({ ...server, ...access, timeoutSeconds: 60 });
  t.teardown(() => owner.destroy());
  testSource(t, (t, collection) => startSqlTable(t, collection, { owner, url }), { size: 2500, runs: 8 });
});
