import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect } from 'node:net';
import t from 'tap';
import { parseXmlResponse } from '#dist/axiell/xml-records.js';
import { Collection, WEB_RULE } from '../support/collection.js';
import { launch, run } from '../support/command.js';
import { makeFolder, mapperXml, span } from '../support/files.js';
import { follow } from '../support/source-suite.js';
import { listen } from '../support/stand-in.js';
import { startWebApi } from '../support/webapi-stand-in.js';
import { shared } from './shared.js';

const settingsFor = (source) => mapperXml([`<Name>collect</Name>${source}${WEB_RULE}`]);

t.test('real responses give their hits, numbers and dates', async (t) => {
  const summary = (name) => {
    const { hits, records } = parseXmlResponse(readFileSync(shared(`samples/records/${name}`), 'utf8'));
    return [hits, records.length, records[0].priref, records[0].modification];
  };
  t.strictSame(summary('tin-329-grouped.xml'), [329, 329, 41_745, '2016-11-30T12:58:07']);
  t.strictSame(summary('amsterdam/8.xml'), [1, 1, 8, '2017-01-10T20:24:18']);
});

t.test('a million records cost little to follow', async (t) => {
  const { collection, catalogue, costAfter } = await follow(t, startWebApi, { numbers: span(1, 1_000_000) });
  t.comment(`first load: ${JSON.stringify(await costAfter(60))}`);
  t.equal(catalogue.counts().public, 900_000);
  const idle = await costAfter(60);
  t.ok(idle.requests <= 3, `idle: ${JSON.stringify(idle)}`);
  collection.delete(123_457);
  const deletion = await costAfter(60);
  t.ok(deletion.requests <= 40 && deletion.records <= 5000, `one deletion: ${JSON.stringify(deletion)}`);
  t.strictSame(
    [catalogue.counts().public, catalogue.inspect((reader) => reader.record(123_457))],
    [899_999, undefined],
  );
});

t.test('kill -9 in a first load frees the lock, and the next refresh goes on from there', async (t) => {
  const standIn = await startWebApi(t, new Collection({ now: Date.now() }, span(1, 20_000)));
  const { folder: cwd } = makeFolder(t, { 'mapper.xml': settingsFor(standIn.source()) });
  const first = launch(['refresh'], { cwd });
  standIn.intercept = (_, body) => body.includes('priref="15000"') && first.child.kill('SIGKILL');
  await first.ended;
  standIn.recover();
  const asked = standIn.requests.length;
  t.match(await run(['refresh'], { cwd }), { status: 0, stdout: '18,000 public', stderr: /^$/ });
  t.match(standIn.requests[asked].search, /^priref>=1[45]\d{3}$/);
});

t.test('a server with a private authority is reached directly, and through HTTPS_PROXY', async (t) => {
  const files = makeFolder(t);
  const names = 'subjectAltName=DNS:api.museum.test,IP:127.0.0.1';
  execFileSync(
    'openssl',
    [
      'req',
      '-x509',
      '-newkey',
      'rsa:2048',
      '-nodes',
      '-days',
      '1',
      '-subj',
      '/CN=museum',
      '-addext',
      names,
      '-keyout',
      'key.pem',
      '-out',
      'ca.pem',
    ],
    { cwd: files.folder, stdio: 'ignore' },
  );
  const tls = { key: files.read('key.pem'), cert: files.read('ca.pem') };
  const standIn = await startWebApi(t, new Collection({ now: Date.now() }), {}, (handler) =>
    createHttpsServer(tls, handler),
  );

  const tunnels = [];
  const proxy = createHttpServer().on('connect', ({ url }, client) => {
    tunnels.push(url);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    const server = connect(standIn.port, '127.0.0.1');
    for (const [from, to] of [
      [client, server],
      [server, client],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  const proxyPort = await listen(t, proxy);

  function refreshFrom(host, more, env) {
    files.write(
      'mapper.xml',
      settingsFor(`<Source type="webapi" url="https://${host}/wwwopac.ashx" database="collect" retries="0" ${more}/>`),
    );
    return run(['refresh'], { cwd: files.folder, env });
  }
  t.match(await refreshFrom(`127.0.0.1:${standIn.port}`, ''), { status: 1, stderr: /certificate.*<Source ca>/ });
  t.match(await refreshFrom(`127.0.0.1:${standIn.port}`, 'ca="ca.pem"'), { status: 0, stdout: '27 public' });
  t.match(await refreshFrom('api.museum.test', 'ca="ca.pem"', { HTTPS_PROXY: `http://127.0.0.1:${proxyPort}` }), {
    status: 0,
    stdout: '27 public',
  });
  t.equal(tunnels[0], 'api.museum.test:443');
});
