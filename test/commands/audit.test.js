import { gzipSync } from 'node:zlib';
import t from 'tap';
import { auditSite } from '#dist/commands/audit/audit.js';
import { leadsInside } from '#dist/commands/crawl/fetcher.js';
import { span } from '../support/files.js';
import { run, startCommand } from '../support/in-process.js';
import { volume } from '../support/seed.js';
import { index, startWebSite, urlSet } from '../support/web-site.js';

const PAGE = '<html><head><title>A record</title></head></html>';
const BOMB = gzipSync(Buffer.alloc(70 * 2 ** 20), { level: 1 });
const audit = (url, options) =>
  auditSite(url, { sample: 20, delayMs: 0, timeoutSeconds: 20, onProgress() {}, ...options });
const answer = (status, headers, body) => (response) => response.writeHead(status, headers).end(body);

/** A site without a fault, but for the pages that `changesAt` replaces. */
function startSiteWith(t, changesAt = () => ({})) {
  return startWebSite(t, (url) => ({
    '/robots.txt': `User-agent: *\nDisallow: /private\nSitemap: ${url}/maps/index.xml`,
    '/maps/index.xml': index([`${url}/maps/1.xml.gz`]),
    '/maps/1.xml.gz': gzipSync(
      urlSet([`<loc>${url}/r/1</loc><lastmod>2020-01-31T12:00:00+01:00</lastmod>`, `${url}/r/2`]),
    ),
    '/r/1': '<html><link rel="canonical" href="1"><meta name="robots" content="max-image-preview:none">',
    '/r/2': PAGE,
    ...changesAt(url),
  }));
}
const listing = (entriesAt) => (url) => ({ '/maps/1.xml.gz': urlSet([`${url}/r/1`, ...entriesAt(url)]) });
const dated = (lastmod) => listing((url) => [`<loc>${url}/r/2</loc><lastmod>${lastmod}</lastmod>`]);
const titled = (first, second) => () => ({ '/r/1': `<html${first}</title>`, '/r/2': `<html${second}</title>` });
const robots = (rules) => (url) => ({ '/robots.txt': `${rules}\nSitemap: ${url}/maps/index.xml` });
/** The site has its sitemap where crawlers look unasked. */
const unnamed = (robotsFile) => (url) => ({ '/robots.txt': robotsFile, '/sitemap.xml': urlSet([`${url}/r/1`]) });
const ATOM = 'http://www.w3.org/2005/Atom';
const rss = (url, date = 'Fri, 31 Jan 2020 12:00 +0100') =>
  `<rss version="2.0" xmlns:a="${ATOM}"><channel><link>${url}/</link><image><link>${url}/</link></image>
  <item><link>${url}/r/1</link><a:link href="${url}/self"/><pubDate>${date}</pubDate></item>
  <item><title>No page</title></item><item><link><![CDATA[${url}/r/2]]></link></item></channel></rss>`;
const atom = (url, namespace, date) =>
  `<feed xmlns="${namespace}"><link href="${url}/"/>
  <entry><link rel="enclosure" href="${url}/1.jpg"/><link href="${url}/r/1"/><${date}>2020-01-31T12:00:00Z</${date}></entry>
  <entry><source><link href="${url}/"/></source><link rel="alternate" href="${url}/r/2"/></entry></feed>`;

function flood(response) {
  const chunk = Buffer.alloc(2 ** 20, ' ');
  const write = () => response.write(chunk) && write();
  response.on('drain', write);
  write();
}

const BROKEN = [
  ['ill-formed XML', 'invalid-xml', () => ({ '/maps/1.xml.gz': urlSet(['http://a.example/?a&b']) })],
  ['no namespace', 'invalid-xml', (url) => ({ '/maps/1.xml.gz': urlSet([`${url}/r/1`], '') })],
  ['a web page for a sitemap', 'invalid-xml', () => ({ '/maps/1.xml.gz': PAGE })],
  ['an empty URL set', 'invalid-xml', () => ({ '/maps/1.xml.gz': urlSet([]) })],
  [
    'Latin-1',
    'invalid-xml',
    (url) => ({ '/maps/1.xml.gz': Buffer.from(`${urlSet([`${url}/r/1`])}<!-- é -->`, 'latin1') }),
  ],
  ['50,001 URLs', 'limit', listing((url) => span(2, 50_001).map((number) => `${url}/r/${number}`)), { sample: 0 }],
  [
    'over 50 MB',
    'limit',
    (url) => ({ '/maps/1.xml.gz': gzipSync(urlSet([`${url}/r/1`]) + ' '.repeat(52_428_800), { level: 1 }) }),
  ],
  ['a URL that is too long', 'limit', listing((url) => [`${url}/${'x'.repeat(2048)}`]), { sample: 0 }],
  ['a relative URL', 'bad-url', listing(() => ['/r/2'])],
  ['a raw space', 'bad-url', listing((url) => [`${url}/r/a b`]), { sample: 0 }],
  ['a duplicate', 'duplicate', listing((url) => [`${url}/r/1`])],
  ...['2020-01-31T12:00:00', '2020-02-30', '1642-01-01', '2929-01-01', '31/01/2020', '2020-13', '2020-01-31T12:00'].map(
    (date) => [`the date ${date}`, 'bad-date', dated(date)],
  ),
  ...['2020-01-31T12:00+01:00', '2020-01', '2020'].map((date) => [`the date ${date}`, 'short-date', dated(date)]),
  ['a bad date in a feed', 'bad-date', (url) => ({ '/maps/1.xml.gz': rss(url, 'gisteren') })],
  [
    'a * group that runs into the next',
    'blocked',
    robots('User-agent: *\nCrawl-delay: 0\n\nUser-agent: badbot\nDisallow: /'),
  ],
  ['a site that is closed to Bing', 'blocked', robots('User-agent: bingbot/2.0\nDisallow: /r/')],
  ['a title that two pages have', 'shared-title', titled('><title>Vase &amp; lid', '><title>\n vase  & lid')],
  ['a challenge page for robots.txt', 'robots-invalid', unnamed('\n<!-- wait --><!DOCTYPE html><title>Wait</title>')],
  ['a challenge with the status 202', 'robots-invalid', unnamed(answer(202, {}, PAGE))],
  ['a robots.txt that leads to a login', 'robots-invalid', unnamed(answer(302, { location: '/r/2' }))],
  ['a robots.txt in UTF-16', 'robots-invalid', unnamed(Buffer.from('\ufeffUser-agent: *', 'utf16le'))],
  ['a robots.txt that is refused', 'robots-ignored', unnamed(answer(403, {}, PAGE))],
  ['a robots.txt of over 500 KiB', 'robots-ignored', unnamed('#'.repeat(512_001))],
  ['a blocked page', 'blocked', listing((url) => [`${url}/private/3`])],
  ['a page that is gone', 'broken', listing((url) => [`${url}/r/3`])],
  ['a URL set that fails', 'broken', () => ({ '/maps/1.xml.gz': answer(500) })],
  ['a reset', 'broken', () => ({ '/r/2': (response) => response.destroy() })],
  ['a redirect', 'redirected', () => ({ '/r/2': answer(301, { location: '/r/1' }) })],
  ['noindex in the page', 'noindex', () => ({ '/r/2': '<html><META NAME=Robots CONTENT="follow, NOINDEX">' })],
  [
    'noindex in a header',
    'noindex',
    () => ({
      '/r/2': (response, { headers }) =>
        answer(headers['if-none-match'] ? 304 : 200, { etag: '"1"', 'x-robots-tag': 'googlebot: noindex' })(response),
    }),
  ],
  ['a foreign canonical', 'foreign-canonical', () => ({ '/r/2': '<html><link rel="canonical" href="/">' })],
  ['an ETag that is ignored', 'missing-304', () => ({ '/r/2': answer(200, { etag: '"1"' }, PAGE) })],
  ['no validators', 'missing-304', (url) => ({ '/maps/1.xml.gz': answer(200, {}, urlSet([`${url}/r/1`])) })],
  ['a soft 404', 'soft-404', () => ({ '*': PAGE })],
  ['a soft 404 by redirect', 'soft-404', () => ({ '*': answer(302, { location: '/r/2' }) })],
  ['a gzip bomb as a file', 'too-large', () => ({ '/maps/1.xml.gz': BOMB })],
  ['a gzip bomb as an encoding', 'too-large', () => ({ '/r/2': answer(200, { 'content-encoding': 'gzip' }, BOMB) })],
  ['a body that floods', 'too-large', () => ({ '/maps/1.xml.gz': flood })],
  [
    'a body that never ends',
    'no-end',
    () => ({ '/r/2': (response) => response.write('<html>') }),
    { timeoutSeconds: 2 },
  ],
  ['an index that lists itself', 'index-loop', (url) => ({ '/maps/index.xml': index([`${url}/maps/index.xml`]) })],
  ['two indexes that list each other', 'index-loop', (url) => ({ '/maps/1.xml.gz': index([`${url}/maps/index.xml`]) })],
  ['an index in an index', 'nested-index', (url) => ({ '/maps/1.xml.gz': index([`${url}/maps/2.xml`]) })],
  ['no sitemap', 'no-sitemap', () => ({ '/robots.txt': '' })],
  [
    'a robots.txt that fails',
    'robots-unavailable',
    (url) => ({ '/robots.txt': answer(503), '/sitemap.xml': urlSet([`${url}/r/1`]) }),
  ],
];

t.test('a site without faults passes', async (t) => {
  t.match(await audit((await startSiteWith(t)).url), {
    findings: { length: 0 },
    counts: { indexes: 1, urlSets: 1, urls: 2, pages: 2 },
  });
});

for (const [name, kind, changesAt, options] of BROKEN) {
  t.test(`${name} is reported as ${kind}, and as nothing else`, async (t) => {
    const site = await startSiteWith(t, changesAt);
    t.strictSame(
      (await audit(site.url, options)).findings.map((finding) => finding.kind),
      [kind],
    );
    t.notMatch(site.requests.join(), '/private');
  });
}

for (const [name, changesAt] of [
  ['an RSS feed', (url) => ({ '/maps/1.xml.gz': rss(url) })],
  ['an Atom 1.0 feed', (url) => ({ '/maps/index.xml': atom(url, ATOM, 'updated') })],
  ['an Atom 0.3 feed', (url) => ({ '/maps/index.xml': atom(url, 'http://purl.org/atom/ns#', 'modified') })],
  ['an empty feed', (url) => ({ ...robots(`Sitemap: ${url}/feed`)(url), '/feed': `<feed xmlns="${ATOM}"/>` })],
  [
    'a feed before the sitemap that it repeats',
    (url) => ({ ...robots(`Sitemap: ${url}/feed`)(url), '/feed': rss(url) }),
  ],
  [
    'a feed after it',
    (url) => ({ '/maps/index.xml': index([`${url}/maps/1.xml.gz`, `${url}/feed`]), '/feed': rss(url) }),
  ],
  ['a robots.txt with HTML in a comment', robots('# <html> and <meta> tags count too')],
  ['one title in two languages', titled(' lang="en"><title>Amsterdam', ' lang="nl"><title>Amsterdam')],
  [
    'one icon on two pages',
    titled('><svg><title>Logo</title></svg><title>A', '><svg><title>Logo</title></svg><title>B'),
  ],
]) {
  t.test(`${name} passes`, async (t) => {
    const { findings, counts } = await audit((await startSiteWith(t, changesAt)).url);
    t.strictSame([findings, counts.pages], [[], 2]);
  });
}

t.test('a site that admits only Google and Bing is audited as they see it, with a warning', async (t) => {
  const rules = 'User-agent: *\nDisallow: /\n\nUser-agent: Googlebot\nUser-agent: Bingbot\nDisallow:';
  t.match(await audit((await startSiteWith(t, robots(rules))).url), {
    findings: { length: 1, 0: { kind: 'blocked-for-others', level: 'warning' } },
    counts: { pages: 2 },
  });
});

t.test('what robots.txt forbids is not fetched, however the audit comes to it', async (t) => {
  const toPrivate = answer(302, { location: '/private/map' });
  for (const [start, changesAt, kinds] of [
    ['/', unnamed('User-agent: *\nDisallow: /sitemap.xml'), ['blocked']],
    ['/private/map.xml', undefined, ['blocked']],
    ['/private/map', undefined, ['blocked']],
    ['/', () => ({ '/maps/1.xml.gz': toPrivate }), ['blocked', 'redirected']],
    ['/', () => ({ '*': toPrivate }), []],
  ]) {
    const site = await startSiteWith(t, changesAt);
    t.strictSame(
      (await audit(site.url + start)).findings.map(({ kind }) => kind),
      kinds,
    );
    t.notMatch(site.requests.join(), /\/private|\/sitemap\.xml/);
  }
});

t.test("another site's URLs are in scope only if its robots.txt names the sitemap", async (t) => {
  const records = await startWebSite(t, () => ({ '/r/1': PAGE }));
  const { url } = await startSiteWith(t, () => ({ '/maps/1.xml.gz': urlSet([`${records.url}/r/1`]) }));
  t.match((await audit(url)).findings, [{ kind: 'scope', examples: [{ url: `${records.url}/r/1` }] }]);
  t.strictSame(records.requests, ['/robots.txt']);
  records.pages['/robots.txt'] = `Sitemap: ${url}/maps/index.xml`;
  t.match(await audit(url), { findings: { length: 0 }, counts: { pages: 1 } });
});

t.test("URLs outside a sitemap's folder get a warning unless robots.txt names it", async (t) => {
  const { url } = await startSiteWith(t, () => ({ '/robots.txt': '' }));
  t.match((await audit(`${url}/maps/index.xml`)).findings, [{ kind: 'scope-folder', level: 'warning', count: 2 }]);
});

t.test('a sitemap in plain text passes, and a web page at the URL of a sitemap does not', async (t) => {
  const { url } = await startSiteWith(t, (url) => ({
    '/maps/1.xml.gz': `${url}/r/1\r\n${url}/r/2\r\n`,
    '/sitemapper/collect': PAGE,
    '/collection': PAGE,
  }));
  t.match(await audit(`${url}/collection`), { findings: { length: 0 }, counts: { pages: 2 } });
  t.match((await audit(`${url}/sitemapper/collect`)).findings, [{ kind: 'invalid-xml' }]);
});

t.test('a server that keeps failing is left alone', async (t) => {
  const site = await startSiteWith(t, (url) => ({
    ...listing(() => span(2, 99).map((number) => `${url}/r/${number}`))(url),
    '*': answer(500),
  }));
  t.match(await audit(site.url, { sample: 'all' }), {
    counts: { pages: 12 },
    findings: [{ kind: 'broken' }, { kind: 'gave-up' }],
  });
});

t.test('a public site cannot lead the audit into our own network', async (t) => {
  const leads = (to) => leadsInside('https://museum.example/', `http://${to}/`);
  const names = ['localhost:8081', 'localhost.', 'a.localhost', 'intranet'];
  const numbers = ['127.0.0.1', '0x7f.1', '10.1.2.3', '192.168.0.1', '172.20.0.1', '100.64.0.1'];
  for (const host of [...names, ...numbers, '[::1]', '[fd00::1]', '[::ffff:10.0.0.1]']) t.ok(leads(host), host);
  for (const host of ['www.example.org', 'example.org.', '172.32.0.1', '[2a00::1]']) t.notOk(leads(host), host);
});

t.test('the command passes our own service, and its exit status tells of faults', async (t) => {
  const { url } = await startCommand(t, ['demo', '--port', '0']);
  const all = await run(['audit', url, ...volume([], ['--all']), '--delay', '0', '--strict', '--json']);
  t.match(
    { status: all.status, ...JSON.parse(all.stdout) },
    { status: 0, ok: true, findings: { length: 0 }, counts: { urls: 303, pages: volume(20, 303) } },
  );

  const broken = await startSiteWith(t, () => ({ '/r/2': '<html><link rel="canonical" href="http://[\x1b[2J">' }));
  t.match(await run(['audit', broken.url, '--all', '--delay', '0']), {
    status: 1,
    stdout: /Problem: A foreign canonical link\n.*r\/2 names .*\\u001b.*1 problem, 0 warnings/s,
  });
  t.match(await run(['audit', 'museum.example']), { status: 2, stderr: /full URL/ });
});
