import t from 'tap';
import { testGate } from '../gate/play.js';
import { startExport } from '../support/export-stand-in.js';
import { startOai } from '../support/oai-stand-in.js';
import { startWebApi } from '../support/webapi-stand-in.js';

// More games than test/gate/model.test.js plays in its long run. Those against PostgreSQL are in postgres.external.js.

for (const [name, start, isLive, runs] of [
  ['an export', (t, collection) => startExport(t, collection, 'xml'), false, 40],
  ['a WebAPI', startWebApi, true, 15],
  [
    'an OAI repository without GetRecord',
    (t, collection) => startOai(t, collection, { lacksGetRecord: true }),
    true,
    20,
  ],
])
  t.test(name, (t) => testGate(t, start, { isLive, runs }));
