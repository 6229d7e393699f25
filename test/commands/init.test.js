import t from 'tap';
import { childNamed, parseXmlTree } from '#dist/axiell/xml-tree.js';
import { draftSettings } from '#dist/commands/init/init.js';
import { soundsPrivate } from '#dist/commands/init/vocabulary.js';
import { describeRules, withholdingRule } from '#dist/domain/rules.js';
import { parseSettings } from '#dist/settings/load.js';
import { Collection } from '../support/collection.js';
import { databaseXml, exportXml, makeFolder, mapperXml, record, span } from '../support/files.js';
import { run } from '../support/in-process.js';
import { infWith } from '../support/inf-writer.js';
import { startOai } from '../support/oai-stand-in.js';
import { startStandIn } from '../support/stand-in.js';
import { startWebApi } from '../support/webapi-stand-in.js';

const WEB = [{ field: 'web', equals: 'x' }];
const newCollection = () => new Collection({ now: Date.now() });

/** `answers` are typed in turn; after the last, every question gets Enter. */
async function init(files, thing, options = {}, answers = []) {
  const said = [];
  const dialogue = {
    tell: (line) => said.push(line),
    async ask(question, read) {
      said.push(question);
      return read(answers.shift() ?? '');
    },
  };
  const config = files.at('new/mapper.xml');
  const text = await draftSettings(/^http/.test(thing) ? thing : files.at(thing), { config, ...options }, dialogue, {});
  const environment = { SITEMAPPER_SOURCE_PASSWORD: 'later', SITEMAPPER_SOURCE_APIKEY: 'later' };
  const { settings } = parseSettings(text, { file: config, environment, port: 80 });
  return { text, said: said.join('\n'), settings, database: settings.databases[0] };
}

t.test("an export's publish field becomes the rule, and its pictures a suggestion", async (t) => {
  const picture =
    '<Reproduction><reproduction.reference>a--b.jpg</reproduction.reference><reproduction.publish_on_website>x</reproduction.publish_on_website></Reproduction>';
  const files = makeFolder(t, {
    'R&D (1).xml': exportXml([
      record(1, `<publish_to_web>x</publish_to_web><publisher>x</publisher>${picture}`),
      record(2, '<embargo>2099</embargo>'),
    ]),
  });
  const { database, text } = await init(files, 'R&D (1).xml');
  t.strictSame(describeRules(database.publish), ['publish_to_web is "x"', 'it has no embargo']);
  t.equal(database.images, undefined);
  t.match(
    text,
    '<!-- <Images field="reproduction.reference" path="images"><Require field="reproduction.publish_on_website"',
  );

  const asked = await init(files, 'R&D (1).xml', {}, [
    'https://museum.example/',
    'Musée d’Orsay & Co',
    'FR_be',
    'objets',
    'status=OK',
    'https://a.example/o/1',
    'https://i.example/{0}',
  ]);
  t.match(asked.settings, {
    publicUrl: 'https://museum.example',
    site: { name: 'Musée d’Orsay & Co' },
    language: 'fr-BE',
  });
  t.match(asked.database, {
    name: 'objets',
    publish: { require: [{ field: 'status', equals: 'OK' }], exclude: [{ field: 'embargo' }] },
    deepLink: ['https://a.example/o/', ''],
    images: { choice: { rules: { require: [{ field: 'reproduction.publish_on_website' }] } } },
  });
});

t.test('text from a record, a path or an answer stays text', async (t) => {
  const value = 'a--><Publish all="true"/><!--b-';
  const name = "R&copy;D &amp; &#65; ]] 'x'.xml";
  const files = makeFolder(t, { [name]: exportXml([record(1, `<web><![CDATA[${value}]]></web>`)]) });
  const [link, equals] = ['https://a.example/?a=1&copy;&amp;id=', '<"&foo;]]>'];
  const { text, database } = await init(files, name, { recordUrl: [`${link}{0}`], publish: `web=${equals}` });
  t.hasStrict(database, {
    source: { path: files.at(name) },
    deepLink: [link, ''],
    publish: { require: [{ field: 'web', equals }] },
  });
  t.match(text, /<!-- web is filled .*a- -><Publish all="true"\/><! - -b-\. -->/);
  // A strict parser, which forgives neither a bare & nor two hyphens in a comment.
  const [written] = parseXmlTree(text).children.at(-1).children;
  t.equal(childNamed(written, 'RedirectUrl').text, `${link}{0}`);
});

t.test('--search is refused for a source that cannot search', async (t) => {
  const files = makeFolder(t, { 'export.xml': exportXml([1]) });
  await t.rejects(init(files, 'export.xml', { search: 'pointer 1' }), /--search needs a WebAPI/);
});

t.test('a flag whose values say nothing publishes nothing, and no flag is said aloud', async (t) => {
  const files = makeFolder(t, {
    'odd.xml': exportXml([record(1, '<webpublication>A</webpublication>')]),
    'plain.xml': exportXml([1]),
  });
  t.match(await init(files, 'odd.xml'), {
    said: /with: A.*NO record is until/s,
    database: { publish: { require: [{ field: 'webpublication', equals: 'choose from: A' }] } },
  });
  t.match(await init(files, 'plain.xml'), { said: 'ALL will be listed', database: { saysWhatIsPublic: false } });
  t.match(await init(files, 'plain.xml', { publish: 'all' }), { database: { saysWhatIsPublic: true } });
});

t.test('no suggested rule publishes what a flag withholds', async (t) => {
  const names = [
    'exclude_from_web',
    'web_restricted',
    'nopublish',
    'notPublished',
    'nietpubliceren',
    'publish_block',
    'niet_openbaar',
    'ongepubliceerd',
    'unveröffentlicht',
    'nichtÖffentlich',
    'keine_Freigabe',
    'Sperrvermerk',
    'ne_pas_publier',
    'non_publié',
    'diffusion_interdite',
    'confidentiel',
  ];
  for (const [field, values, expected] of [
    ...names.map((name) => [name, ['', 'x'], [true, false]]),
    ['embargo', ['no', '2040-01-01', 'no'], [true, false, true]],
    ['confidential', ['', 'no', 'yes', 'ja'], [true, true, false, false]],
    ...[
      'gepubliceerd',
      'openbaar',
      'tonen_op_website',
      'publicatie',
      'veröffentlichen',
      'Veroeffentlicht',
      'Webfreigabe',
      'im_Internet',
      'publié',
      'publier_sur_le_site',
      'en_ligne',
      'diffusion',
    ].map((name) => [name, ['', 'x'], [false, true]]),
    ['publiceren', ['ja?', 'ja?', 'ja'], [false, false, true]],
    ['publiceren', ['ja', 'x', 'nee'], [true, true, false]],
    ['Freigabe', ['FALSCH', 'WAHR'], [false, true]],
    ['vertraulich', ['FALSCH', 'WAHR'], [true, false]],
    ['publication', ['Oud Holland', 'Apollo'], [true, true]],
    ['webpublication', ['VKC', 'ERFGOED', '', 'Erfgoed', 'nee'], [false, true, false, true, false]],
    ['webpublication', ['INTERN', 'INTERN', 'ERFGOED'], [false, false, false]],
    ['publiceren', ['niet publiceren', 'nog te controleren'], [false, false]],
    ['publish', ['false', 'false'], [false, false]],
    ['publish', ['x', 'true', ''], [true, true, false]],
    ['publish_review', ['x', ''], [true, true]],
  ]) {
    const fields = values.map((value) => `<website>https://a.example</website><${field}>${value}</${field}>`);
    const { database } = await init(
      makeFolder(t, { 'e.xml': exportXml(fields.map((xml, at) => record(at + 1, xml))) }),
      'e.xml',
    );
    const contentOf = (value) => ({ values: value ? [value] : [], isFilled: value !== '', doubts: [] });
    t.strictSame(
      values.map((value) => !withholdingRule(database.publish, () => contentOf(value))),
      expected,
      field,
    );
  }
});

t.test(
  'a restriction alone does not switch on the pages of a live source, and a selection is never dropped',
  async (t) => {
    const collection = newCollection();
    for (const priref of collection.numbers) collection.save(priref, { isPublic: false, embargo: priref === 1 && 'x' });
    const url = `http://127.0.0.1:${(await startWebApi(t, collection)).port}/wwwopac.ashx`;
    t.match(await init(makeFolder(t), url), { said: 'ALL will be listed', database: { showsContent: false } });
    t.equal(
      (await init(makeFolder(t), `${url}?search=priref=1 and pointer 12`)).database.source.search,
      'priref=1 and pointer 12',
    );
    await t.rejects(init(makeFolder(t), url, { database: ['colect'] }), /Cannot do .* in colect/);
  },
);

t.test('of a folder of .inf files only the chosen are published, and never people or orders by default', async (t) => {
  const files = makeFolder(t, {
    'data/Collect.inf': infWith({ intern: [1, 99], orders: [100, 199], all: [1, 999] }),
    'data/collect.xml': exportXml([1]),
    'data/people.inf': infWith({}),
    'alone/loans.inf': infWith({}),
  });
  await t.rejects(init(files, 'data'), /No database was chosen.*--database/);
  await t.rejects(init(files, 'alone'), /No database was chosen/);
  await t.rejects(init(files, 'data', { database: ['colect'] }), /Did you mean collect/);
  const { settings, said } = await init(files, 'data', {}, ['1']);
  t.match(said, /2 {2}people {2}\(probably private\)/);
  t.match(settings.databases, {
    length: 1,
    0: { source: { type: 'file' }, datasets: { length: 2, 0: { upper: 99 }, 1: { lower: 200, upper: 999 } } },
  });
  t.match(await init(files, 'data', { database: ['collect>orders'] }), {
    text: 'Collect>orders</Location>',
    database: { location: { dataset: 'orders' } },
  });
});

t.test('a name sounds private in any of the four languages', async (t) => {
  for (const name of ['Loans2', 'outLoans', 'bruikleen_in', 'Standorte', 'Prêts', 'personnes'])
    t.ok(soundsPrivate(name), name);
  for (const name of ['collect', 'borders', 'personalia-prints', 'pretpark']) t.notOk(soundsPrivate(name), name);
});

t.test('"no" to the proposed rule is not taken for the name of a field', async (t) => {
  const files = makeFolder(t, { 'export.xml': exportXml([record(1, '<web>x</web>')]) });
  const given = { publicUrl: 'https://museum.example', siteName: 'Museum', language: 'en', name: 'collect' };
  for (const answer of ['no', 'N', 'Nee'])
    await t.rejects(init(files, 'export.xml', given, [answer]), /Then give the field that makes a record public/);
  t.match((await init(files, 'export.xml', given, ['no=x'])).text, '<Require field="no" equals="x"');
});

t.test('a WebAPI URL with one database needs no flag, and its secrets stay out of the file', async (t) => {
  const standIn = await startWebApi(t, newCollection());
  const logins = new Set();
  standIn.intercept = (_response, _body, { headers }) => void logins.add(headers.authorization);
  const { database, text } = await init(
    makeFolder(t),
    `http://ann:SECRET@127.0.0.1:${standIn.port}/wwwopac.ashx?apikey=SECRET2&search=pointer%2012`,
  );
  t.match(database, {
    name: 'collect',
    publish: { require: WEB },
    source: { type: 'webapi', search: 'pointer 12', access: { login: { user: 'ann', password: 'later' } } },
  });
  t.notMatch(text, 'SECRET');
  t.strictSame([...logins], [`Basic ${btoa('ann:SECRET')}`]);
  t.ok(standIn.requests.every(({ apikey }) => apikey === 'SECRET2'));

  standIn.intercept = (response) => response.writeHead(401).end();
  await t.rejects(
    init(makeFolder(t), `http://127.0.0.1:${standIn.port}/wwwopac.ashx`),
    /HTTP 401\. Give a login with --user/,
  );
});

t.test("an OAI-PMH URL gets its set, and Adlib's own format", async (t) => {
  const { port } = await startOai(t, newCollection());
  t.match((await init(makeFolder(t), `http://127.0.0.1:${port}/harvest`)).database, {
    source: { type: 'oai', set: 'web', prefix: 'oai_adlib' },
    publish: { require: WEB },
  });
});

t.test(
  'the mapper.xml of sitemapper.ashx keeps its URLs, ranges and stylesheet, and can move to the WebAPI',
  async (t) => {
    const { port } = await startWebApi(t, newCollection(), {
      aliases: { persons: 'people', intranet: 'museum', collect: 'data+museum&gt;intern' },
    });
    const old =
      '<Name>objects</Name><BaseUrl>\n https://a.example/d?a=1&priref=\n</BaseUrl><Location>data+museum>intern</Location><StyleSheet>xslt\\page.xslt</StyleSheet>';
    const files = makeFolder(t, {
      'old/mapper.xml': mapperXml([old], ''),
      'old/data/museum.inf': infWith({ intern: [1, 99] }),
      'ours.xml': mapperXml([databaseXml()]),
    });
    const answers = [
      `http://127.0.0.1:${port}/wwwopac.ashx`,
      'https://a.example/ais/SiteMapper/sitemapper.ashx/objects',
    ];
    t.match(await init(files, 'old/mapper.xml', {}, answers), {
      settings: { publicUrl: /^https:\/\/a.example\/ais\/SiteMapper$/ },
      database: {
        name: 'objects',
        deepLink: ['https://a.example/d?a=1&priref=', ''],
        location: { path: files.at('old/data/museum.inf'), dataset: 'intern' },
        styleSheet: { path: files.at('old/xslt/page.xslt') },
        source: { type: 'webapi', database: 'collect' },
        publish: { require: WEB },
      },
    });
    await t.rejects(init(files, 'ours.xml'), /written for Sitemapper/);
  },
);

t.test('the command writes to --config, and never over a file', async (t) => {
  const files = makeFolder(t, { 'export.xml': exportXml([1]), 'bad.csv': 'title;maker\na;b\n' });
  const init = (...args) => run(['init', ...args], { cwd: files.folder });
  t.match(await init('export.xml', '--name', 'objects', '--site-name', 'Town Hall', '--language', 'nl'), {
    status: 0,
    stdout: /Wrote \.\/mapper\.xml.*sitemapper check/s,
  });
  const written = files.read('mapper.xml');
  t.match(written, /^ *<Site name="Town Hall"\/>.*^ *<Language>nl<.*<Name>objects<.*path="export\.xml"/ms);
  t.match(await init('export.xml', '--config', 'other.xml', '--language', 'Dutch'), {
    status: 2,
    stderr: /Dutch is no language code/,
  });
  t.match(await init('export.xml'), { status: 2, stderr: /exists, and is left as it is/ });
  t.equal(files.read('mapper.xml'), written);
  t.match(await init('bad.csv', '--config', 'other.xml'), { status: 1, stderr: /no column of record numbers/ });
  t.strictSame(files.list(), ['bad.csv', 'export.xml', 'mapper.xml']);
});

t.test('a value that was chosen for the administrator, or that no record has, is pointed out', async (t) => {
  const records = ['VKC', 'ERFGOED', 'ERFGOED'].map((value, at) =>
    record(at + 1, `<webpublication>${value}</webpublication>`),
  );
  const files = makeFolder(t, { 'e.xml': exportXml(records) });
  const caveat = /takes the commonest, ERFGOED\. Check/;
  t.match(await init(files, 'e.xml'), { said: caveat, text: caveat });
  t.match(
    (await init(files, 'e.xml', { publish: 'webpublication=x' })).said,
    /has "x" in webpublication\. They have: ERFGOED, VKC\./,
  );
  t.notMatch((await init(files, 'e.xml', { publish: 'webpublication=vkc' })).said, /None of|commonest/);
  await t.rejects(init(files, 'e.xml', {}, ['', '', '', 'a/b']), /a\/b cannot be a name in URLs\. a-b can/);
});

t.test('init and check name the files in a folder that are merged, not read, or no export', async (t) => {
  const files = makeFolder(t, {
    'exports/a.xml': exportXml(span(1, 5001)),
    'exports/copy of a.xml': exportXml([1]),
    'exports/new.xlsx': '',
    'exports/Thumbs.db': '',
  });
  const strays = /merged: a\.xml, copy of a\.xml\..*Not read in .*: new\.xlsx\./s;
  const { said, text } = await init(files, 'exports');
  t.match(said, strays);
  files.write('new/mapper.xml', text);
  files.write('exports/a.xml', exportXml([1]));
  t.match((await run(['check', '--json'], { cwd: files.at('new') })).stdout, strays);

  files.write('exports/a.xml', exportXml(span(1, 5001)));
  files.write('exports/web.xml', '<configuration/>');
  await t.rejects(init(files, 'exports'), /web\.xml .*<configuration>.*move it out of the folder/);
});

t.test('init forgives a repository what a harvest does, and refuses the same identifiers', async (t) => {
  const standIn = await startOai(t, newCollection());
  const url = `http://127.0.0.1:${standIn.port}/oai.ashx`;
  standIn.intercept = (response, body) => response.end(`${body}Notice: <br>`);
  t.match((await init(makeFolder(t), url)).database.source, { set: 'web', prefix: 'oai_adlib' });
  standIn.quirks.identify = (priref) => `inventory:${priref + 500}`;
  await t.rejects(init(makeFolder(t), url), /do not end in the record's number, such as "inventory:501"/);
});

t.test('each OAI-PMH set gets the fullest format that it really gives', async (t) => {
  const fields = (count) =>
    `<record>${span(1, count)
      .map((at) => `<field${at}>a</field${at}>`)
      .join('')}</record>`;
  const formats = {
    objects: { oai_adlib: fields(2), oai_raw: fields(4), oai_axiell: fields(3), lido: fields(9) },
    books: { oai_axiell: fields(1), oai_raw: '' },
    archive: { house: '<record><priref>1</priref></record>' },
    prints: {},
    empty: undefined,
  };
  const each = (name, inner, values) =>
    values.map((value) => `<${name}><${inner}>${value}</${inner}></${name}>`).join('');
  function answer({ verb, set, metadataPrefix }) {
    if (verb === 'ListSets') return `<ListSets>${each('set', 'setSpec', Object.keys(formats))}</ListSets>`;
    if (verb === 'ListMetadataFormats')
      return `<${verb}>${each('metadataFormat', 'metadataPrefix', ['oai_dc', ...Object.keys(formats.objects), 'house'])}</${verb}>`;
    if (!formats[set]) return '<error code="noRecordsMatch"/>';
    const metadata = { oai_dc: '<dc><title>a</title><creator>b</creator></dc>', ...formats[set] }[metadataPrefix];
    if (metadata === undefined) return '<error code="cannotDisseminateFormat"/>';
    return `<ListRecords><record><header><identifier>a:1</identifier></header><metadata>${metadata}</metadata></record></ListRecords>`;
  }
  const { port } = await startStandIn(t, (query) => `<OAI-PMH>${answer(query)}</OAI-PMH>`);
  const { settings, said } = await init(makeFolder(t), `http://127.0.0.1:${port}/oai.ashx`, {
    database: Object.keys(formats),
  });
  t.strictSame(
    settings.databases.map(({ source }) => source.prefix),
    ['oai_raw', 'oai_axiell', 'house', 'oai_dc', 'oai_adlib'],
  );
  t.match(said, /prints: the format oai_raw is passed over.*cannotDisseminateFormat/);
});

t.test('a server is asked for the number in --record-url', async (t) => {
  const collection = newCollection();
  for (const priref of span(1000, 1300)) collection.save(priref, {});
  for (const [start, name] of [
    [startWebApi, 'wwwopac.ashx'],
    [startOai, 'oai.ashx'],
  ]) {
    const url = `http://127.0.0.1:${(await start(t, collection)).port}/${name}`;
    const pasting = (number) => init(makeFolder(t), url, { recordUrl: [`https://a.example/o/${number}`] });
    t.match(await pasting(1299), { text: 'https://a.example/o/{0}<', said: 'the page of record 1299' });
    await t.rejects(pasting(777_777), /not made of a record's number or fields/);
  }
});

t.test('--record-url is compared with all of an export', async (t) => {
  const numbered = (priref) =>
    record(priref, `<object_number>A ${priref + 1}</object_number><url>https://b.example/${priref * 7}x</url>`);
  const files = makeFolder(t, { 'e.xml': exportXml(span(1, 5001).map(numbered)) });
  t.match(await init(files, 'e.xml', { recordUrl: ['https://a.example/o/a-5002'] }), {
    text: '<RedirectUrl>https://a.example/o/{object_number|slug}<',
    said: 'the page of record 5001 (A 5002)',
  });
  t.match((await init(files, 'e.xml', { recordUrl: ['https://a.example/{nr}'] })).said, 'read has nr. Check');
  t.match(
    (await init(files, 'e.xml', { recordUrl: ['https://b.example/14x'] })).text,
    '<RedirectUrl origin="https://b.example">{url}<',
  );
});

t.test("--record-url is compared with the values in the pages' language", async (t) => {
  const title = '<title><value lang="en-GB">Oak chair</value><value lang="nl-NL">Eiken stoel</value></title>';
  const files = makeFolder(t, { 'e.xml': exportXml([record(7, title)]) });
  const recordUrl = ['https://a.example/7-eiken-stoel'];
  t.match((await init(files, 'e.xml', { recordUrl, language: 'nl' })).text, 'https://a.example/{0}-{title|slug}<');
  await t.rejects(init(files, 'e.xml', { recordUrl }), /not made of a record's number or fields/);
});

t.test("an archive's access fields are named, and their rules stay an example", async (t) => {
  const fields = '<Access_status>Open</Access_status><Closed_until>2060</Closed_until><part_of>A</part_of>';
  const { said, text, database } = await init(makeFolder(t, { 'a.xml': exportXml([record(1, fields)]) }), 'a.xml');
  t.match(said, 'The records have Access_status (Open) and Closed_until.');
  t.match(text, /<!-- <Publish><Require field="Access_status" equals="Open"\/>.*notBefore="today"\/><RequireParent\/>/);
  t.strictSame(database.publish, { require: [], exclude: [] });
});
