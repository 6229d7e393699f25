import { readFileSync } from 'node:fs';
import path from 'node:path';
import iconv from 'iconv-lite';
import t from 'tap';
import { linkTo } from '#dist/domain/links.js';
import { loadSettings } from '#dist/settings/load.js';
import { databaseXml, makeFolder, mapperXml } from '../support/files.js';

async function load(t, content, options) {
  const files = makeFolder(t, { 'mapper.xml': content });
  const { settings, warnings } = await loadSettings({
    file: files.at('mapper.xml'),
    environment: {},
    port: 8080,
    ...options,
  });
  return { ...files, settings, database: settings.databases[0], warnings };
}

/** The lines of the error, without the folder. */
function errorsOf(t, content, options) {
  return load(t, content, options).then(
    () => [],
    (error) => {
      t.equal(error.code, 'settings');
      return error.message.split('\n').map((line) => line.slice(line.indexOf('mapper.xml')));
    },
  );
}

t.test('what is left out has its default', async (t) => {
  const { settings, database, at, warnings } = await load(t, mapperXml([databaseXml()], ''));
  t.hasStrict(settings, {
    publicUrl: 'http://localhost:8080',
    hasPublicUrl: false,
    stateDir: at('.sitemapper'),
    robotsFile: at('public/robots.txt'),
    log: { file: at('mapper.txt'), maxKilobytes: 10_240, keep: 5 },
  });
  t.hasStrict(database, {
    deepLink: ['http://localhost:8080/details/collect/', ''],
    source: { type: 'file', path: at('export.xml'), pick: 'all' },
    styleSheet: { builtin: 'page' },
    announce: true,
    refreshSeconds: 60,
    pageSize: 50_000,
  });
  t.strictSame(warnings, []);
});

const TYPED = `
<?xml version="1.0" encoding="utf-8"?>
<!-- ---- a comment with <tags> & dashes ---- -->
<sitemapparameters xmlns:xsi="urn:x">
  <DATABASELOCATIONLIST>
    <databaselocation>
      <name>
        musée
      </NAME>
      <baseurl> https://ais.example/dispatcher.aspx?action=detail&database=Choice&amp;x=1
        &priref= </BaseURL>
      <SOURCE TYPE='File' Path = "data\\export.xml" />
      <StyleSheet/>
    </DatabaseLocation>
  </databaseLocationList>
</SiteMapParameters>`.replaceAll('\n', '\r\n');

for (const [encoding, addBOM] of [
  ['utf-8'],
  ['utf-8', true],
  ['utf-16le', true],
  ['utf-16be', true],
  ['utf-16le'],
  ['windows-1252'],
]) {
  t.test(`loads a file as people type it, in ${encoding}${addBOM ? ' with a BOM' : ''}`, async (t) => {
    const { database, at, warnings } = await load(t, iconv.encode(TYPED, encoding, { addBOM }));
    t.hasStrict(database, { name: 'musée', source: { path: at('data/export.xml') }, styleSheet: undefined });
    t.equal(
      linkTo(database.deepLink, 7),
      'https://ais.example/dispatcher.aspx?action=detail&database=Choice&x=1&priref=7',
    );
    t.strictSame(warnings, []);
  });
}

t.test('RedirectUrl closed with BaseUrl is taken, with a warning', async (t) => {
  const { database, warnings } = await load(
    t,
    mapperXml([databaseXml('<RedirectUrl>https://a.example/{0}</BaseUrl>')]),
  );
  t.equal(linkTo(database.deepLink, 7), 'https://a.example/7');
  t.match(warnings, [/mapper\.xml:2: <RedirectUrl> is closed with <\/BaseUrl>\. Close it with <\/RedirectUrl>\./]);
});

t.test('every problem comes at once, with its line, setting and cure', async (t) => {
  const errors = await errorsOf(
    t,
    `<SiteMapParameters>
      <PublicUrl>museum.example</PublicUrl>
      <TimeZone>Amsterdam</TimeZone>
      <PageSize>10</PageSize>
      <databaseLocationList>
        <DatabaseLocation>
          <Name>a/b</Nmae>
          <RedirectUlr
            >x</RedirectUlr>
          <Source type="file" pth="x.xml"/>
          <PageSize>50,001</PageSize>
          <Announce>perhaps</Announce>
          <Announce>true
        </DatabaseLocation>
        <DatabaseLocation><Dataset lower="9" upper="1"/></DatabaseLocation>
      </databaseLocationList>
    </SiteMapParameters>`,
  );
  t.strictSame(errors, [
    'mapper.xml:2: <PublicUrl> is not a usable URL. Write the address at which the world reaches the service, such as https://collection.example.org, without a query or password.',
    'mapper.xml:3: <TimeZone> cannot be "Amsterdam". Write an IANA zone, such as Europe/Amsterdam.',
    'mapper.xml:4: <PageSize> does not belong in <SiteMapParameters>. Move it into <DatabaseLocation>.',
    'mapper.xml:7: <Name> is closed with </Nmae>. Close it with </Name>.',
    'mapper.xml:7: <Name> cannot be "a/b". Use up to 64 letters, digits, hyphens, underscores, dots and spaces.',
    'mapper.xml:8: <RedirectUlr> is not a known setting. Did you mean RedirectUrl?',
    'mapper.xml:10: <Source pth> is not a known attribute. Did you mean path?',
    'mapper.xml:10: <Source> has no path. Add one, such as path="export.xml".',
    'mapper.xml:11: <PageSize> cannot be "50,001". Write a whole number from 1 to 50000.',
    'mapper.xml:12: <Announce> cannot be "perhaps". Write true or false.',
    'mapper.xml:13: <Announce> is never closed. Add </Announce>.',
    'mapper.xml:13: <Announce> is already given on line 12. Keep one of them.',
    'mapper.xml:15: <DatabaseLocation> has no <Name>. Add one, such as <Name>collect</Name>.',
    'mapper.xml:15: <DatabaseLocation> has neither <Location> nor <Source>. Add <Source type="file" path="export.xml"/>.',
    'mapper.xml:15: <Dataset> runs from 9 down to 1. Swap lower and upper.',
  ]);
});

t.test('one slip in the markup is one problem, on its own line', async (t) => {
  const example = readFileSync(new URL('../../mapper.example.xml', import.meta.url), 'utf8');
  const lineOf = (text) => example.slice(0, example.indexOf(text)).split('\n').length;
  for (const name of ['Name', 'TimeZone', 'Publish', 'Images', 'DatabaseLocation', 'databaseLocationList'])
    t.strictSame(await errorsOf(t, example.replace(`</${name}>`, '')), [
      `mapper.xml:${lineOf(`<${name}`)}: <${name}> is never closed. Add </${name}>.`,
    ]);
  for (const [right, wrong, message, linesDown = 0] of [
    ['collect.xml"/>', 'collect.xml">', '<Source> is never closed'],
    ['type="file"', 'type="file', 'straight quote'],
    ['equals="x"', 'equals=x"', 'straight quote'],
    ['equals="x"', 'equals=x', 'straight quote'],
    ['equals="x"', 'equals=“x”', 'straight quote'],
    ['equals="x"', 'equals="x" equals="y"', 'given twice'],
    ['path="sample/images"', '\npath="sample/images\nroot="a"', 'straight quote', 1],
  ]) {
    const errors = await errorsOf(t, example.replace(right, wrong));
    t.match(errors, { length: 1, 0: new RegExp(`^mapper.xml:${lineOf(right) + linesDown}: .*${message}`) }, wrong);
  }
});

t.test('settings are checked against each other though values are wrong, and no stand-in is blamed', async (t) => {
  const errors = await errorsOf(
    t,
    mapperXml([
      databaseXml('<Refresh>often</Refresh><Publish/>'),
      databaseXml('<Dataset lower="200000" upper="many"/><Fields><Hide/><Hide/></Fields>'),
      '<Name>a/b</Name><Source type="flie" url="x"/>',
      '<Source type="oai" url="ftp://a.example" user="a" token="b"/>',
    ]),
  );
  t.strictSame(
    errors.map((error) => /:(\d+: .*?)\. /.exec(error)?.[1] ?? error),
    [
      '2: <Refresh> cannot be "often"',
      '2: <Publish> has no rules',
      '3: <Dataset upper> cannot be "many"',
      '3: <Hide> has no field',
      '3: <Hide> has no field',
      '3: <Name> is already used on line 2',
      '4: <Name> cannot be "a/b"',
      '4: <Source type> cannot be "flie"',
      '5: <DatabaseLocation> has no <Name>',
      'mapper.xml:5: <Source url> must be a full URL, such as https://api.example.org/wwwopac.ashx.',
      '5: <Source> has more than one way to log in',
    ],
  );
});

t.test('references, CDATA and space in attributes mean what XML says', async (t) => {
  const inside = `<Title>&#233;&#x1F600;&amp;lt;&apos;&nbsp;<!-- a --><![CDATA[<&amp;>]]></Title>
    <Publish><Exclude field="a" equals="b\tc\nd&#10;e"/></Publish>`;
  const { database } = await load(t, `<!DOCTYPE a [<!ENTITY lt "x">]>${mapperXml([databaseXml(inside)])}`);
  t.equal(database.titles[0].value, "é😀&lt;'&nbsp;<&amp;>");
  t.equal(database.publish.exclude[0].equals, 'b c d\ne');
});

const WRONG_IN_DATABASE = {
  '<Publish/>': /has no rules/,
  '<Publish>publish_to_web=x</Publish>': /has text in it/,
  '<Publish all="true"><Require field="a"/></Publish>': /rules too/,
  '<Publish><Requires field="a"/></Publish>': /Did you mean Require\?/,
  '<Publish><Require field="a" equal="x"/></Publish>': /Did you mean equals\?/,
  '<Publish><Require field="a">x</Require></Publish>': /has text in it/,
  '<Publish><Exclude field="a" equals=" "/></Publish>': /is empty/,
  '<Publish><Exclude field="Group/a"/></Publish>': /without its group/,
  '<Publish><Exclude equals="x"/></Publish>': /has no field/,
  '<Publish><Require field="a"><Value> </Value></Require></Publish>': /<Value> is empty/,
  '<Publish><Require field="a" startsWith=""/></Publish>': /every value would match/,
  '<Publish><Require field="a" before=""/></Publish>': /would limit nothing/,
  '<Publish><Require field="a" before="01-06-1925"/></Publish>': /Write today, 70 years ago, or a date/,
  '<Publish><Require field="a" before="1925-02-30"/></Publish>': /Write today, 70 years ago, or a date/,
  '<Publish><Exclude field="a" before="1900" notBefore="1925"/></Publish>': /matches no date/,
  '<Publish><Exclude field="a" equals="x" notBefore="today"/></Publish>': /Write a rule for each/,
  '<Publish><Exclude field="a" startsWith="x"><Value>y</Value></Exclude></Publish>': /Write a rule for each/,
  '<Publish all="true"/><Publish all="true"/>': /already given/,
  '<!-- ticked ones -><Publish><Require field="a"/></Publish><!-- next -->': /:2: <!-- is never closed/,
  '<!--><Publish><Require field="a"/></Publish><!-- next -->': /:2: <!-- is never closed/,
  '<?note ><Publish><Require field="a"/></Publish><?note ?>': /:2: <\? is never closed/,
  '<!-- a -><Publish><Require field="a"/></Publish><!- b -->': /:2: <!-- is never closed/,
  '<!-- a -><Publish><Require field="a"/></Publish><-- b -->': /:2: <!-- is never closed/,
  '<Location> </Location>': /would limit nothing/,
  '<Location>collect></Location>': /names no dataset after its >/,
  '<Location>collect&gt; </Location>': /names no dataset after its >/,
  '<Fields only=""><Show field="title"/></Fields>': /would limit nothing/,
  '<Images field="a"><Exclude field="b" per=""/></Images>': /would limit nothing/,
  '<Publish><Require field="a" per="record"/></Publish>': /applies only in <Images>/,
  '<!Publish><Require field="a"/></Publish>': /not well-formed/,
  '<![IGNORE[<Publish><Require field="a"/></Publish>]]>': /not well-formed/,
  '<!DOCTYPE a [<Publish><Require field="a"/></Publish>]>': /not well-formed/,
  '<Title text="a"/>': /not a known attribute/,
  '<Require field="a"/>': /Move it into <Publish>/,
  '<RedirectUrl>/details/{0}</RedirectUrl>': /must be a full URL/,
  '<RedirectUrl>https://{0}.example/</RedirectUrl>': /must be a full URL/,
  '<RedirectUrl>https://a.example/{0:D6}</RedirectUrl>': /braces/,
  '<RedirectUrl>https://a.example/{title|slg}</RedirectUrl>': /braces .* \{field\|slug\}/,
  '<RedirectUrl>https://{site}.example/{0}</RedirectUrl>': /must be a full URL/,
  '<RedirectUrl>https://a.example/{current_location}</RedirectUrl>': /would publish current_location/,
  '<CatalogueUrl>https://a.example/{valuation.value|slug}</CatalogueUrl>': /would publish valuation/,
  '<RedirectUrl>{PID_work_URL}</RedirectUrl>': /add origin=/,
  '<RedirectUrl origin="https://a.example/work">{PID_work_URL}</RedirectUrl>': /Write only the site/,
  '<RedirectUrl origin="https://a.example">https://a.example/{0}</RedirectUrl>': /has origin, which is only for/,
  '<RedirectUrl>https://museum.example/#/{object_number}</RedirectUrl>': /after a #/,
  '<RedirectUrl>https://museum.example/#/{0}</RedirectUrl>': /after a #/,
  '<RedirectUrl>https://a.example/</RedirectUrl><BaseUrl>https://b.example/</BaseUrl>': /second deep link/,
  [`<RedirectUrl>https://a.example/${'x'.repeat(2040)}/</RedirectUrl>`]: /too long/,
  '<RedirectUrl>http://museum.example/{0}</RedirectUrl>': /redirect to itself/,
  '<StyleSheet>builtin:pages</StyleSheet>': /Did you mean builtin:page\?/,
  '<Location>Public/collect</Location>': /public folder/,
  '<Dataset lower=1/>': /:2: .* not well-formed/,
};
t.test('nothing doubtful in a database gets through', async (t) => {
  for (const [xml, message] of Object.entries(WRONG_IN_DATABASE)) {
    t.match((await errorsOf(t, mapperXml([databaseXml(xml)]))).join('\n'), message, xml.slice(0, 80));
  }
});

t.test('nor does anything doubtful around them', async (t) => {
  t.match(await errorsOf(t, mapperXml([databaseXml(), databaseXml('', 'COLLECT')])), [
    /:3: <Name> is already used on line 2/,
  ]);
  t.match(await errorsOf(t, mapperXml([databaseXml()], '<StateDir>public/state</StateDir>')), [/public folder/]);
  t.match(await errorsOf(t, mapperXml([])), [/has no database/]);
  t.match(await errorsOf(t, '<webConfiguration/>'), [/begins with <SiteMapParameters>/]);
  t.match(await errorsOf(t, mapperXml([databaseXml()]).repeat(2)), [/not well-formed/]);
  t.match(await errorsOf(t, ''), [/is empty/]);
  t.match(await errorsOf(t, mapperXml(['\n<!-- open'])), [/:3: <!-- is never closed/]);
  await t.rejects(loadSettings({ file: 'nowhere.xml', environment: {}, port: 1 }), /nowhere\.xml does not exist/);
});

t.test('variables are read, and what they hold is never quoted', async (t) => {
  const variable = (name) => `\${${name}}`;
  const xml = mapperXml([databaseXml(`<PageSize>${variable('SIZE')}</PageSize>`)]);
  t.equal((await load(t, xml, { environment: { SIZE: '25' } })).database.pageSize, 25);
  t.match(await errorsOf(t, xml), [/variable SIZE, which is not set/]);
  t.match(await errorsOf(t, xml, { environment: { SIZE: 'hunter2' } }), [`cannot be "${variable('SIZE')}"`]);
  const withPassword = mapperXml([databaseXml('<RedirectUrl>https://me:hunter2@a.example/</RedirectUrl>')]);
  t.match(await errorsOf(t, withPassword), [/^(?!.*hunter2).*without a password/]);
});

t.test('flags beat the file, and a database its surroundings', async (t) => {
  const top = '<PublicUrl>https://a.example/</PublicUrl><StateDir>here</StateDir><TimeZone>UTC</TimeZone>';
  const xml = mapperXml([databaseXml(), databaseXml('<TimeZone>Asia/Tokyo</TimeZone>', 'second')], top);
  t.equal((await load(t, xml)).settings.publicUrl, 'https://a.example');
  const { settings } = await load(t, xml, { publicUrl: 'https://b.example/x', stateDir: 'there' });
  const unset = mapperXml([databaseXml()], `<PublicUrl>\${URL}</PublicUrl><StateDir>\${STATE}</StateDir>`);
  t.strictSame(await errorsOf(t, unset, { publicUrl: 'https://b.example', stateDir: 'there' }), []);
  t.hasStrict(settings, { publicUrl: 'https://b.example/x', stateDir: path.resolve('there') });
  t.strictSame(
    settings.databases.map(({ timeZone }) => timeZone),
    ['UTC', 'Asia/Tokyo'],
  );
});

t.test('a link that looks unfinished is warned of', async (t) => {
  const { warnings } = await load(t, mapperXml([databaseXml('<BaseUrl>https://a.example/details</BaseUrl>')]));
  t.match(warnings, [/record 7 is at https:\/\/a\.example\/details7/]);
});

t.test('wrong settings for pages, pictures, languages and IndexNow are refused with the cure', async (t) => {
  const link = (language, url) => `<RedirectUrl lang="${language}">${url}</RedirectUrl>`;
  for (const [inside, expected] of [
    ['<Images url="https://i.example/{0}"/>', /<Images> has no field/],
    ['<Images field="image" url="https://i.example/{0}" path="images"/>', /both url and path/],
    ['<Images field="image" url="i.example/{0}"/>', /must be a full URL/],
    ['<Images field="image" path="public/images"/>', /lies in the public folder/],
    ['<Images field="image" path="images"><Requires field="web"/></Images>', /Require/],
    ['<Fields><Show field="valuation.value"/></Fields>', /valuation\.value.*never/],
    ['<Fields><Show field="notes" element="two words"/></Fields>', /element/],
    ['<CatalogueUrl>javascript:alert({0})</CatalogueUrl>', /must be a full URL/],
    [link('Dutch language', 'https://a.example/{0}'), /lang.*nl/],
    [link('nl', 'https://a.example/nl/{0}') + link('NL', 'https://a.example/x/{0}'), /second deep link/],
    [link('nl', 'https://a.example/{0}') + link('en', 'https://a.example/{0}'), /same URL/],
    [link('nl', 'https://a.example/{0}') + link('en', 'https://b.example/{0}'), /another site/],
    [`${link('nl', 'https://a.example/{0}')}<StyleSheet>builtin:es-document</StyleSheet>`, /CatalogueUrl/],
  ])
    t.match(await errorsOf(t, mapperXml([databaseXml(inside)])), [expected], inside);
  for (const [top, expected] of [
    ['<Site colour="red;}body{display:none"/>', /Write a colour/],
    ['<Site logo="javascript:alert(1)"/>', /Write a full URL/],
    ['<IndexNow key="short"/>', /8 to 128/],
    ['<TrustProxy>10.0.0.0/33</TrustProxy>', /Write loopback/],
    ['<IndexNow/>', /has no key/],
  ])
    t.match(await errorsOf(t, mapperXml([databaseXml()], top)), [expected], top);
});

t.test('a mirror of a database links to its pages, and is warned of if it shows more', async (t) => {
  for (const styleSheet of ['builtin:es-document', 'own.xslt']) {
    const first = databaseXml('<Publish><Require field="web"/></Publish><Fields><Hide field="creator"/></Fields>');
    const second = databaseXml(`<StyleSheet>${styleSheet}</StyleSheet><Announce>false</Announce>`, 'intranet');
    const { settings, warnings } = await load(t, mapperXml([first, second]));
    t.match(warnings, [/other <Publish> rules/, /shows creator, which collect hides/]);
    t.strictSame(settings.databases[1].catalogueLinks[0].value, settings.databases[0].deepLink);
  }
});

t.test('so it is of other ranges or picture rules, beside the database that has its ranges', async (t) => {
  const range = (lower, upper) => `<Publish all="true"/><Dataset lower="${lower}" upper="${upper}"/>`;
  const images = (rules = '') => `<Images field="image" url="https://i.example/{0}">${rules}</Images>`;
  const [objects, books] = [range(1, 99) + images('<Require field="ok"/>'), range(100, 199)];
  const withMirror = (inside) =>
    load(
      t,
      mapperXml([
        databaseXml(objects),
        databaseXml(books, 'books'),
        databaseXml(`${inside}<StyleSheet>builtin:es-document</StyleSheet><Announce>false</Announce>`, 'intranet'),
      ]),
    );
  for (const [inside, expected] of [
    [objects, []],
    [range(1, 99), []],
    ['<Publish all="true"/>', ['collect but other <Dataset> ranges']],
    [range(1, 99) + images(), ['collect but other <Images> rules']],
    [books + images(), ['books but other <Images> rules']],
  ]) {
    const { warnings } = await withMirror(inside);
    t.strictSame(
      warnings.flatMap((warning) => /\w+ but other <\w+> \w+/.exec(warning) ?? []),
      expected,
      inside,
    );
  }
  const { databases } = (await withMirror(books)).settings;
  t.strictSame(databases[2].catalogueLinks[0].value, databases[1].deepLink);
});

t.test('a live source is checked, and its secrets are kept apart from what it selects', async (t) => {
  const errorsIn = async (source) => (await errorsOf(t, mapperXml([`<Name>a</Name>${source}`]))).join('\n');
  t.match(await errorsIn('<Source type="webapi" url="api.example"/>'), /must be a full URL.*\n.*has no database/);
  t.match(
    await errorsIn('<Source type="oai" url="http://a.example" user="a" token="b"/>'),
    /more than one way to log in/,
  );
  t.match(
    await errorsIn('<Source type="oai" url="http://a.example" clientId="a"/>'),
    /has no tokenUrl.*\n.*has no clientSecret/,
  );
  t.match(await errorsIn('<Source type="oai" url="http://a.example" search="all"/>'), /does not apply to type="oai"/);
  t.match(
    await errorsIn('<Source type="sql" url="mysql://me:hunter2@host/db" date="changed"/>'),
    /^(?!.*hunter2).*not usable.*has no number.*has no table/s,
  );

  const { database, warnings } = await load(
    t,
    mapperXml(['<Name>a</Name><Source type="webapi" url="https://me:p%40ss@a.example/x" database="c" search="all"/>']),
  );
  t.hasStrict(database, {
    source: { url: 'https://a.example/x', access: { login: { kind: 'basic', password: 'p@ss' } } },
    styleSheet: undefined,
  });
  t.match(warnings, [/gets no built-in page.*<Publish all="true"\/>/]);
});

t.test('an empty selection is not taken for none', async (t) => {
  for (const source of [
    'type="webapi" url="https://a.example" database="a" search=" "',
    'type="oai" url="https://a.example" set=""',
    'type="file" path="exports" pick=""',
  ])
    t.match(await errorsOf(t, mapperXml([`<Name>a</Name><Source ${source}/>`])), [
      /is empty, so it would limit nothing/,
    ]);
});

t.test('a closure that is written the wrong way round, and a day without a zone, get a warning', async (t) => {
  const { warnings } = await load(
    t,
    mapperXml([databaseXml('<Publish><Exclude field="closed_until" before="today"/></Publish>')]),
  );
  t.match(warnings, [/publishes the others\. For a closure, write notBefore="today"/, /midnight UTC/]);
});
