import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import t from 'tap';
import { run, startCommand, textAt } from '../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml, span } from '../support/files.js';
import { locsOf } from '../support/sitemaps.js';
import { until } from '../support/waiting.js';
import { startNginx } from './nginx.js';
import { freePort } from './shared.js';

const [front, ...ports] = [await freePort(), await freePort(), await freePort()];
const origin = `http://127.0.0.1:${front}`;
const publicUrl = `${origin}/collection`;
const files = makeFolder(t, {
  'mapper.xml': mapperXml(
    [databaseXml('<PageSize>100</PageSize><Refresh>1</Refresh>')],
    `<PublicUrl>${publicUrl}</PublicUrl><TrustProxy>127.0.0.1</TrustProxy><LogFile>mapper-\${SITEMAPPER_PORT}.txt</LogFile>`,
  ),
  'export.xml': exportXml(span(1, 300)),
});
const startReplica = (port, more = []) =>
  startCommand(t, ['serve', ...more], { cwd: files.folder, env: { SITEMAPPER_PORT: port } });
const replicas = await Promise.all(ports.map((port) => startReplica(port)));
const site = readFileSync(new URL('../../deploy/nginx.conf', import.meta.url), 'utf8')
  .replace('listen 80;', `listen 127.0.0.1:${front};`)
  .replace('127.0.0.1:8080', `127.0.0.1:${ports[0]}`)
  .replace('# server 127.0.0.1:8082', `server 127.0.0.1:${ports[1]}`);
await startNginx(t, site, origin);

const PATHS = [
  '/',
  '/sitemap.xml',
  '/sitemapper/collect',
  '/sitemapper/collect/sitemap/101',
  '/details/collect/7',
  '/browse/collect',
  '/sitemapper.css',
];
const answersOf = ({ url }) =>
  Promise.all(
    PATHS.map(async (path) => {
      const response = await fetch(`${url}/collection${path}`);
      return [path, response.status, response.headers.get('etag'), await response.text()];
    }),
  );

t.test('audit passes the site through nginx, under its path', async (t) => {
  t.match(await run(['audit', origin, '--delay', '0', '--strict']), { status: 0, stdout: '300 URLs' });
});

t.test('both replicas give the same bytes and ETags, also after a change', async (t) => {
  const before = await answersOf(replicas[0]);
  t.ok(before.every(([, status]) => status === 200));
  t.strictSame(await answersOf(replicas[1]), before);
  files.write('export.xml', exportXml([...span(1, 150), 1000]));
  await until(async () => (await fetch(`${publicUrl}/details/collect/1000`)).ok);
  t.strictSame(await answersOf(replicas[1]), await answersOf(replicas[0]));
  t.strictNotSame(await answersOf(replicas[0]), before);
});

t.test('the log has the true client, whatever that claims', async (t) => {
  const options = { localAddress: '127.0.0.77', headers: { 'x-forwarded-for': '192.0.2.1', 'user-agent': 'marked' } };
  (await once(get(`${publicUrl}/sitemapper/collect`, options), 'response'))[0].resume();
  const line = await until(() => /.*"marked".*/.exec(ports.map((port) => files.read(`mapper-${port}.txt`)).join('')));
  t.match(line[0], /Z 127\.0\.0\.77 "marked"/);
});

t.test('no request fails while each replica restarts in turn', async (t) => {
  const statuses = new Map();
  let isRestarting = true;
  const clients = span(0, 3).map(async (client) => {
    for (let turn = client; isRestarting; turn++) {
      const response = await fetch(publicUrl + PATHS[turn % PATHS.length]);
      await response.arrayBuffer();
      statuses.set(response.status, (statuses.get(response.status) ?? 0) + 1);
    }
  });
  for (const [at, port] of ports.entries()) {
    await replicas[at].stop();
    replicas[at] = await startReplica(port);
  }
  isRestarting = false;
  await Promise.all(clients);
  t.strictSame([...statuses.keys()], [200], `${statuses.get(200)} requests`);
});

t.test('a replica with a catalogue of its own lists the same URLs', async (t) => {
  const other = await startReplica(await freePort(), ['--state-dir', files.at('elsewhere')]);
  async function listingOf({ url }) {
    const sets = locsOf(await textAt(`${url}/sitemapper/collect`));
    return [sets, await Promise.all(sets.map(async (set) => locsOf(await textAt(set.replace(origin, url)))))];
  }
  t.strictSame(await listingOf(other), await listingOf(replicas[0]));
});
