import t from 'tap';
import { buildConsole } from '#dist/server/console/app.js';
import { createMetrics } from '#dist/server/console/metrics.js';
import { Collection, WEB_RULE } from '../support/collection.js';
import { span } from '../support/files.js';
import { startSite } from '../support/site.js';
import { numbersOf } from '../support/sitemaps.js';
import { startSqlServer } from '../support/sql-server-stand-in.js';
import { until } from '../support/waiting.js';
import { startWebApi } from '../support/webapi-stand-in.js';

const NAMES = ['collect', 'books'];
const newCollection = () => new Collection({ now: Date.now() }, span(1, 50));
const databasesOf = (source) => NAMES.map((name) => `<Name>${name}</Name>${source}${WEB_RULE}`);
const refusedBy = (server) => server.logins.filter(({ isLoggedIn }) => !isLoggedIn).length;
const isServing = async (site) => (await site.status('/details/collect/1')) === 200;

/** The statuses of 40 pages of both databases, asked for together. */
async function crawl(site) {
  const pages = newCollection().publicNumbers.slice(0, 40);
  return [...new Set(await Promise.all(pages.map((priref) => site.status(`/details/${NAMES[priref % 2]}/${priref}`))))];
}

async function pressRefresh(site) {
  const app = buildConsole(site.host(), createMetrics(site.host()));
  const [, token] = /name="token" value="([^"]*)"/.exec((await app.inject('/')).body);
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  await app.inject({ method: 'POST', url: '/refresh', headers, payload: `database=collect&token=${token}` });
}

/** Two databases that were being served when their server changed, and dropped its connections. */
async function afterChange(t, change, attributes) {
  const server = await startSqlServer(t, newCollection());
  const site = await startSite(t, { databases: databasesOf(server.source(attributes?.(server))) });
  Object.assign(server, change).hangUp();
  await until(async () => !(await isServing(site)) && refusedBy(server) > 0);
  t.strictSame(await crawl(site), [503]);
  await site.refresh();
  t.equal(refusedBy(server), 1, 'all pages and refreshes together make one failed login');
  t.equal(numbersOf(await site.body('/sitemapper/collect/sitemap/1')).length, 45);
  return { server, site };
}

t.test('after a password change, the login is paused until the .inf has the new one', async (t) => {
  const { server, site } = await afterChange(t, { password: 'the new one' });
  t.match(site.logged(), /refuses the login of adlib.*paused until it is changed/);
  server.writeInf();
  await until(() => isServing(site));
  t.equal(refusedBy(server), 1);
});

t.test('or until mapper.xml has it, and any other edit tries nothing', async (t) => {
  const { server, site } = await afterChange(
    t,
    { password: 'the new one' },
    ({ password }) => `password="${password}"`,
  );
  const edit = (from, to) => site.write('mapper.xml', site.read('mapper.xml').replaceAll(from, to));
  edit('type="sql"', 'type="sql" table="collect"');
  t.match(await until(() => site.host().refusal), /paused/);
  edit(/password="[^"]*"/g, 'password="the new one"');
  await until(() => isServing(site));
  t.equal(refusedBy(server), 1);
});

t.test('an account that was unlocked on the server is tried again by "Refresh now"', async (t) => {
  const { server, site } = await afterChange(t, { loginError: [18486, 'The account is locked out.'] });
  await pressRefresh(site);
  await until(() => refusedBy(server) > 1);
  await crawl(site);
  t.equal(refusedBy(server), 2, 'one try for each press');
  server.loginError = undefined;
  t.notOk(await isServing(site));
  await pressRefresh(site);
  await until(() => isServing(site));
});

t.test('a database that is offline is not asked by each page either', async (t) => {
  const { site } = await afterChange(t, { database: 'another' });
  t.match(site.logged(), /does not exist, is offline/);
});

t.test('refresh threads that start together make one failed login', async (t) => {
  const server = await startSqlServer(t, newCollection());
  server.writeInf({ password: 'the old one' });
  const site = await startSite(t, { databases: databasesOf(server.source()), threads: true });
  await until(() => site.service().databases.every(({ refreshing }) => refreshing.last?.report.hasFailed));
  t.equal(refusedBy(server), 1);
});

t.test("a WebAPI's password change is met by the pages that are under way, and by no others", async (t) => {
  const standIn = await startWebApi(t, newCollection());
  const site = await startSite(t, { databases: databasesOf(standIn.source('user="web" password="the old one"')) });
  let refused = 0;
  standIn.fail((response) => response.writeHead(401).end(String(++refused)));
  for (const priref of span(1, 9)) t.equal(await site.status(`/details/collect/${priref}`), 503);
  t.strictSame(await crawl(site), [503]);
  await site.refresh();
  t.equal(refused, 1);
});
