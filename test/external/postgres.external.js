import t from 'tap';
import { formatLastmod } from '#dist/domain/dates.js';
import { Archive } from '../gate/archive.js';
import { testGate } from '../gate/play.js';
import { makeCatalogue } from '../support/catalogue.js';
import { stylesheet } from '../support/files.js';
import { database, field, storedXml, writeInf } from '../support/inf-writer.js';
import { startSite } from '../support/site.js';
import { numbersOf } from '../support/sitemaps.js';
import { testSource } from '../support/source-suite.js';
import { until } from '../support/waiting.js';
import { READER_PASSWORD, startPostgres } from './postgres.js';
import { createAxiellTable, startSqlTable } from './sql-tables.js';

const postgres = await startPostgres(t);
const { owner, url } = postgres;
const SET = '/sitemapper/collect/sitemap/1';

async function lockOut() {
  await owner.raw(
    "alter role reader nologin; select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = 'reader'",
  );
  return () => owner.raw('alter role reader login');
}

/** The statements that the reader sends during some work, and the rows that they give. */
async function costOf(work) {
  await owner.raw('select pg_stat_statements_reset()');
  await work();
  const { rows } = await owner.raw(
    "select sum(calls)::int as statements, sum(rows)::int as rows from pg_stat_statements where userid = 'reader'::regrole",
  );
  return rows[0];
}

t.test('a table in PostgreSQL', async (t) =>
  testSource(t, (t, collection) => startSqlTable(t, collection, postgres, { lockOut }), { size: 2500, runs: 10 }),
);

t.test('the gate keeps its promises with a table in PostgreSQL', (t) =>
  testGate(t, (t, collection) => startSqlTable(t, collection, postgres), { isLive: true, runs: 8 }),
);

t.test('and with an archive in it', (t) =>
  testGate(t, (t, collection) => startSqlTable(t, collection, postgres), { Model: Archive, isLive: true, runs: 4 }),
);

t.test('a plain table gives parents, closure dates and addresses', async (t) => {
  await owner.schema.createTable('units', (table) => {
    table.integer('id').primary();
    table.integer('within');
    table.text('code');
    table.date('closed_until');
  });
  t.teardown(() => owner.schema.dropTable('units'));
  const rows = [
    [1, null, 'A', '2025-06-01'],
    [2, 1, 'A/1'],
    [3, null, 'B', '2025-05-31'],
    [4, 3, 'B/1'],
  ];
  await owner('units').insert(rows.map(([id, within, code, closed_until]) => ({ id, within, code, closed_until })));
  const catalogue = makeCatalogue(t);
  const load = (parent) => {
    catalogue.connect(`<Source type="sql" url="${postgres.url}" table="units" number="id"/>
      <Publish><Exclude field="closed_until" notBefore="today"/><RequireParent ${parent}/></Publish>
      <RedirectUrl>https://a.example/{code}</RedirectUrl>`);
    return catalogue.refresh();
  };
  t.match((await load('')).problems, [/units has no column part_of_reference/]);
  await load('priref="within"');
  t.equal(
    catalogue.inspect(({ listed }) => listed.pathsBetween(1, 4)),
    '/B /B%2F1 ',
  );
});

t.test("Axiell's stored fields become grouped XML, with links resolved and rights respected", async (t) => {
  const [collect, people] = [await createAxiellTable(t, owner), await createAxiellTable(t, owner)];
  const rights = { 8: 1, 9: 3, 10: 'RU', 33: 2, 34: 'RR', 35: 'RO' };
  const inf = (more) =>
    writeInf([
      database(collect, { ...rights, ...more }),
      field('TI', 'title', { 46: 'Title' }),
      field('VV', 'creator', { 1: '..\\Data+People>makers', 2: 'BA', 7: 'L1', 46: 'Production' }),
      { code: 14, values: { 1: 'VB', 2: 'bd' } },
      field('VB', 'creator.date_of_birth', { 46: 'Production' }),
      field('PO', 'part_of', { 1: '=', 2: 'TI', 7: 'L2' }),
      field('ST', 'status', { 21: 13 }),
      { code: 30, values: { 1: 'OK' } },
      { code: 31, values: { 1: 'checked' } },
    ]);
  const row = (priref, ...values) => ({ priref, modification: '2021-01-02T03:04:05', data: storedXml(...values) });
  await owner(people).insert([
    row(5, ['BA', 'Varrow &amp; Co'], ['BA', 'second', 2], ['bd', '1850'], ['ad', 'SECRET']),
    row(6, ['BA', 'Embargoed']),
  ]);
  await owner(collect).insert([
    row(
      1,
      ['TI', 'Stoel', 1, 'nl-NL'],
      ['TI', 'Chair', 1, 'en-GB'],
      ['L1', '5'],
      ['L2', '2'],
      ['L2', '404', 2],
      ['ST', 'OK'],
      ['RO', 'an owner'],
    ),
    row(2, ['TI', 'SECRET'], ['RU', 'curators'], ['RR', 'READ']),
    row(3, ['L1', '6']),
    { ...row(4), data: null },
    // A link that leads nowhere cannot be judged.
    row(5, ['L1', '5'], ['L1', '404', 2]),
  ]);
  const site = await startSite(t, {
    threads: true,
    databases: [
      `<Name>collect</Name><Location>data/collect</Location><Source type="sql" url="${url}"/><StyleSheet>copy.xslt</StyleSheet><Publish><Exclude field="creator" equals="embargoed"/></Publish>`,
    ],
    files: {
      'data/collect.inf': inf(),
      'data/people.inf': writeInf([database(people)]),
      'copy.xslt': stylesheet(
        '<xsl:output omit-xml-declaration="yes"/><xsl:template match="/"><xsl:copy-of select="//record"/></xsl:template>',
      ),
    },
  });

  t.equal(
    await site.body('/details/collect/1'),
    [
      '<record priref="1" modification="2021-01-02T03:04:05">',
      '<Title><title><value lang="nl-NL">Stoel</value><value lang="en-GB">Chair</value></title></Title>',
      '<Production><creator.lref>5</creator.lref><creator>Varrow &amp; Co</creator><creator.date_of_birth>1850</creator.date_of_birth></Production>',
      '<part_of.lref>2</part_of.lref><status><value lang="neutral">OK</value><value lang="0">checked</value></status><RO>an owner</RO>',
      '<part_of.lref>404</part_of.lref></record>',
    ].join(''),
  );
  const listed = async () => ((await site.status(SET)) === 200 ? numbersOf(await site.body(SET)) : []);
  t.strictSame(await listed(), [1]);
  await until(() => site.logged().includes(' public, '));
  t.match(site.logged(), /record rights withhold 1 record\. .*rights="ignore"/);
  t.match(site.logged(), /1 record cannot be read.*: 4\./);

  const letIn = await lockOut();
  // The record that was fetched above is kept in memory.
  await site.restart({ refreshes: false });
  t.strictSame([await site.status('/details/collect/1'), await listed()], [503, [1]], 'an outage');
  await letIn();
  t.notMatch(site.logged(), READER_PASSWORD);

  site.write('data/collect.inf', inf({ 33: 1 }));
  await site.refresh();
  t.equal(await site.status('/details/collect/1'), 503, 'with no default access, what was public is held');
  await site.refresh({ accept: true });
  t.strictSame(await listed(), []);
  site.write('mapper.xml', site.read('mapper.xml').replace('type="sql"', '$& rights="ignore"'));
  await site.restart();
  t.strictSame(await listed(), [1, 2]);
});

t.test('any view with a number and a date is a collection', async (t) => {
  await owner.raw(`
    create table things (id smallint, "Changed" timestamptz, title text, is_online boolean, price int);
    create table flags (id int, flag text);
    create view "web things" as select things.*, flag from things left join flags using (id);
    insert into things select n, '2024-07-01 12:00+02', 'Thing <' || n || '>', n <> 2, 9999 from generate_series(1, 1002) n;
    insert into flags values (3, 'loan'), (1000, 'loan'), (1000, 'secret'), (1000, 'zoo')`);
  const source = `<Source type="sql" url="${url}" table="public.web things" number="id" date="Changed"/>`;
  const site = await startSite(t, {
    threads: true,
    databases: [
      `<Name>collect</Name>${source}<Publish><Require field="is_online"/><Exclude field="flag" equals="secret"/></Publish>`,
    ],
  });
  const missing = async () => {
    const listed = new Set(numbersOf(await site.body(SET)));
    return Array.from({ length: 1002 }, (_, at) => at + 1).filter((priref) => !listed.has(priref));
  };
  t.strictSame(await missing(), [2, 1000]);
  t.match(await site.body(SET), '<lastmod>2024-07-01T10:00:00Z</lastmod>');
  t.match(await site.body('/details/collect/1'), /^(?!.*9999).*<h1>Thing &lt;1&gt;<\/h1>/s);
  await owner.raw(
    'update things set is_online = false, "Changed" = now() where id = 5; delete from things where id = 6',
  );
  await site.refresh();
  t.strictSame(await missing(), [2, 5, 6, 1000]);

  const catalogue = makeCatalogue(t);
  catalogue.connect(`${source}<Publish><Exclude field="embargo"/></Publish>`);
  t.match((await catalogue.refresh()).problems, [/cannot be read \(column records\.embargo does not exist\)/]);
  catalogue.connect(source.replace(READER_PASSWORD, 'wrong-secret'));
  t.match((await catalogue.refresh()).problems, [/^(?!.*wrong-secret).*password authentication failed.*paused/]);
  catalogue.connect(source.replace('/postgres"', '/musuem"'));
  t.match((await catalogue.refresh()).problems, [/musuem .*it does not exist.*Check its name/]);
  await owner.raw('create view slow as select 1 as id from pg_sleep(30)');
  catalogue.connect(`<Source type="sql" url="${url}" table="slow" number="id" timeout="3"/>`);
  t.match((await catalogue.refresh()).problems, [/a statement took too long.*Raise <Source timeout>/]);
});

t.test('arrays of pictures and binary flags withhold what they should', async (t) => {
  await owner.raw(`
    create table albums (id int, title text, secret bytea, image text[], web boolean[]);
    insert into albums values
      (1, 'Open', decode('00', 'hex'), '{a.jpg,b.jpg,c.jpg}', '{false,true,null}'),
      (2, 'Secret', decode('01', 'hex'), '{d.jpg}', '{true}'),
      (3, 'Unmatched', null, '{e.jpg,f.jpg}', '{true}')`);
  const catalogue = makeCatalogue(t);
  catalogue.connect(`<Source type="sql" url="${url}" table="albums" number="id"/><Publish><Exclude field="secret"/></Publish>
    <Images field="image" url="https://i.example/{0}"><Require field="web"/></Images>`);
  await catalogue.refresh();
  t.strictSame(catalogue.listed(), [1, 3]);
  t.strictSame(
    catalogue.inspect(({ listed }) => listed.imagesBetween(1, 3)),
    [[1, 'b.jpg']],
  );
});

t.test('so do an array of an enumeration, and a column with dots in its name', async (t) => {
  await owner.raw(`
    create type access as enum ('open', 'closed');
    create table files (id int, "access.status" access[], level access);
    insert into files values (1, '{open}', 'open'), (2, '{open,closed}', 'open'), (3, '{}', 'open'), (4, '{open}', 'closed')`);
  const catalogue = makeCatalogue(t);
  catalogue.connect(`<Source type="sql" url="${url}" table="files" number="id"/>
    <Publish><Require field="access.status"/><Exclude field="access.status" equals="closed"/><Require field="level" equals="open"/></Publish>`);
  await catalogue.refresh();
  t.strictSame(catalogue.listed(), [1]);
});

t.test('a column with dates alone shows a second edit on the same day', async (t) => {
  await owner.raw(
    `create table daily as select n as id, date '2025-06-01' as day, true as is_online from generate_series(1, 150) n`,
  );
  const catalogue = makeCatalogue(t);
  catalogue.connect(
    `<Source type="sql" url="${url}" table="daily" number="id" date="day"/><Publish><Require field="is_online"/></Publish>`,
  );
  const refresher = await catalogue.newRefresher();
  await refresher.run();
  await owner('daily').where({ id: 1 }).update({ is_online: false });
  t.equal((await costOf(() => refresher.run())).statements, 3);
  t.equal(catalogue.listed()[0], 2);
});

t.test('a million records cost little to follow', async (t) => {
  const name = await createAxiellTable(t, owner);
  await owner.raw(
    `insert into ?? select n * 3, timestamp '2020-01-01' + n * interval '1 minute', ?::xml from generate_series(1, 1000000) n`,
    [name, storedXml(['wp', 'x'])],
  );
  const catalogue = makeCatalogue(t);
  catalogue.connect(`<Source type="sql" url="${url}" table="${name}"/><Publish><Require field="wp"/></Publish>`);
  await catalogue.refresh();
  t.equal(catalogue.counts().public, 1_000_000);
  t.equal(formatLastmod(catalogue.lastmods()[0]), '2020-01-01');

  const idle = await costOf(() => catalogue.refresh());
  t.ok(idle.statements <= 3, `idle: ${JSON.stringify(idle)}`);
  await owner(name).where({ priref: 1_234_569 }).delete();
  const deletion = await costOf(() => catalogue.refresh());
  t.ok(deletion.statements <= 40 && deletion.rows <= 5000, `one deletion: ${JSON.stringify(deletion)}`);
  t.strictSame(
    [catalogue.counts().public, catalogue.inspect((reader) => reader.record(1_234_569))],
    [999_999, undefined],
  );
});
