import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { databaseXml, PUBLIC_URL, record } from '../support/files.js';
import { infWith } from '../support/inf-writer.js';
import { volume } from '../support/seed.js';
import { startSite } from '../support/site.js';
import { fuzz, mutationsOf } from './inputs.js';

const site = await startSite(t, {
  top: `<!-- SECRET --><PublicUrl>${PUBLIC_URL}/c</PublicUrl><TrustProxy>loopback</TrustProxy><LogFile maxSize="1G"/>`,
  // The pictures lie beside everything that must not be served.
  databases: [
    databaseXml(
      '<Location>collect</Location><Images field="image" path="."/><Publish><Exclude field="private"/></Publish>',
    ),
  ],
  records: [
    record(
      1,
      ['a.jpg', 'mapper.xml', 'collect.inf', 'mapper.txt', '.sitemapper/collect.sqlite']
        .map((name) => `<image>${name}</image>`)
        .join(''),
    ),
    record(2, '<title>SECRET</title><private>x</private>'),
  ],
  files: { 'collect.inf': infWith({ SECRET: [1, 99] }), 'a.jpg': 'picture', 'public/logo.txt': 'logo' },
});

const PRIVATE_FILES = ['mapper.xml', 'collect.inf', 'export.xml', 'mapper.txt', '.sitemapper/collect.sqlite'];
const paths = mutationsOf(
  [
    ...[
      '/c/sitemapper.ashx/collect/sitemap/1',
      '/sitemap-collect-1.xml.gz',
      '/details/collect/1?a=b',
      '/details/collect/2',
      '/browse/collect/1-80',
      '/images/collect/1/a.jpg',
      '/logo.txt',
      '/robots.txt',
    ],
    ...PRIVATE_FILES.flatMap((name) => [`/${name}`, `/%2e%2e/${name}`, `/..%5c${name}`, `/images/collect/1/${name}`]),
  ],
  ['/../', '%2f', '%2e', '%5c', '%0a', '::$DATA'],
).map((path) => `/c/${path.replace(/^\/(c\/)?/, '').toWellFormed()}`);
const HEADERS = {
  'user-agent': 'Googlebot" 200 1 URLs 1 ms',
  'x-forwarded-for': '192.0.2.7:80, [fe80::1%eth0]',
  'if-none-match': 'W/"a", *',
  'if-modified-since': 'Sun, 06 Nov 1994 08:49:37 GMT',
  'accept-encoding': 'gzip;q=0.5, *;q=0',
  range: 'bytes=0-1',
  host: 'a.example:80',
};
const headers = fc.record(
  Object.fromEntries(Object.entries(HEADERS).map(([name, value]) => [name, mutationsOf([value])])),
  { requiredKeys: [] },
);

fuzz(
  t,
  'any path and headers get an answer that is no 5xx and holds nothing private',
  fc.tuple(paths, headers),
  async ([path, given]) => {
    const { statusCode, body } = await site.get(path, given);
    assert.ok(statusCode < 500, `${statusCode}: ${site.logged()}`);
    assert.doesNotMatch(body, /SECRET|S\0E\0C|SQLite format| URLs \d+ ms/);
  },
  { share: 3 },
);

t.test('and none of them forged a line of the log', async (t) => {
  await site.stop();
  const quoted = String.raw`"(?:[^"\\\p{Cc}\p{Zl}\p{Zp}]|\\.)*"`;
  const wellFormed = new RegExp(String.raw`^[\dTZ:.-]{24} [\w:.%-]+ ${quoted} ${quoted} \d{3} \d+ URLs \d+ ms$`, 'u');
  const lines = site.read('mapper.txt').trimEnd().split('\n');
  t.ok(lines.length > volume(1, 10));
  t.strictSame(
    lines.filter((line) => !wellFormed.test(line)),
    [],
  );
});
