import t from 'tap';
import { startExport } from '../support/export-stand-in.js';
import { testGate } from './play.js';

t.test('an export', (t) =>
  testGate(t, (t, collection) => startExport(t, collection, 'xml'), { isLive: false, runs: 8 }),
);
