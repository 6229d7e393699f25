import { renameSync } from 'node:fs';
import t from 'tap';
import { run, startCommand, textAt } from '../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml, PUBLIC_URL, record, stylesheet } from '../support/files.js';
import { numbersOf } from '../support/sitemaps.js';
import { until } from '../support/waiting.js';

// Real processes, and nothing that Windows lacks: .ci/windows runs this file too.

const exportWithout = (withheld) =>
  exportXml([1, 2, 3, 4].map((n) => record(n, `<title>Object ${n}</title><web>${n === withheld ? '' : 'x'}</web>`)));

t.test('serve follows a replaced export, shares its catalogue with refresh, and survives being killed', async (t) => {
  const files = makeFolder(t, {
    'mapper.xml': mapperXml(
      [
        databaseXml(
          String.raw`<Publish><Require field="web" equals="x"/></Publish><StyleSheet>own styles\page.xslt</StyleSheet>`,
          'collect',
          String.raw`données\export.xml`,
        ),
      ],
      String.raw`<PublicUrl>${PUBLIC_URL}</PublicUrl><RobotsFile>site\robots.txt</RobotsFile>`,
    ),
    'données/export.xml': exportWithout(4),
    'own styles/page.xslt': stylesheet(
      '<xsl:import href="builtin:page"/><xsl:template name="extra"><p>Own</p></xsl:template>',
    ),
    'site/robots.txt': 'User-agent: *\r\nDisallow: /shop\r\n',
  });
  const cwd = files.folder;
  const serve = () => startCommand(t, ['serve', '--port', '0'], { cwd });
  const listed = async ({ url }) => numbersOf(await textAt(`${url}/sitemapper/collect/sitemap/1`));
  const page = ({ url }, priref) => fetch(`${url}/details/collect/${priref}`);

  const first = await serve();
  t.strictSame(await listed(first), [1, 2, 3]);
  t.match(await (await page(first, 1)).text(), /<h1>Object 1<\/h1>.*<p>Own<\/p>/s);
  t.equal((await page(first, 4)).status, 404);
  await until(() => files.read('site/robots.txt').includes(`Sitemap: ${PUBLIC_URL}/sitemapper/collect`));
  t.match(files.read('site/robots.txt'), 'Disallow: /shop');

  files.write('next.xml', exportWithout(1));
  renameSync(files.at('next.xml'), files.at('données/export.xml'));
  t.match(await run(['refresh'], { cwd }), { status: 0 });
  await until(async () => (await page(first, 1)).status === 404);
  t.strictSame(await listed(first), [2, 3, 4]);

  await first.stop('SIGKILL');
  files.remove('données/export.xml');
  const second = await serve();
  t.strictSame(await listed(second), [2, 3, 4], 'the catalogue is served without its source');
  await second.stop('SIGKILL');
});

t.test('the demo reads its .inf files, and serves pictures and the console', async (t) => {
  const { folder } = makeFolder(t);
  const env = { TMPDIR: folder, TEMP: folder };
  const { url, consoleUrl, stop } = await startCommand(t, ['demo', '--port', '0'], { env });
  for (const address of [`${url}/images/collect/1/AHM%201%20front.png`, `${url}/sitemapper.css`, `${consoleUrl}/`])
    t.equal((await fetch(address)).status, 200, address);
  t.equal((await fetch(`${url}/images/collect/1/AHM%201%20study.png`)).status, 404, 'not a picture that is withheld');
  await stop();
});
