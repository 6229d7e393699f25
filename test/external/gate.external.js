import t from 'tap';
import { testGate } from '../gate/play.js';
import { startExport } from '../support/export-stand-in.js';
import { startOai } from '../support/oai-stand-in.js';
import { startSqlServer } from '../support/sql-server-stand-in.js';
import { startWebApi } from '../support/webapi-stand-in.js';

// More games than `npm test` has time for. Those against PostgreSQL are in postgres.external.js.

for (const [name, start, isLive, runs] of [
  ['an export', (t, collection) => startExport(t, collection, 'xml'), false, 40],
  ['a stand-in for SQL Server', startSqlServer, true, 5],
  ['a WebAPI', startWebApi, true, 15],
  [
    'a WebAPI whose listings omit fields',
    (t, collection) => startWebApi(t, collection, { briefFields: ['priref'] }),
    true,
    5,
  ],
  [
    'an OAI repository without GetRecord',
    (t, collection) => startOai(t, collection, { lacksGetRecord: true }),
    true,
    20,
  ],
])
  t.test(name, (t) => testGate(t, start, { isLive, runs }));
