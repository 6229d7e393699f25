import t from 'tap';
import { startExport } from '../support/export-stand-in.js';
import { testSource } from '../support/source-suite.js';

for (const format of ['xml', 'dat', 'csv'])
  t.test(`a .${format} export`, async (t) => testSource(t, (t, collection) => startExport(t, collection, format)));
