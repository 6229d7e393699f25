import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import t from 'tap';
import { MAIN, startCommand } from '../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml, PUBLIC_URL, span } from '../support/files.js';
import { numbersOf } from '../support/sitemaps.js';
import { until } from '../support/waiting.js';
import { serve } from './serve.js';

const SET = '/sitemapper/collect/sitemap/1';

// Each URL set is 20 MB, far more than a socket takes without being read.
const link = `<RedirectUrl>https://ais.example/${'x'.repeat(2000)}/{0}</RedirectUrl><PageSize>10000</PageSize>`;
const site = await serve(t, [databaseXml(link), databaseXml('', 'pages')], {
  files: { 'export.xml': exportXml(span(1, 80_000)) },
});

async function answerAt(url, headers) {
  const response = await fetch(url, { headers });
  return { status: response.status, retryAfter: response.headers.get('retry-after'), body: await response.text() };
}

t.test('on a full disk the last good state is served, and the service goes on once there is room', async (t) => {
  const top = `<PublicUrl>${PUBLIC_URL}</PublicUrl><StateDir>disk</StateDir><LogFile>disk/log.txt</LogFile><RobotsFile>disk/robots.txt</RobotsFile>`;
  const files = makeFolder(t, {
    'mapper.xml': mapperXml([databaseXml('<Refresh>1</Refresh>')], top),
    'export.xml': exportXml(span(1, 100)),
    'disk/.keep': '',
  });
  // A real, small file system that only this service sees. Its process log goes there too.
  const script = 'mount -t tmpfs -o size=8m tmpfs disk && exec "$@" 2>disk/process.log';
  const command = ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, 'sh', process.execPath, MAIN];
  const { url, consoleUrl, pid } = await startCommand(t, ['serve', '--port', '0'], { cwd: files.folder, command });
  const filler = `/proc/${pid}/root${files.at('disk/filler')}`;
  t.throws(() => writeFileSync(filler, Buffer.alloc(9 * 2 ** 20)), { code: 'ENOSPC' });

  files.write('export.xml', exportXml(span(1, 5000)));
  await until(async () => /could not be updated.*has room/.test((await answerAt(consoleUrl)).body));
  for (const turn of span(1, 100)) {
    // Refused edits fill the process log's last block, and the requests that of the request log.
    if (turn === 1) files.write('mapper.xml', mapperXml([databaseXml('<x/>'.repeat(150))], top));
    await answerAt(url + SET, { 'user-agent': 'Googlebot' });
  }
  await until(async () => (await answerAt(consoleUrl)).body.includes('is not a known setting'));
  t.strictSame(numbersOf((await answerAt(url + SET)).body), span(1, 100));
  for (const path of ['/details/collect/100', '/robots.txt', '/browse/collect'])
    t.equal((await answerAt(url + path)).status, 200);

  rmSync(filler);
  await until(async () => numbersOf((await answerAt(url + SET)).body).length === 5000);
});

const setAt = (at) => `/sitemapper/collect/sitemap/${at * 10_000 + 1}`;
const PLAIN = { 'accept-encoding': 'identity' };

function send(t, text) {
  const socket = connect(new URL(site.url).port, '127.0.0.1').on('error', () => {});
  t.teardown(() => socket.destroy());
  socket.write(text);
  return socket;
}
const request = (path) => `GET ${path} HTTP/1.1\r\nHost: localhost\r\n\r\n`;

t.test('clients that stall are sent away, and those that hang up leave no trace', async (t) => {
  const stalled = [send(t, ''), send(t, 'GET / HTTP/1.1\r\nHost: loc')].map((socket) => once(socket.resume(), 'close'));
  for (const path of [...span(0, 7).map(setAt), '/details/pages/1', '/sitemapper.css']) {
    const socket = send(t, request(path));
    socket.once('connect', () => setImmediate(() => socket.resetAndDestroy()));
  }
  await Promise.all(stalled);
  t.equal((await answerAt(site.url + setAt(0), PLAIN)).status, 200);
  t.notMatch(site.output.stderr, '"level":"error"');
});

t.test(
  'clients that never read can hold only so much, starve no crawler that takes gzip, and are cut off',
  async (t) => {
    for (const at of span(0, 3)) await once(send(t, request(setAt(at))), 'readable');
    t.match(await answerAt(site.url + setAt(7), PLAIN), { status: 503, retryAfter: '60' });
    t.equal((await answerAt(site.url + setAt(7))).status, 200);
    await until(async () => (await answerAt(site.url + setAt(7), PLAIN)).status === 200);
  },
);

t.test('an overload of pages gets 503 with Retry-After, and then passes', async (t) => {
  const pipelines = span(0, 29).map((at) =>
    send(
      t,
      span(1, 100)
        .map((step) => request(`/details/pages/${at * 100 + step}`))
        .join(''),
    ),
  );
  const answers = await Promise.all(
    pipelines.map(async (socket) => {
      let text = '';
      for await (const chunk of socket) {
        text += chunk;
        if (text.match(/<\/html>/g)?.length === 100) break;
      }
      return text.split(/(?=HTTP\/1\.1 )/);
    }),
  );
  const refused = answers.flat().filter((answer) => !answer.startsWith('HTTP/1.1 200'));
  t.ok(refused.length > 0 && refused.length < 3000, `${refused.length} of 3,000 were refused`);
  t.ok(refused.every((answer) => /^HTTP\/1\.1 503.*retry-after: 60/s.test(answer)));
  t.equal((await answerAt(`${site.url}/details/pages/3000`)).status, 200);
});
