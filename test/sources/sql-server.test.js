import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import t from 'tap';
import { openPool } from '#dist/sources/sql/connection.js';
import { makeCatalogue } from '../support/catalogue.js';
import { Collection, WEB_RULE } from '../support/collection.js';
import { span, stylesheet } from '../support/files.js';
import { database, dataset, field, storedXml, writeInf } from '../support/inf-writer.js';
import { startSite } from '../support/site.js';
import { numbersOf } from '../support/sitemaps.js';
import { follow } from '../support/source-suite.js';
import { startSqlServer } from '../support/sql-server-stand-in.js';
import { WINDOWS_PASSWORD } from '../support/tds/ntlm.js';
import { startTdsServer, TDS_FAULTS } from '../support/tds/server.js';
import { until } from '../support/waiting.js';

// The real driver against a stand-in. What needs a certificate is in test/external/sql-server-tls.external.js.

/** What a first refresh says against a server with these settings. `inf` has what the .inf says otherwise. */
async function problemWith(t, { settings, inf, attributes, fault }) {
  const server = await startSqlServer(t, new Collection({ now: Date.now() }), settings);
  server.writeInf(inf);
  if (fault) server.fail(fault);
  const catalogue = makeCatalogue(t);
  catalogue.connect(server.source(attributes) + WEB_RULE);
  const [problem] = (await catalogue.refresh()).problems;
  t.notMatch(problem ?? '', server.password);
  return { problem, logins: server.logins, requests: server.requests };
}

/** A loopback port that takes connections and says nothing. */
async function silentPort(t) {
  const listener = createServer((socket) => socket.on('error', () => {}).resume());
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => listener.close());
  return listener.address().port;
}

t.test("sitemapper.ashx's mapper.xml and an .inf are enough for sitemaps and pages", async (t) => {
  const server = await startTdsServer(t);
  const row = (priref, data) => ({ priref, modification: '2021-01-02T03:04:05.123', data });
  const title = '<field tag="TI" occ="1" lang="nl-NL" invariant="true">Stoel ĳ 𝄞</field>';
  const long = 'é'.repeat(10_000);
  server.tables.create('collect');
  server.tables.change('collect', {
    rows: [
      row(1, `<record>${title}<field tag="lb" occ="1">1001</field></record>`),
      row(2, null),
      row(1001, storedXml(['IN', long])),
    ],
  });
  const login = { 19: 2, 25: 'museum', 29: 'adlib', 30: server.password, 36: `127.0.0.1,${server.port}` };
  const site = await startSite(t, {
    databases: ['<Name>collect</Name><Location>data+collect</Location><StyleSheet>copy.xslt</StyleSheet>'],
    files: {
      'data/collect.inf': writeInf([
        database('collect', login),
        field('TI', 'title'),
        field('bt', 'part_of', { 1: '.+=', 2: 'IN', 7: 'lb' }),
        dataset('intern', 1, 1000),
        dataset('extern', 1001, 2000),
      ]),
      'copy.xslt': stylesheet('<xsl:template match="/"><xsl:copy-of select="//record"/></xsl:template>'),
    },
  });
  t.strictSame(numbersOf(await site.body('/sitemapper.ashx/collect/sitemap/1')), [1, 2]);
  t.strictSame(numbersOf(await site.body('/sitemapper.ashx/collect/sitemap/1001')), [1001]);
  const page = await site.body('/details/collect/1');
  t.match(page, '<title><value lang="nl-NL" invariant="true">Stoel ĳ 𝄞</value></title>');
  t.ok(page.includes(`<part_of>${long}</part_of>`), 'a link to its own database, over several packets');
  t.equal(await site.status('/details/collect/2'), 503, 'a row without data');
});

t.test('a Windows account logs in by NTLM', async (t) => {
  const settings = { user: 'MUSEUM\\web', password: WINDOWS_PASSWORD };
  const as = (password) => ({ settings, inf: { user: '' }, attributes: `user="MUSEUM\\web" password="${password}"` });
  t.hasStrict(await problemWith(t, as(WINDOWS_PASSWORD)), { problem: undefined, logins: [{ isWindows: true }] });
  t.match((await problemWith(t, as('other'))).problem, /refuses the login of MUSEUM\\web .*paused/);
});

t.test('a user without a password in the .inf means Windows authentication, and no login is tried', async (t) => {
  const { problem, logins } = await problemWith(t, { inf: { password: '' } });
  t.match(problem, /asks for Windows authentication.*user="DOMAIN\\name"/);
  t.strictSame(logins, []);
  for (const [password, attributes] of [
    ['apart', 'password="apart"'],
    ['', 'user="adlib"'],
  ]) {
    const catalogue = makeCatalogue(t);
    const server = await startSqlServer(t, new Collection(catalogue.clock), { password });
    server.writeInf({ password: '' });
    catalogue.connect(server.source(attributes) + WEB_RULE);
    t.strictSame((await catalogue.refresh()).problems, [], attributes);
  }
});

t.test('each failure has its own cause and cure', async (t) => {
  const silent = await silentPort(t);
  // The near end of a connection is a port that is ours, and on which nothing listens.
  const socket = connect(silent, '127.0.0.1');
  await once(socket, 'connect');
  t.teardown(() => socket.destroy());
  const refusing = (...loginError) => ({ settings: { loginError } });
  for (const [situation, expected] of [
    [{ inf: { password: 'old' } }, /refuses the login of adlib \(Login failed.*Check the user and password.*paused/],
    [{ inf: { database: 'musuem' } }, /musuem on 127.0.0.1 .*does not exist.*Cannot open database.*who may read\.$/],
    [refusing(18486, 'The account is locked out.'), /account adlib is disabled or locked.*locked out.*paused/],
    [refusing(18401, 'Server is in script upgrade mode.'), /takes no logins just now.*upgrade mode.*log\.$/],
    [{ settings: { tls: 'hangs up' } }, /nothing newer than TLS 1\.1.*TLS 1\.2 update.*tls="off"/],
    [{ settings: { insistsOnTls: true }, attributes: 'tls="off"' }, /insists on TLS.*Remove tls="off"/],
    [{ inf: { address: `127.0.0.1,${socket.localPort}` } }, /nothing listens on that port.*enable TCP\/IP.*Express/],
    [{ inf: { address: `127.0.0.1,${silent}` }, attributes: 'timeout="1"' }, /does not answer.*firewall/],
    [{ attributes: 'table="colect"' }, /Invalid object name 'colect'\)\. Check the names of the table/],
    [{ fault: TDS_FAULTS.denied }, /Give adlib the right to SELECT/],
    [{ fault: TDS_FAULTS.reset }, /^The database museum on 127.0.0.1 cannot be read \(.*server's own log/],
  ])
    t.match((await problemWith(t, situation)).problem, expected);
});

t.test('the way round old TLS works', async (t) => {
  const { problem } = await problemWith(t, { settings: { tls: 'hangs up' }, attributes: 'tls="off"' });
  t.equal(problem, undefined);
});

t.test('with tls="verify", a server that offers no TLS does not get the password', async (t) => {
  const { problem, logins } = await problemWith(t, { attributes: 'tls="verify"' });
  t.match(problem, /offers no TLS.*Give the server a certificate/);
  t.strictSame(logins, []);
});

t.test('a statement that takes too long is given up, and the next one works', async (t) => {
  const { standIn, after, isEqual } = await follow(t, startSqlServer, { attributes: 'timeout="1"' });
  standIn.fail('silence');
  // The same second limits the login, which a busy machine may take longer over.
  const problem = await until(async () => (await after(0)).problems.find(() => standIn.requests.length > 0));
  t.match(problem, /a statement took too long.*Raise <Source timeout>/);
  standIn.recover();
  await until(async () => !(await after(60)).hasFailed);
  isEqual(t);
});

t.test('error 601 is tried again, and the rows that came before it count for nothing', async (t) => {
  const { standIn, after, isEqual } = await follow(t, startSqlServer, { numbers: span(1, 40) });
  let seen = 0;
  standIn.nextFault = () => (++seen % 3 === 0 ? undefined : TDS_FAULTS.dataMoved);
  t.strictSame((await after(0)).problems, []);
  isEqual(t);
  const { problem, requests } = await problemWith(t, { fault: TDS_FAULTS.dataMoved });
  t.match(problem, /rows moved.*DBCC CHECKDB/);
  t.equal(requests.length, 3);
});

t.test('a statement that comes while the connections are being closed fails, and does not wait', async (t) => {
  const { host, port, database, user, password } = await startTdsServer(t);
  const pool = await openPool({ dialect: 'mssql', host, port, database, user, password, timeoutSeconds: 60 });
  await pool.raw('select 1 as one');
  const closing = pool.destroy();
  await t.rejects(pool.raw('select 1 as one'), /being closed/);
  await closing;
});
