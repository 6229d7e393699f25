import t from 'tap';
import { databaseXml, exportXml, record, span } from '../support/files.js';
import { infWith } from '../support/inf-writer.js';
import { startSite } from '../support/site.js';
import { numbersOf } from '../support/sitemaps.js';
import { until } from '../support/waiting.js';

const SET = '/sitemapper/collect/sitemap/0';
const WAIT = { statusCode: 503, headers: { 'retry-after': '60', 'cache-control': 'no-store' } };
const EVERY_SECOND = '<Refresh>1</Refresh>';
const HIDE_SECRETS = '<Publish><Exclude field="secret"/></Publish>';
const SECRET_SECOND = [1, record(2, '<secret>x</secret>'), 3];

t.test('a withheld record is in no list, and answers exactly as a missing one', async (t) => {
  const site = await startSite(t, { more: HIDE_SECRETS, records: SECRET_SECOND });
  t.strictSame(numbersOf(await site.body(SET)), [1, 3]);
  const answer = async (priref) => {
    const { statusCode, body, headers } = await site.get(`/details/collect/${priref}`);
    return { statusCode, body, headers: { ...headers, date: '' } };
  };
  t.equal((await answer(2)).statusCode, 404);
  t.strictSame(await answer(2), await answer(4));
});

t.test('a database that cannot be loaded answers 503 while the others work, and comes up by itself', async (t) => {
  const site = await startSite(t, {
    databases: [databaseXml(EVERY_SECOND, 'collect', 'share/later.xml'), databaseXml('', 'books')],
  });
  for (const url of ['/sitemapper/collect', SET, '/details/collect/1', '/sitemap.xml', '/readyz'])
    t.match(await site.get(url), WAIT, url);
  for (const url of ['/sitemapper/books', '/robots.txt', '/healthz']) t.equal(await site.status(url), 200, url);
  await until(() => /error: collect: .*later\.xml does not exist/.test(site.logged()));

  site.write('share/later.xml', exportXml([5]));
  await until(async () => (await site.status('/readyz')) === 200);
  t.strictSame(numbersOf(await site.body(SET)), [5]);
});

t.test('a restart serves from the catalogue while the source and the .inf are away', async (t) => {
  const site = await startSite(t, {
    more: '<Location>collect>intern</Location>',
    files: { 'collect.inf': infWith({ intern: [1, 2] }) },
  });
  site.remove('export.xml');
  site.remove('collect.inf');
  await site.restart();
  t.strictSame(numbersOf(await site.body(SET)), [1, 2]);
  t.equal(await site.status('/details/collect/1'), 200);
});

t.test('after a change of rules nothing is served until the database is reloaded', async (t) => {
  const site = await startSite(t, { records: SECRET_SECOND });
  site.remove('export.xml');
  site.write('mapper.xml', site.read('mapper.xml').replace('</Name>', `</Name>${HIDE_SECRETS}`));
  await site.restart();
  for (const url of [SET, '/details/collect/2']) t.match(await site.get(url), WAIT, url);
  await site.replaceRecords(SECRET_SECOND);
  t.strictSame(numbersOf(await site.body(SET)), [1, 3]);
});

t.test('a replaced export and a changed .inf are picked up without a restart', async (t) => {
  const site = await startSite(t, {
    more: `${EVERY_SECOND}<Location>collect</Location>`,
    files: { 'collect.inf': infWith({ intern: [1, 3] }) },
  });
  const untilListed = (numbers) =>
    until(async () => (await site.status(SET)) === 200 && String(numbersOf(await site.body(SET))) === numbers);
  site.write('export.xml', exportXml([1, 3, 4]));
  await untilListed('1,3');
  site.write('collect.inf', infWith({ intern: [1, 9] }));
  await untilListed('1,3,4');

  site.remove('export.xml');
  site.write('collect.inf', infWith({ intern: [1, 1] }));
  await site.refresh();
  t.match(await site.get('/details/collect/4'), WAIT, 'ranges that shrink stop the old catalogue being served');
  await site.replaceRecords([1, 3, 4]);
  t.strictSame(numbersOf(await site.body(SET)), [1]);
});

t.test('held records stay in the sitemaps, and their pages answer 503', async (t) => {
  const site = await startSite(t, { records: span(1, 150) });
  await site.replaceRecords([1]);
  t.strictSame(numbersOf(await site.body(SET)), span(1, 150));
  t.match(await site.get('/details/collect/2'), WAIT);
  await site.refresh({ accept: true });
  t.equal(await site.status('/details/collect/2'), 404);
});

t.test('pages wait for a reload when the catalogue was built without their XML', async (t) => {
  const site = await startSite(t, { more: '<RedirectUrl>https://ais.example/{0}</RedirectUrl>' });
  site.remove('export.xml');
  site.write('mapper.xml', site.read('mapper.xml').replace('ais.example', 'museum.example'));
  await site.restart();
  t.equal(await site.status(SET), 200);
  for (const url of ['/1', '/readyz']) t.match(await site.get(url), WAIT, url);
  await site.replaceRecords([1, 2, 3]);
  t.match(await site.body('/1'), 'Object 1');
});
