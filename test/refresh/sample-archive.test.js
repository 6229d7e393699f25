import { fileURLToPath } from 'node:url';
import t from 'tap';
import { catalogueFile } from '#dist/catalogue/files.js';
import { CatalogueReader } from '#dist/catalogue/reader.js';
import { explain } from '#dist/refresh/explain.js';
import { Refresher } from '#dist/refresh/refresher.js';
import { loadSettings } from '#dist/settings/load.js';
import { makeFolder } from '../support/files.js';

t.test("the sample archive shows each rule, and its closures end at London's midnight", async (t) => {
  const file = fileURLToPath(new URL('../../mapper.example.xml', import.meta.url));
  const { settings } = await loadSettings({ file, environment: {}, port: 80, stateDir: makeFolder(t).folder });
  const database = settings.databases.find(({ name }) => name === 'archive');
  let now;
  const refresher = new Refresher(database, settings, () => now);
  t.teardown(() => refresher.close());

  /** The reason of each record that is withheld, by its number. */
  async function withheldAt(time, accept) {
    now = Date.parse(time);
    t.strictSame((await refresher.run({ accept })).problems, []);
    const catalogue = CatalogueReader.tryOpen(catalogueFile(settings.stateDir, 'archive'));
    const open = { catalogue, snapshot: catalogue.snapshot() };
    const all = Array.from({ length: 18 }, (_, at) => [at + 1, explain(database, open, at + 1)]);
    catalogue.close();
    return new Map(all.flatMap(([priref, { standing, reason }]) => (standing === 'public' ? [] : [[priref, reason]])));
  }

  const today = await withheldAt('2025-06-01T12:00:00Z');
  t.strictSame([...today.keys()], [6, 9, 10, 11, 12, 16, 17, 18]);
  t.match(Object.fromEntries(today), {
    6: 'its closed_until is today or later',
    9: 'its date_of_birth is 100 years ago or later',
    12: /part of record 10, .* its closed_until is today or later/,
    17: /part of record 16, .* its access_status is not "OPEN" or "READING ROOM"/,
    18: 'its object_number is a value that starts with "TEMP"',
  });

  const lastDay = await withheldAt('2060-06-30T23:59:59+01:00', '20600630');
  t.strictSame([...lastDay.keys()], [10, 11, 12, 16, 17, 18]);
  t.strictSame([...(await withheldAt('2060-07-01T00:00:00+01:00')).keys()], [16, 17, 18]);
});
