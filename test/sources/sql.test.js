import knex from 'knex';
import t from 'tap';
import { parseInf } from '#dist/axiell/inf.js';
import { axiellTable } from '#dist/sources/sql/axiell-layout.js';
import { connectionFor, knexConfigFor } from '#dist/sources/sql/connection.js';
import { Queries } from '#dist/sources/sql/queries.js';
import { makeCatalogue, settingsIn } from '../support/catalogue.js';
import { database, writeInf } from '../support/inf-writer.js';

// No server takes part here: these tests hold what would be sent to SQL Server against what it should be.

const IN_SQL_SERVER = { 19: 2, 25: 'museum', 29: 'reader', 30: 'inf-secret', 36: 'sql1\\adlib' };

async function connectionOf(t, source, infValues) {
  const catalogue = makeCatalogue(t);
  catalogue.connect(`<Location>collect</Location>${source}`);
  const [settings] = (await settingsIn(catalogue)).databases;
  const inf = parseInf(writeInf([database('collect', { ...IN_SQL_SERVER, ...infValues })]));
  return (await knexConfigFor(connectionFor(settings.source, inf))).connection;
}

t.test('the T-SQL reads without locks, by key, with every value a parameter', async (t) => {
  const queries = new Queries(knex({ client: 'mssql' }));
  const table = axiellTable('collect');
  const sent = (query) => query.toSQL().toNative();
  const columns =
    '[priref] as [sitemapper_number], convert(varchar(40), [modification], 126) as [sitemapper_date], [records].[data]';
  const from = 'from [collect] as [records] with (nolock)';
  t.strictSame(sent(queries.count(table, { range: { lower: 1, upper: 9 } })), {
    sql: `select count(*) as [count] ${from} where [priref] between @p0 and @p1`,
    bindings: [1, 9],
  });
  t.strictSame(sent(queries.page(table, { range: { lower: 5, upper: 9 }, since: 86_400 }, ['data'], 1000)), {
    sql: `select top (@p0) ${columns} ${from} where [priref] between @p1 and @p2 and [modification] >= convert(datetime, @p3, 126) order by [records].[priref] asc`,
    bindings: [1000, 5, 9, '1970-01-02T00:00:00'],
  });
  t.strictSame(sent(queries.byNumbers(table, [7, 8], ['data'])), {
    sql: `select ${columns} ${from} where [priref] in (@p0, @p1)`,
    bindings: [7, 8],
  });
  t.match(
    sent(queries.byNumbers(axiellTable('dbo.a]; drop table b --'), [1], [])).sql,
    /from \[dbo\]\.\[[^[\]]*\] as \[records\]/,
  );
});

t.test('without a Source, the .inf says where and as whom', async (t) => {
  t.hasStrict(await connectionOf(t, ''), {
    server: 'sql1',
    database: 'museum',
    userName: 'reader',
    password: 'inf-secret',
    options: { instanceName: 'adlib', encrypt: true },
  });
  t.hasStrict(await connectionOf(t, '', { 36: 'tcp:sql1\\adlib, 1444' }), {
    server: 'sql1',
    port: 1444,
    options: { instanceName: undefined },
  });
  t.hasStrict(await connectionOf(t, '', { 36: '.\\SQLEXPRESS' }), {
    server: 'localhost',
    options: { instanceName: 'SQLEXPRESS' },
  });
});

t.test("the login can be overridden, and the .inf's password goes to no other account or server", async (t) => {
  t.hasStrict(await connectionOf(t, '<Source type="sql" user="MUSEUM\\web" password="own"/>', { 29: '' }), {
    server: 'sql1',
    type: 'ntlm',
    domain: 'MUSEUM',
    userName: 'web',
    password: 'own',
  });
  t.hasStrict(await connectionOf(t, '<Source type="sql" user="other"/>'), { userName: 'other', password: undefined });
  t.hasStrict(await connectionOf(t, '<Source type="sql" url="mssql://web:p%40ss@sql2:1500/copy" tls="verify"/>'), {
    server: 'sql2',
    port: 1500,
    database: 'copy',
    password: 'p@ss',
    options: { trustServerCertificate: false },
  });
  t.hasStrict(await connectionOf(t, '<Source type="sql" url="postgres://web@pg/copy"/>'), {
    host: 'pg',
    password: undefined,
    options: '-c default_transaction_read_only=on',
  });
});

t.test('what cannot be connected to gets the way out', async (t) => {
  await t.rejects(connectionOf(t, '', { 29: '' }), /Windows authentication.*user="DOMAIN\\name"/);
  await t.rejects(connectionOf(t, '<Source type="sql" url="mssql://sql2/copy"/>'), /names no user.*Windows auth/);
  await t.rejects(connectionOf(t, '', { 19: 1 }), /CBF.*type="webapi"/);
  await t.rejects(connectionOf(t, '', { 19: 3 }), /Oracle.*type="file"/);
});
