import { execFileSync } from 'node:child_process';
import t from 'tap';
import { MAIN, startCommand, textAt } from '../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml } from '../support/files.js';
import { numbersOf } from '../support/sitemaps.js';
import { until } from '../support/waiting.js';

// In a namespace of its own, with no right to override a file's mode, also where the tests run as root.
const command = ['unshare', '--user', '--map-user=1000', '--map-group=1000', process.execPath, MAIN];

t.test('a StateDir that is read-only at the start is served, and refreshed once it is writable', async (t) => {
  const files = makeFolder(t, {
    'mapper.xml': mapperXml([databaseXml('<Refresh>1</Refresh><Publish all="true"/>')]),
    'export.xml': exportXml([1]),
  });
  const start = () => startCommand(t, ['serve', '--port', '0'], { cwd: files.folder, command });
  const chmod = (mode) => execFileSync('chmod', ['-R', mode, files.at('.sitemapper')]);
  await (await start()).stop('SIGKILL');
  chmod('a-w');
  files.write('export.xml', exportXml([1, 2]));

  const { url, output } = await start();
  const listed = async () => numbersOf(await textAt(`${url}/sitemapper/collect/sitemap/1`));
  await until(() => /could not be updated.*may write to it/.test(output.stderr));
  t.strictSame(await listed(), [1]);
  chmod('u+w');
  await until(async () => (await listed()).length === 2);
});
