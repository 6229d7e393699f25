import { readFileSync } from 'node:fs';
import t from 'tap';
import { parseInf } from '#dist/axiell/inf.js';
import { run, startCommand } from '../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml, PUBLIC_URL } from '../support/files.js';
import { locsOf } from '../support/sitemaps.js';
import { until } from '../support/waiting.js';
import { shared } from './shared.js';

const infFile = (name) => shared(`samples/inf/${name}.inf`);
const datasetsIn = (name) =>
  parseInf(readFileSync(infFile(name))).datasets.map(({ name, lower, upper }) => `${name} ${lower}-${upper}`);
const LEGACY = readFileSync(shared('samples/settings/legacy-mapper.xml'), 'utf8');

t.test('the sample .inf files yield their ranges', async (t) => {
  for (const name of ['collect', 'unknown-elements']) {
    t.strictSame(datasetsIn(name), ['intern 1-99999', 'extern 100000-199999', 'film 150000001-170000006'], name);
  }
  for (const name of ['every-object-utf8', 'every-object-cp1252', 'every-object-cp850']) {
    t.strictSame(datasetsIn(name), ['intern 1-999', 'extérn 1000-10999', 'all 1-2147483647'], name);
    t.equal(parseInf(readFileSync(infFile(name))).stoppedBy, undefined);
  }
  t.hasStrict(parseInf(readFileSync(infFile('collect'))), {
    connection: { storage: 'sqlserver', database: 'museum', user: 'reader' },
    fields: [
      { tag: 'IN', name: 'object_number' },
      { name: 'title', translatedNames: ['titel'] },
      { group: 'Production', link: { referenceTag: 'L1' } },
    ],
  });
});

t.test('a newer .inf gives a warning, and a truncated one an error with the way out', async (t) => {
  const folderFor = (name) =>
    makeFolder(t, {
      'mapper.xml': mapperXml([databaseXml(`<Location>${infFile(name)}</Location>`)]),
      'export.xml': exportXml([1, 200_000]),
    }).folder;
  t.match(await run(['refresh'], { cwd: folderFor('unknown-elements') }), {
    status: 0,
    stdout: '1 public, 0 withheld, 1 outside',
    stderr: /newer Designer/,
  });
  t.match(await run(['serve', '--port', '0'], { cwd: folderFor('truncated') }), {
    status: 2,
    stderr: /^(?!.*not-a-real-password).*offset 300.*<Dataset /,
  });
});

t.test("Axiell's mapper.xml loads unchanged, and says what it needs", async (t) => {
  const { folder } = makeFolder(t, { 'mapper.xml': LEGACY });
  const { url, output } = await startCommand(t, ['serve', '--port', '0'], { cwd: folder, isReady: false });
  t.match(output.stderr, /mapper\.xml:5: <RedirectUrl> is closed with <\/BaseUrl>/);
  await until(() => /film: .*is a Windows path.*PathMap/.test(output.stderr));
  t.equal((await fetch(`${url}/sitemapper.ashx/collect`)).status, 503);
});

t.test('with a PathMap and exports it serves its datasets, and the SQL password is nowhere', async (t) => {
  const additions = `<PublicUrl>${PUBLIC_URL}</PublicUrl><PathMap from="\\\\files\\axiell" to="mount"/>`;
  const files = makeFolder(t, {
    'mapper.xml': LEGACY.replace('<LogFile>', `${additions}$&`).replaceAll(
      '</Location>',
      '$&<Source type="file" path="export.xml"/>',
    ),
    'mount/Data/collect.inf': readFileSync(infFile('collect')),
    'export.xml': exportXml([7, 100_007, 150_000_007]),
  });
  const { url, stop } = await startCommand(t, ['serve', '--port', '0'], { cwd: files.folder });
  const listed = async (name) => locsOf(await (await fetch(`${url}/sitemapper.ashx/${name}/sitemap/0`)).text());
  t.strictSame(await listed('collect'), ['https://online.example.org/details/museum/7']);
  t.strictSame(await listed('film'), [
    'https://online.example.org/dispatcher.aspx?action=detail&database=ChoiceFilm&priref=150000007',
  ]);
  const { stdout, stderr } = await stop();
  t.match(stderr, /Left out: extern .*, film/);
  t.notMatch(
    [stdout, stderr, files.read('mapper.txt'), files.read('.sitemapper/collect.sqlite')].join(''),
    'not-a-real-password',
  );
});
