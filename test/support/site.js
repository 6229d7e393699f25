import { buildApp } from '#dist/http/app.js';
import { Refresher } from '#dist/refresh/refresher.js';
import { startService } from '#dist/service/service.js';
import { settingsIn } from './catalogue.js';
import { databaseXml, exportXml, makeFolder, mapperXml } from './files.js';
import { until } from './waiting.js';

// tap's loader would be started again in every worker, which doubles the time of these tests.
delete process.env.NODE_OPTIONS;

/** The real app on a temporary folder. `more` goes into the settings of its one database, `collect`. */
export async function startSite(t, { records = [1, 2, 3], more, top, databases = [databaseXml(more)], files } = {}) {
  const folder = makeFolder(t, { 'mapper.xml': mapperXml(databases, top), 'export.xml': exportXml(records), ...files });
  const logged = [];
  const log = Object.fromEntries(
    ['info', 'warn', 'error'].map((level) => [level, (line) => logged.push(`${level}: ${line}`)]),
  );
  let app;
  let service;

  async function refresh(options) {
    for (const database of service.settings.databases) {
      const refresher = new Refresher(database, service.settings);
      await until(() => refresher.run(options));
      await refresher.close();
    }
  }

  async function restart() {
    await app?.close();
    service = await startService(await settingsIn(folder), log);
    app = await buildApp(service, log);
    // On a busy machine the first load may outlast the start.
    await refresh();
  }

  t.teardown(() => app?.close());
  await restart();
  const get = (url, headers, method = 'GET') =>
    app.inject({ method, url: url.replace(/^https?:\/\/[^/]+/, ''), headers });
  return {
    ...folder,
    get,
    restart,
    refresh,
    stop: () => app.close(),
    service: () => service,
    logged: () => logged.join('\n'),
    status: async (url, headers) => (await get(url, headers)).statusCode,
    body: async (url, headers) => (await get(url, headers)).body,
    replaceRecords(next, options) {
      folder.write('export.xml', exportXml(next));
      return refresh(options);
    },
  };
}
