import { readFileSync } from 'node:fs';
import { makeService } from '../gate/service.js';
import { Collection } from './collection.js';
import { startExport } from './export-stand-in.js';
import { startOai } from './oai-stand-in.js';
import { volume } from './seed.js';
import { entriesOf } from './sitemaps.js';
import { startSqlServer } from './sql-server-stand-in.js';
import { startWebApi } from './webapi-stand-in.js';

const QUICK_SOURCES = {
  'an export': (t, collection) => startExport(t, collection, 'xml'),
  'a WebAPI': startWebApi,
};
export const SOURCES = volume(QUICK_SOURCES, {
  ...QUICK_SOURCES,
  'a WebAPI whose listings omit fields': (t, collection) => startWebApi(t, collection, { briefFields: ['priref'] }),
  'an OAI repository': startOai,
  'a stand-in for SQL Server': startSqlServer,
});

/** The service on a stand-in source, at noon on 1 June 2025. `records` gives the further fields of each, by number. */
export async function follow(t, records, settings, start = SOURCES['an export']) {
  const clock = { now: Date.parse('2025-06-01T12:00:00Z') };
  const collection = new Collection(clock, Object.keys(records).map(Number));
  for (const [priref, record] of collection.records) Object.assign(record, { isPublic: true, more: records[priref] });
  const standIn = await start(t, collection);
  const service = makeService(t, () => clock.now);
  const configure = (xml, top) => service.start(standIn.source() + xml, top);

  async function refresh(options) {
    clock.now += 60_000;
    return service.refresh(options);
  }

  /** Gives records other fields, or deletes those that get null. With `isDated` false, as a fault of the source does. */
  async function change(changes, isDated = true) {
    for (const [key, fields] of Object.entries(changes)) {
      const old = collection.records.get(Number(key));
      const more = { ...old?.more, ...fields };
      if (fields === null) collection.delete(Number(key));
      else collection.save(Number(key), isDated ? { more } : { more, modified: old.modified });
    }
    await standIn.sync?.();
  }

  async function entries() {
    const { statusCode, body } = await service.get('/sitemapper/collect/sitemap/1');
    return statusCode === 404 ? [] : entriesOf(body);
  }

  await standIn.sync?.();
  await configure(settings);
  return {
    ...service,
    standIn,
    configure,
    refresh,
    change,
    edit: (...args) => change(...args).then(() => refresh()),
    entries,
    firstReport: await refresh(),
    urls: async () => (await entries()).map(({ loc }) => loc),
    listed: async () => (await entries()).map(({ loc }) => Number(/\d+$/.exec(loc))),
    status: async (url) => (await service.get(url)).statusCode,
    refreshAt(time, options) {
      clock.now = Date.parse(time);
      return service.refresh(options);
    },
    storedBytes: () =>
      service.files
        .list('.sitemapper')
        .filter((name) => name.startsWith('collect.sqlite'))
        .map((name) => readFileSync(service.files.at(`.sitemapper/${name}`), 'latin1'))
        .join(''),
  };
}
