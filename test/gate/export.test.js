import t from 'tap';
import { startExport } from '../support/export-stand-in.js';
import { volume } from '../support/seed.js';
import { testGate } from './play.js';

t.test('an export', (t) =>
  testGate(t, (t, collection) => startExport(t, collection, 'xml'), {
    isLive: false,
    runs: volume(1, 8),
    largest: volume(110, 260),
  }),
);
