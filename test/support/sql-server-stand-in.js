import { infOf, trackChanges } from './axiell-table.js';
import { makeFolder } from './files.js';
import { startTdsServer, TDS_FAULTS } from './tds/server.js';

const IN_SQL_SERVER = 2;

/**
 * A collection behind the TDS stand-in, found as sitemapper.ashx finds it: by a `Location` alone, whose .inf has the
 * server and the login. `settings` are the server's.
 */
export async function startSqlServer(t, collection, settings) {
  const server = await startTdsServer(t, settings);
  const files = makeFolder(t);
  const changes = trackChanges(collection);
  const sync = () => server.tables.change('collect', changes());

  /** With what the server wants now, or with other values. */
  function writeInf(others) {
    const { database, user, password, address = `127.0.0.1,${server.port}` } = { ...server, ...others };
    const values = { 19: IN_SQL_SERVER, 25: database, 29: user, 30: password, 36: address };
    files.write('data/collect.inf', infOf('collect', values));
  }

  server.tables.create('collect');
  sync();
  writeInf();
  return Object.assign(server, {
    sync,
    writeInf,
    faults: TDS_FAULTS,
    source: (attributes) =>
      `<Location>${files.at('data')}+collect</Location>${attributes ? `<Source type="sql" ${attributes}/>` : ''}`,
  });
}
