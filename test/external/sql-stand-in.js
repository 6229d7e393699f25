import { randomUUID } from 'node:crypto';
import { wallTime } from '../support/collection.js';
import { makeFolder } from '../support/files.js';
import { database, field, storedXml, writeInf } from '../support/inf-writer.js';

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
  // A name that the .inf lacks is refused outright, so it also has those that the gate's model misspells.
  const unused = { u1: 'wbe', u2: 'embrago', u3: 'hiden' };
  const fields = Object.entries({ TI: 'title', wp: 'web', EM: 'embargo', FN: 'image', hi: 'hidden', ...unused });
  const files = makeFolder(t, { 'collect.inf': writeInf([database(name), ...fields.map((names) => field(...names))]) });
  const written = new Map();
  let table = name;
  let undo;

  async function sync() {
    const changed = [...collection.records].filter(([priref, record]) => written.get(priref) !== record);
    const gone = [...written.keys()].filter((priref) => !collection.records.has(priref));
    const replaced = [...gone, ...changed.map(([priref]) => priref).filter((priref) => written.has(priref))];
    const rows = changed.map(([priref, { title, isPublic, modified, embargo, more }]) => ({
      priref,
      modification: wallTime(modified),
      data: storedXml(
        ...Object.entries({ TI: title, wp: isPublic && 'x', EM: embargo, FN: more?.image, hi: more?.hidden }).filter(
          ([, value]) => value,
        ),
      ),
    }));
    for (const priref of gone) written.delete(priref);
    for (const [priref, record] of changed) written.set(priref, record);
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
