import t from 'tap';
import { runFiles } from '../support/suites.js';

// The files that ask `volume` how much to try, at the volume that `npm test` has no time for.

t.setTimeout(2_700_000);
process.env.LONG_RUNS = 'yes';
runFiles([
  'commands/audit.test.js',
  'fuzz/limits.test.js',
  'fuzz/parsers.test.js',
  'fuzz/requests.test.js',
  'gate/model.test.js',
  'publish/lists/search.test.js',
  'publish/pages/withheld.test.js',
  'publish/robots/training.test.js',
  'publish/sitemaps/cache.test.js',
  'publish/sitemaps/property.test.js',
  'refresh/parents.test.js',
  'refresh/value-rules.test.js',
  'refresh/witnesses.test.js',
  'server/addresses.test.js',
  'sources/export-suite.test.js',
  'sources/oai-suite.test.js',
  'sources/sql-server-suite.test.js',
  'sources/webapi-suite.test.js',
  'sources/webapi.test.js',
]);
