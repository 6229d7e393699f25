import { createHash } from 'node:crypto';
import t from 'tap';
import { formatLastmod } from '#dist/domain/dates.js';
import { toAdlibRecord } from '#dist/sources/oai/records.js';
import { parseResponse } from '#dist/sources/oai/response.js';
import { titlesIn } from '../support/catalogue.js';
import { wallTime } from '../support/collection.js';
import { span } from '../support/files.js';
import { startOai } from '../support/oai-stand-in.js';
import { DAY, follow } from '../support/source-suite.js';
import { HTTP_FAULTS } from '../support/stand-in.js';

const withQuirks = (quirks) => (t, collection) => startOai(t, collection, { pageSize: 10, ...quirks });

t.test('a set is harvested, with its datestamps as dates', async (t) => {
  const prepare = (collection) => Object.assign(collection.records.get(2), { isUnlisted: true });
  const { catalogue, after } = await follow(t, startOai, {
    numbers: [1, 2, 3],
    more: '',
    attributes: 'set="web"',
    prepare,
  });
  await after(0);
  t.strictSame(catalogue.listed(), [1, 3]);
  t.equal(formatLastmod(catalogue.lastmods()[0]), '2025-05-30T11:57:00Z');
});

t.test('a repository without records is an empty database', async (t) => {
  const { catalogue, after } = await follow(t, startOai, { numbers: [] });
  t.strictSame((await after(0)).problems, []);
  t.strictSame(catalogue.listed(), []);
});

t.test('an idle refresh is one small request, also after a bulk edit', async (t) => {
  const { collection, after, costAfter, isEqual } = await follow(t, startOai, { numbers: span(1, 1000) });
  await after(0);
  for (const priref of span(1, 500)) collection.save(priref);
  await after(60);
  t.strictSame(await costAfter(60), { requests: 1, records: 0 });
  collection.save(1, { isPublic: false });
  await after(60);
  isEqual(t);
});

t.test('an expired token, or a single-use one whose answer was lost, starts the list again', async (t) => {
  const expired = await follow(t, withQuirks({ expiringTokens: 2 }));
  await expired.after(0);
  expired.isEqual(t);

  const { standIn, after, isEqual } = await follow(t, withQuirks({ hasSingleUseTokens: true }), {
    attributes: 'prefix="oai_adlib" retries="1"',
  });
  standIn.fail(HTTP_FAULTS.emptyBody, 2, 1);
  await after(0);
  isEqual(t);
});

t.test('a list that never ends is given up, and removes nothing', async (t) => {
  for (const [quirk, message] of [
    [{ repeatsPage: true }, /keeps giving the same page/],
    [{ expiringTokens: Infinity }, /badResumptionToken/],
  ]) {
    const { standIn, after, isEqual } = await follow(t, withQuirks());
    await after(0);
    Object.assign(standIn.quirks, quirk);
    t.match((await after(DAY)).problems, [message]);
    t.match((await after(60, { full: true })).problems, [message]);
    isEqual(t);
  }
});

t.test('a broken record that is sent empty stays as it was', async (t) => {
  const { standIn, catalogue, after, isEqual } = await follow(t, withQuirks());
  await after(0);
  standIn.quirks.broken = [3];
  t.match((await after(60, { full: true })).warnings, [/1 record cannot be read.*: 3\./]);
  isEqual(t);
  t.match(
    catalogue.inspect((reader) => reader.xml(3)),
    'Object 3',
  );
});

t.test('the daily sweep lets changes in while it runs, and holds a loss that has no dates', async (t) => {
  const { collection, catalogue, after } = await follow(t, withQuirks(), { numbers: span(1, 300) });
  await after(0);
  const seen = [];
  function onProgress(count) {
    catalogue.clock.now += 30_000;
    if (count > 100 && collection.records.get(1).isPublic) collection.save(1, { isPublic: false });
    if (count > 250) seen.push(catalogue.listed()[0]);
  }
  await after(DAY, { onProgress });
  t.equal(seen[0], 2);

  for (const record of collection.records.values()) record.isPublic = false;
  t.match((await after(DAY)).problems, [/Holding 269 records/]);
});

t.test('a sweep whose pages show an earlier moment does not undo a withdrawal that came in meanwhile', async (t) => {
  const { collection, catalogue, standIn, after, isEqual } = await follow(t, withQuirks(), { numbers: span(1, 60) });
  await after(0);
  const before = collection.records.get(55);
  standIn.intercept = (response, body) =>
    body.includes('completeListSize="60"') &&
    response.end(body.replace(/(collect:55<.*?<datestamp>)[^<]*(.*?<web>)x?/, `$1${wallTime(before.modified)}Z$2x`));
  function onProgress(count) {
    catalogue.clock.now += 60_000;
    if (count > 10 && collection.records.get(55) === before) collection.save(55, { isPublic: false });
    // A later edit moves the next harvest past the withdrawal.
    else if (count > 10) collection.save(1);
  }
  await after(DAY, { onProgress });
  t.not(collection.records.get(55), before);
  isEqual(t);
});

t.test('identifiers without a number, and a prefix that the repository lacks, are reported', async (t) => {
  const some = await follow(t, withQuirks({ identify: (priref) => (priref > 2 ? `1970:${priref}` : 'urn:x') }));
  t.match((await some.after(0)).warnings, [/^2 records without a record number/]);
  const none = await follow(t, withQuirks({ identify: (priref) => `urn:${priref}x` }));
  t.match((await none.after(0)).problems, [/do not end in the record's number, such as "urn:1x"/]);
  const wrong = await follow(t, startOai, { attributes: 'prefix="marc"' });
  t.match((await wrong.after(0)).problems, [/cannotDisseminateFormat.*check set and prefix/]);
});

// With the newest datestamp on the first page, no harvest of changes brings what a short list lacks.
const NEWEST_FIRST = { prepare: (collection) => collection.save(1, { modified: collection.time - DAY }) };

t.test('a list that ends before its time removes nothing', async (t) => {
  const endings = [
    (body) => body.replace(/>token[^<]*/, '>'),
    (body) => body.replace(/<ListRecords>.*<\/ListRecords>/s, '<error code="noRecordsMatch"/>'),
  ];
  for (const end of endings) {
    const { standIn, after, isEqual } = await follow(t, withQuirks(), NEWEST_FIRST);
    await after(0);
    standIn.intercept = (response, body) => body.includes('collect:15<') && response.end(end(body));
    t.match((await after(DAY)).warnings, [/ended before all the records/]);
    t.match((await after(60, { full: true })).warnings, [/ended before all the records/]);
    isEqual(t);
  }
});

t.test('a record that is not well-formed does not take its page with it', async (t) => {
  const { collection, after, isEqual } = await follow(t, withQuirks());
  await after(0);
  collection.save(1, { title: 'Black & white' });
  collection.save(2, { isPublic: false });
  t.match((await after(60)).warnings, [/1 record cannot be read.*: 1\./]);
  isEqual(t);
});

t.test('two databases with the same numbers are refused', async (t) => {
  const { after } = await follow(
    t,
    withQuirks({ identify: (priref) => (priref > 15 ? `document:${priref - 15}` : `collect:${priref}`) }),
    { attributes: '', more: '' },
  );
  t.match((await after(0)).problems, [/both collect:1 and document:1.*<Source set>/]);
});

t.test('a list that ends before its time after an edit to the rules removes nothing either', async (t) => {
  const { catalogue, standIn, after, isEqual } = await follow(t, withQuirks(), NEWEST_FIRST);
  await after(0);
  catalogue.connect(`${standIn.source()}<Publish><Require field="web"/><Exclude field="embargo"/></Publish>`);
  standIn.intercept = (response, body) =>
    body.includes('collect:15<') && response.end(body.replace(/>token[^<]*/, '>'));
  t.match(await catalogue.refresh(), { hasFailed: true, problems: [/ended before all the records/] });
  isEqual(t);
});

t.test('a hold ends by itself in a repository that overstates its count', async (t) => {
  const { collection, standIn, after } = await follow(t, withQuirks());
  standIn.intercept = (response, body) => response.end(body.replace(/completeListSize="\d+/, '$&0'));
  const tick = (isPublic) => {
    for (const [priref, record] of collection.records) record.isPublic = isPublic && priref > 1;
  };
  await after(0);
  tick(false);
  t.match((await after(DAY)).problems, [/Holding 27/]);
  tick(true);
  t.strictSame((await after(60)).problems, []);
});

/** The tokens that were asked for, in order; `null` where a list of everything was begun. */
const tokensAsked = ({ requests }) =>
  requests.filter(({ verb, from }) => verb === 'ListRecords' && !from).map((each) => each.resumptionToken ?? null);

t.test('a page that fails once is asked for again, and the list is begun again only where the token needs it', (t) => {
  const usedUp = (response, body) => response.end(body.replace('badResumptionToken', 'noRecordsMatch'));
  async function failOnce([name, fault, quirks, starts, afterwards]) {
    const { standIn, after, isEqual } = await follow(t, withQuirks(quirks), {
      numbers: span(1, 50),
      attributes: 'prefix="oai_adlib" retries="1"',
    });
    standIn.intercept = (response, body) => {
      if (!body.includes('collect:25<')) return false;
      standIn.intercept = afterwards;
      fault(response, body);
      return true;
    };
    t.match(await after(0), { problems: { length: 0 }, warnings: { length: 0 } }, name);
    t.equal(tokensAsked(standIn).filter((token) => token === null).length, starts, name);
    isEqual(t, name);
  }
  return Promise.all(
    [
      ['a 500', HTTP_FAULTS.crash, {}, 1],
      ['a page that is cut off', HTTP_FAULTS.cutShort, {}, 1],
      ['a single-use token', HTTP_FAULTS.crash, { hasSingleUseTokens: true }, 2],
      [
        'one that then matches no records',
        HTTP_FAULTS.crash,
        { hasSingleUseTokens: true, omitsCount: true },
        2,
        usedUp,
      ],
      ['one token for all pages', HTTP_FAULTS.cutShort, { hasOneToken: true, omitsCount: true }, 2],
    ].map(failOnce),
  );
});

t.test("the protocol's errors count under a 4xx status too, and nothing else does", async (t) => {
  const under = (status, when) => (response, body) => body.includes(when) && response.writeHead(status).end(body);
  for (const status of [400, 404, 422]) {
    const { standIn, collection, after, isEqual } = await follow(t, withQuirks({ expiringTokens: 1 }), { numbers: [] });
    standIn.intercept = under(status, '<error');
    t.strictSame((await after(0)).problems, [], `noRecordsMatch under ${status}`);
    for (const priref of span(1, 15)) collection.save(priref);
    t.strictSame((await after(60)).problems, [], `badResumptionToken under ${status}`);
    isEqual(t);
  }

  const { standIn, catalogue, collection, after } = await follow(t, startOai, { numbers: [1] });
  await after(0);
  standIn.intercept = under(404, '<ListRecords');
  t.match((await after(60, { full: true })).problems, [/HTTP 404/]);
  collection.show(new Map());
  for (const status of [403, 429, 500]) {
    standIn.intercept = under(status, '<error');
    t.match((await after(60, { full: true })).problems, [`HTTP ${status}`]);
  }
  t.strictSame(catalogue.listed(), [1]);
});

t.test('text after the closing tag, and a declaration in each record, are passed over', async (t) => {
  const title = '<?xml version="1.0"?></OAI-PMH>';
  const prepare = (collection) => collection.save(1, { title: `<![CDATA[${title}]]>` });
  const { standIn, catalogue, after, isEqual } = await follow(t, withQuirks(), { prepare });
  standIn.intercept = (response, body) =>
    response.end(
      `${body.replaceAll('<metadata>', '$&\n\ufeff<?xml version="1.0" encoding="utf-16"?>')}\nNotice: <br><metadata></OAI-PMH>`,
    );
  t.match(await after(0), { problems: { length: 0 }, warnings: { length: 0 } });
  isEqual(t);
  t.strictSame(
    catalogue.inspect((reader) => titlesIn(reader, 1)),
    [{ priref: 1, title }],
  );
});

t.test('a page that broke off, closed its tags and added an error is not the end of the list', async (t) => {
  const { standIn, after, isEqual } = await follow(t, withQuirks({ omitsCount: true }));
  await after(0);
  standIn.intercept = (response, body) =>
    body.includes('collect:25<') &&
    response.end(
      body.replace(/<record><header><identifier>collect:25<.*/s, '</ListRecords></OAI-PMH><h1>Server Error'),
    );
  t.match((await after(DAY)).warnings, [/ended before all the records/]);
  isEqual(t);
});

t.test('the text around markup is kept, and indentation is not', async (t) => {
  const xmlOf = (fields) =>
    toAdlibRecord(parseResponse(`<record><header/><metadata><record>${fields}</record></metadata></record>`)).xml;
  for (const title of ['The <i>Night</i> Watch &amp; more', '<i>Night</i> <b>Watch</b>', 'H<sub>2</sub>O'])
    t.equal(xmlOf(`<title>${title}</title>`), `<record><title>${title}</title></record>`);
  t.equal(xmlOf('<Maker>\n  <name>A</name>\n  <role/>\n</Maker>'), xmlOf('<Maker><name>A</name><role/></Maker>'));
});

t.test('only digits that are a record number count as one', async (t) => {
  const numberOf = (identifier, metadata = '') =>
    toAdlibRecord(
      parseResponse(
        `<record><header><identifier>${identifier}</identifier></header><metadata>${metadata}</metadata></record>`,
      ),
    ).priref;
  for (const stem of [
    '',
    'collect:',
    '1970:',
    'oai:a.org:collect/',
    'oai:a.org:collect-',
    'collect:00',
    'http://a/?id=',
  ])
    t.equal(numberOf(`${stem}12`), 12, `${stem}12`);
  for (const identifier of [
    'urn:uuid:3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b12',
    'oai:a.org:3f2b8c1e-7a4d-4e9b-b6c5-000000000012',
    'oai:a.org:3f2b8c1e7a4d4e9bb6c50d1e2f3a4b12',
    'oai:a.org:SK-A-12',
    'oai:a.org:1998.12',
    'oai:a.org:A 12',
    'ark:/12345/x12',
    'doi:10.1234/museum.4.12',
    'oai:a.org:20240131120012',
  ])
    t.equal(numberOf(identifier), undefined, identifier);
  t.equal(numberOf('collect:12', '<record priref="77"><title>A</title></record>'), undefined);
  t.equal(
    numberOf('collect:12', '<adlibXML><recordList><record><priref>77</priref></record></recordList></adlibXML>'),
    undefined,
  );
  t.equal(numberOf('collect:12', '<record><maker><priref>77</priref></maker></record>'), 12);
});

t.test('a repository of UUIDs or hashes is refused, also where some of them look like numbers', async (t) => {
  const uuid = (priref) => `urn:uuid:3f2b8c1e-7a4d-4e9b-b6c5-${String(priref).padStart(12, 'a')}`;
  const hash = (priref) => `oai:a.org:${createHash('sha1').update(`${priref}`).digest('hex').slice(0, 4)}`;
  for (const [identify, size, pages] of [
    [uuid, 30, 1],
    [hash, 30, 1],
    [uuid, 3000, 10],
  ]) {
    const options = { numbers: span(1, size), attributes: '', more: '' };
    const { standIn, catalogue, after } = await follow(t, withQuirks({ identify, pageSize: 100 }), options);
    t.match((await after(0)).problems, [/do not end in the record's number, such as ".*WebAPI or an export/]);
    t.equal(
      catalogue.inspect((reader) => reader.snapshot()),
      undefined,
    );
    t.equal(tokensAsked(standIn).length, pages);
  }
});

t.test('a record that is withdrawn while the first load runs is never published', async (t) => {
  const { collection, after, isEqual } = await follow(t, withQuirks());
  await after(0, { onProgress: (count) => count === 20 && collection.save(1, { isPublic: false }) });
  t.notOk(collection.records.get(1).isPublic);
  isEqual(t);
});
