import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { gunzipSync } from 'node:zlib';
import t from 'tap';
import { isOwnRoute, parsePlace } from '#dist/domain/addressing.js';
import { buildApp } from '#dist/server/app.js';
import { databaseXml, PUBLIC_URL } from '../support/files.js';
import { startSite } from '../support/site.js';
import { locsOf, numbersOf } from '../support/sitemaps.js';
import { startWebSite } from '../support/web-site.js';

const ELSEWHERE = '<RedirectUrl>https://ais.example/details/museum/{0}</RedirectUrl>';
const LIKE_ROUTES = ['sitemap-news-1.xml', 'browse/other', 'images/other/1/a.png', 'details/other/2', 'notes.txt'];
const indexNow = await startWebSite(t, () => ({ '*': (response) => response.end() }));

// For the tests that need no settings of their own, and change nothing.
const site = await startSite(t, {
  top: `<PublicUrl>${PUBLIC_URL}</PublicUrl><IndexNow key="a1234567" endpoint="${indexNow.url}"/>`,
  more: '<Images field="image" path="pictures"/>',
  files: {
    ...Object.fromEntries(LIKE_ROUTES.map((name) => [`public/${name}`, name])),
    'public/google 1%.html': 'verified',
    'public/img/a.txt': 'a',
    'public/.secret': 'x',
    'public/.well-known/security.txt': 'known',
  },
});

t.test('fixed parts and names match in any case, with or without a closing slash', async (t) => {
  const site = await startSite(t, { databases: [databaseXml('', 'Musée A')] });
  const index = await site.body('/sitemapper/Mus%C3%A9e%20A');
  t.strictSame(locsOf(index), [`${PUBLIC_URL}/sitemapper/Mus%C3%A9e%20A/sitemap/1`]);
  t.equal(await site.body('/SiteMapper/MUS%C3%89E%20a/?x=1'), index);
  for (const url of [
    '/sitemapper/mus%C3%A9e%20a/SiteMap/1/',
    '/DETAILS/mus%C3%A9e%20a/1/',
    '/Sitemap.XML',
    '/Robots.txt',
    '/healthz/',
    '/READYZ',
    '/',
  ]) {
    t.equal(await site.status(url), 200, url);
  }
  for (const url of [
    '/sitemapper/other',
    '/sitemapper',
    '/sitemap-other-1.xml',
    '/details/other/1',
    '/details/mus%C3%A9e%20a/01',
  ]) {
    t.equal(await site.status(url), 404, url);
  }
  t.equal(await site.status('/a%'), 400);
  t.match(await site.get('/', {}, 'POST'), { statusCode: 405, headers: { allow: 'GET, HEAD' } });
});

for (const base of ['/internetserver5/SiteMapper', '/SiteMapper']) {
  t.test(`every route answers with and without ${base} in front, and keeps the .ashx spelling`, async (t) => {
    const site = await startSite(t, { top: `<PublicUrl>${PUBLIC_URL}${base}/</PublicUrl>` });
    for (const front of [base, base.toLowerCase(), '']) {
      for (const spelling of ['sitemapper', 'sitemapper.ashx']) {
        t.strictSame(locsOf(await site.body(`${front}/${spelling}/collect`)), [
          `${PUBLIC_URL}${base}/${spelling}/collect/sitemap/1`,
        ]);
        t.equal(
          locsOf(await site.body(`${front}/${spelling}/collect/sitemap/0`))[0],
          `${PUBLIC_URL}${base}/details/collect/1`,
        );
      }
      const paths = ['/', '/robots.txt', '/sitemap.xml', '/details/collect/1', '/sitemapper.css'];
      t.strictSame(await Promise.all(paths.map((path) => site.status(front + path))), [200, 200, 200, 200, 200]);
    }
  });
}

t.test('/sitemap.xml, the front page and robots.txt name the announced databases', async (t) => {
  const site = await startSite(t, {
    databases: [
      databaseXml('', 'a-1'),
      databaseXml(ELSEWHERE, 'far'),
      databaseXml('<Announce>false</Announce>', 'quiet'),
    ],
  });
  t.strictSame(locsOf(await site.body('/sitemap.xml')), [`${PUBLIC_URL}/sitemap-a-1-1.xml`]);
  t.equal(await site.body('/sitemap-a-1-1.xml'), await site.body('/sitemapper/a-1/sitemap/1'));
  t.equal(await site.status('/sitemap-far-1.xml'), 404);
  for (const url of ['/', '/robots.txt'])
    t.match(await site.body(url), /^(?!.*quiet).*sitemapper\/a-1.*sitemapper\/far/s, url);
  t.equal(await site.status('/sitemapper/quiet'), 200);
});

t.test('gzip is one layer, whether it is the transfer or the file', async (t) => {
  for (const url of ['/sitemap.xml', '/sitemap-collect-1.xml']) {
    const plain = await site.get(url, { 'accept-encoding': 'gzip;q=0, br' });
    t.match(plain.headers, {
      'content-type': 'application/xml; charset=utf-8',
      'content-encoding': undefined,
      vary: 'Accept-Encoding',
    });
    const encoded = await site.get(url, { 'accept-encoding': 'br, GZIP' });
    t.equal(encoded.headers['content-encoding'], 'gzip');
    t.equal(String(gunzipSync(encoded.rawPayload)), plain.body);
    const file = await site.get(`${url}.gz`, { 'accept-encoding': 'gzip' });
    t.match(file.headers, { 'content-type': 'application/gzip', 'content-encoding': undefined });
    t.equal(String(gunzipSync(file.rawPayload)), plain.body);
  }
});

t.test('HEAD has the headers of GET and no body', async (t) => {
  for (const url of [
    '/sitemapper/collect',
    '/sitemapper/collect/sitemap/1',
    '/details/collect/1',
    '/details/collect/9',
    '/robots.txt',
  ]) {
    const [head, get] = [await site.get(url, {}, 'HEAD'), await site.get(url)];
    const summary = ({ statusCode, headers }) => [
      statusCode,
      headers.etag,
      headers['content-type'],
      headers['content-length'],
    ];
    t.strictSame(summary(head), summary(get), url);
    t.equal(head.body, '');
  }
});

t.test('the Host header changes no byte', async (t) => {
  for (const url of [
    '/sitemapper/collect',
    '/sitemapper/collect/sitemap/1',
    '/robots.txt',
    '/details/collect/1',
    '/',
  ]) {
    t.equal(
      await site.body(url, { host: 'app.internal:3000', 'x-forwarded-host': 'evil.example' }),
      await site.body(url),
      url,
    );
  }
});

t.test('without PublicUrl only this machine gets sitemaps, and no robots.txt is written', async (t) => {
  const site = await startSite(t, { top: '' });
  t.strictSame(locsOf(await site.body('/sitemapper/collect', { host: '127.0.0.1:8080' })), [
    'http://localhost:8080/sitemapper/collect/sitemap/1',
  ]);
  t.match(await site.body('/robots.txt'), 'Sitemap: http://localhost:8080/sitemapper/collect');
  for (const headers of [
    { host: 'museum.example' },
    { host: 'localhost.evil.example' },
    { 'x-forwarded-for': '192.0.2.1' },
    { forwarded: 'for=x' },
  ]) {
    for (const url of ['/sitemapper/collect', '/sitemap.xml', '/robots.txt']) {
      t.match(await site.get(url, headers), { statusCode: 503, body: /Set PublicUrl/ });
    }
  }
  t.notOk(site.list().includes('public'));
});

t.test('a deep link with a query answers whatever else the query holds', async (t) => {
  const link = (name) =>
    `<RedirectUrl>${PUBLIC_URL}/dispatcher.aspx?action=detail&database=${name}&priref=</RedirectUrl>`;
  const site = await startSite(t, {
    databases: [databaseXml(link('ChoiceCollect')), databaseXml(link('ChoiceFilm'), 'film')],
  });
  t.match(
    await site.body('/Dispatcher.aspx?utm_source=x&priref=2&database=choicefilm&action=detail'),
    /film<\/a><\/p><h1>Object 2/,
  );
  t.equal(await site.status('/dispatcher.aspx?action=detail&database=Other&priref=2'), 404);
});

for (const link of ['/?id=', '/browse/', '/images/collect/{0}/page', '/sitemapper/object/', '/{0}.txt']) {
  t.test(`the deep link ${link} is not hidden by a route`, async (t) => {
    const site = await startSite(t, { more: `<RedirectUrl>${PUBLIC_URL}${link}</RedirectUrl>` });
    const [, second] = locsOf(await site.body('/sitemapper/collect/sitemap/1'));
    t.match(await site.body(second), '<h1>Object 2');
    t.match(await site.body('/'), 'Browse the collection');
  });
}

t.test('a name that grows in lower case is found', async (t) => {
  const site = await startSite(t, { databases: [databaseXml('', 'İzmir')] });
  for (const url of ['/sitemapper/İzmir/sitemap/1', '/SITEMAP-İZMIR-1.XML.GZ', '/browse/İzmir', '/details/İzmir/1'])
    t.equal(await site.status(encodeURI(url)), 200, url);
});

t.test("a public file may have a route's shape, if it names no database", async (t) => {
  for (const name of LIKE_ROUTES) t.equal(await site.body(`/${name}`), name);
});

t.test('each answer is reported once, under the label of its route', async (t) => {
  const heard = [];
  const app = await buildApp(site.host(), console, (label, status) => heard.push(`${label} ${status}`));
  t.teardown(() => app.close());
  const expected = {
    '/': 'front 200',
    '/sitemap.xml': 'sitemap 200',
    '/sitemapper/collect/nonsense': 'sitemap 404',
    '/details/collect/9': 'record 404',
    '/browse/collect': 'browse 200',
    '/images/collect/1/a.png': 'image 404',
    '/A1234567.txt': 'key 200',
    '/robots.txt': 'robots 200',
    '/healthz': 'health 200',
    '/readyz': 'readiness 200',
    '/browse/other': 'file 200',
    '/none': 'file 404',
  };
  for (const url of Object.keys(expected)) await app.inject(url);
  t.strictSame(heard, Object.values(expected));
});

t.test('databases for two datasets can share a deep link', async (t) => {
  const part = (lower, upper) =>
    `<RedirectUrl>${PUBLIC_URL}/details/collect/{0}</RedirectUrl><Dataset lower="${lower}" upper="${upper}"/>`;
  const site = await startSite(t, { databases: [databaseXml(part(1, 1)), databaseXml(part(2, 2), 'film')] });
  for (const [priref, status] of Object.entries({ 1: 200, 2: 200, 3: 404 }))
    t.equal(await site.status(`/details/collect/${priref}`), status);
  t.strictSame(numbersOf(await site.body('/sitemapper/film/sitemap/0')), [2]);
});

t.test("a public record whose page is another site's redirects there", async (t) => {
  const site = await startSite(t, { more: ELSEWHERE });
  t.match(await site.get('/details/collect/2'), {
    statusCode: 301,
    headers: { location: 'https://ais.example/details/museum/2' },
  });
  t.equal(await site.status('/details/collect/4'), 404);
});

t.test('other paths are files in public/, and nothing beside it', async (t) => {
  t.equal(await site.body('/Google%201%25.HTML'), 'verified');
  t.equal(await site.body('/.well-known/security.txt'), 'known');
  t.equal(await site.status('/img/a.txt', { range: 'bytes=9-' }), 416);
  t.match(await site.get('/sitemapper.css'), { statusCode: 200, headers: { 'content-type': /text\/css/ } });
  for (const url of [
    '/mapper.xml',
    '/%2e%2e/mapper.xml',
    '/..%2fmapper.xml',
    '/img/..%5c..%5cmapper.xml',
    '/img',
    '/.secret',
    '/a%00b',
    `/${'x'.repeat(5000)}`,
  ]) {
    t.equal(await site.status(url), 404, url.slice(0, 40));
  }
});

t.test('no record can get the address of a route', async (t) => {
  const routes = new Set();
  const noteRoutes = ({ fastify }) => fastify.addHook('onRoute', ({ url }) => routes.add(url));
  subscribe('fastify.initialization', noteRoutes);
  t.teardown(() => unsubscribe('fastify.initialization', noteRoutes));
  await startSite(t);
  const paths = [...routes].map((route) => route.replace(/:\w+(\(.*?\))?|\*/g, '1'));
  t.strictSame(
    paths.filter((path) => !isOwnRoute(parsePlace(path))),
    ['/details/1/1'],
    "OWN_ROUTE in domain/addressing.ts has every route but the records' own",
  );
});
