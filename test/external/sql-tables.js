import { randomUUID } from 'node:crypto';
import { infOf, trackChanges } from '../support/axiell-table.js';
import { makeFolder } from '../support/files.js';

/** A table in Axiell's layout, in a real database, which goes when the test ends. */
export async function createAxiellTable(t, owner, name = `sitemapper_test_${randomUUID().slice(0, 8)}`) {
  await owner.schema.createTable(name, (table) => {
    table.integer('priref').primary();
    table.specificType('modification', owner.client.dialect === 'mssql' ? 'datetime' : 'timestamp');
    table.specificType('data', 'xml');
  });
  t.teardown(() => owner.schema.dropTableIfExists(name));
  return name;
}

/** Keeps such a table equal to the collection, for the shared suite. */
export async function startSqlTable(t, collection, { owner, url }, moreFaults = {}) {
  const name = await createAxiellTable(t, owner);
  const files = makeFolder(t, { 'collect.inf': infOf(name) });
  const changes = trackChanges(collection);
  let table = name;
  let undo;

  async function sync() {
    const { replaced, rows } = changes();
    await owner.transaction(async (transaction) => {
      await transaction(table).whereIn('priref', replaced).delete();
      await transaction.batchInsert(table, rows, 500);
    });
  }

  async function rename(to) {
    await owner.schema.renameTable(table, to);
    table = to;
  }

  return {
    sync,
    source: () => `<Source type="sql" url="${url}"/><Location>${files.at('collect')}</Location>`,
    // Each fault returns its own undoing.
    faults: { tableGone: () => rename(`${name}_away`).then(() => () => rename(name)), ...moreFaults },
    async fail(fault) {
      undo = await fault();
    },
    async recover() {
      await undo?.();
      undo = undefined;
    },
  };
}
