import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import t from 'tap';
import * as real from '../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml, span } from '../support/files.js';
import { launch, run, startCommand } from '../support/in-process.js';
import { infWith } from '../support/inf-writer.js';
import { locsOf, numbersOf } from '../support/sitemaps.js';
import { until } from '../support/waiting.js';

const { textAt } = real;
const makeSetUp = (t, more, files) =>
  makeFolder(t, { 'mapper.xml': mapperXml([databaseXml(more)]), 'export.xml': exportXml([1, 2, 3]), ...files });

t.test('npm start without a mapper.xml serves the sample, and every URL that it prints answers', async (t) => {
  const { url, output, stop } = await real.startCommand(t, ['start', '--port', '0'], { cwd: makeFolder(t).folder });
  const printed = output.stdout.match(/http:\S+/g);
  t.strictSame(
    await Promise.all(printed.map(async (each) => (await fetch(each)).status)),
    printed.map(() => 200),
  );
  const sets = await Promise.all(locsOf(await textAt(`${url}/sitemap.xml`)).map(textAt));
  t.equal(sets.flatMap(locsOf).length, 213 + 80 + 10);
  const [, robotsFile] = /robots\.txt on disk +(.*)/.exec(output.stdout);
  t.match(readFileSync(robotsFile, 'utf8'), `Sitemap: ${url}/sitemapper/books`);
  t.match(await stop(), { status: 0, stderr: /^(?!.*"level":"(warn|error)").*Left out: orders/s });
  t.notOk(existsSync(robotsFile), 'the copy is removed');
});

t.test('wrong usage and wrong settings exit with 2 and no stack trace', async (t) => {
  const { folder: cwd } = makeSetUp(t, '', {
    'typos.xml': mapperXml([databaseXml('\n<PageSise>1</PageSise>\n<Refresh>soon</Refresh>')]),
    'ranges.xml': mapperXml([
      databaseXml('<Location>cut</Location>'),
      databaseXml('<Location>whole>Intern</Location>', 'second'),
    ]),
    'whole.inf': infWith({ intern: [1, 9] }),
    'cut.inf': infWith({ intern: [1, 9] }).subarray(0, 40),
  });
  const cases = [
    [
      ['serve', '--port', '0', '--config', 'typos.xml'],
      /^typos\.xml:3: .*Did you mean PageSize\?\ntypos\.xml:4: <Refresh> cannot be "soon".*\n$/,
    ],
    [
      ['serve', '--port', '0', '--config', 'ranges.xml'],
      /^ranges\.xml:2: <Location> .*cut\.inf.*offset 40.*<Dataset .*\nranges\.xml:3: .*Did you mean intern\?\n$/,
    ],
    [['serve', '--port', 'eighty'], /port from 0 to 65535/],
    [['serve', '--public-url', 'museum.example'], /such as https:/],
    [['refresh', 'colect'], /^\S+ has no database named colect\. Did you mean collect\?\n$/],
    [['frobnicate'], /unknown command/],
  ];
  for (const [args, stderr] of cases) t.match(await run(args, { cwd }), { status: 2, stderr }, args.join(' '));
  t.match(await run(['--help']), { status: 0, stdout: /serve.*demo.*refresh/s });
});

t.test('a flag beats a variable, and a variable the file; a busy port exits with 1', async (t) => {
  const files = makeSetUp(t);
  const env = {
    SITEMAPPER_CONFIG: files.at('mapper.xml'),
    SITEMAPPER_PORT: '0',
    SITEMAPPER_PUBLIC_URL: 'https://variable.example',
    SITEMAPPER_STATE_DIR: files.at('variable'),
  };
  const { url } = await startCommand(t, ['serve', '--state-dir', files.at('flag'), '--admin-port', 'off'], {
    env,
  });
  t.match(await textAt(`${url}/sitemapper/collect`), '<loc>https://variable.example/');
  t.strictSame(
    files.list().filter((name) => /flag|variable|\.sitemapper/.test(name)),
    ['flag'],
  );
  t.match(await run(['serve', '--port', new URL(url).port], { env }), {
    status: 1,
    stderr: /in use\. Choose another with --port/,
  });
});

t.test('refresh works beside a server that has flags of its own, which notices', async (t) => {
  const files = makeSetUp(t, '<RedirectUrl>https://flag.example/{0}</RedirectUrl>', {
    'export.xml': exportXml(span(1, 200)),
  });
  const cwd = files.folder;
  const { url } = await startCommand(t, ['serve', '--port', '0', '--public-url', 'https://flag.example'], { cwd });
  files.write('export.xml', exportXml([1, 500]));
  t.match(await real.run(['refresh'], { cwd }), { status: 1, stderr: /collect: Holding 199 records/ });
  t.match(await run(['refresh', 'COLLECT', '--accept'], { cwd }), { status: 0, stdout: 'collect: 2 public' });
  t.strictSame(numbersOf(await textAt(`${url}/sitemapper/collect/sitemap/1`)), [1, 500]);
  t.match(await textAt(`${url}/500`), '<h1>Object 500</h1>');
  files.write('export.xml', '<adlibXML>');
  t.match(await run(['refresh', '--full'], { cwd }), { status: 1, stderr: /not a whole Adlib XML file/ });
});

t.test('SIGTERM lets a slow client finish its download', async (t) => {
  const files = makeSetUp(t, `<RedirectUrl>https://ais.example/${'x'.repeat(1500)}/{0}</RedirectUrl>`, {
    'export.xml': exportXml(span(1, 20_000)),
  });
  const { url, output, stop } = await startCommand(t, ['serve', '--port', '0'], { cwd: files.folder });
  const [response] = await once(get(`${url}/sitemapper/collect/sitemap/1`), 'response');
  const ended = stop();
  await until(() => output.stderr.includes('Stopping'));
  t.equal((await fetch(`${url}/healthz`)).status, 503, 'new requests are turned away');
  t.equal((await buffer(response)).length, Number(response.headers['content-length']));
  t.equal((await ended).status, 0);
  t.match(files.read('mapper.txt'), '200 20000 URLs');
});

t.test("a source's text forges no line of output", async (t) => {
  const { folder: cwd } = makeFolder(t, {
    'mapper.xml': mapperXml([databaseXml('', 'collect', 'e.csv')]),
    'e.csv': 'a;"b\ncollect: 9 public\x1b[2J"\n1;2\n',
  });
  const { stderr } = await run(['refresh'], { cwd });
  t.match(stderr, /^collect: [^\n]*no column of record numbers[^\n]*\n$/);
  t.notMatch(stderr, '\x1b');
});

t.test('Ctrl+C while the demo is starting still removes its copy', async (t) => {
  const { folder, list } = makeFolder(t);
  const { child, output, ended } = launch(['demo', '--port', '0'], { env: { TMPDIR: folder, TEMP: folder } });
  await until(() => output.stdout.includes(`from ${folder}`));
  child.kill('SIGINT');
  t.equal((await ended).status, 0);
  t.strictSame(list(), []);
});

t.test('a command finishes its work when nobody reads its output any more', async (t) => {
  const files = makeFolder(t, { 'export.xml': exportXml([1, 2, 3]) });
  const { child, ended } = real.launch(['init', 'export.xml', '--publish', 'all'], { cwd: files.folder });
  child.stdout.destroy();
  t.hasStrict(await ended, { status: 0, stderr: '' });
  t.match(files.read('mapper.xml'), 'path="export.xml"');
});

t.test('and when its output cannot be written, which it says once and with status 1', async (t) => {
  const files = makeFolder(t, { 'export.xml': exportXml([1, 2, 3]), 'read-only.txt': '' });
  const output = openSync(files.at('read-only.txt'), 'r');
  const command = [real.MAIN, 'init', 'export.xml', '--publish', 'all'];
  const child = spawn(process.execPath, command, { cwd: files.folder, stdio: ['ignore', output, 'pipe'] });
  closeSync(output);
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  t.match(stderr, /^The output cannot be written \(.*\)\. Make room for it, or send it elsewhere\.\n$/);
  t.equal(status, 1);
  t.match(files.read('mapper.xml'), 'path="export.xml"');
});
