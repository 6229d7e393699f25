import t from 'tap';
import { volume } from '../support/seed.js';
import { testSource } from '../support/source-suite.js';
import { startSqlServer } from '../support/sql-server-stand-in.js';

t.test('a stand-in for SQL Server, through the real driver', async (t) =>
  testSource(t, startSqlServer, { size: volume(120, 2500) }),
);
