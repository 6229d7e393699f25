import t from 'tap';
import { formatLastmod } from '#dist/domain/dates.js';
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

t.test('identifiers without a number, and a prefix that the repository lacks, are reported', async (t) => {
  const some = await follow(t, withQuirks({ identify: (priref) => (priref > 2 ? `1970:${priref}` : 'urn:x') }));
  t.match((await some.after(0)).warnings, [/^2 records without a record number/]);
  const none = await follow(t, withQuirks({ identify: (priref) => `urn:${priref}x` }));
  t.match((await none.after(0)).problems, [/No identifier .* ends in a record number/]);
  const wrong = await follow(t, startOai, { attributes: 'prefix="marc"' });
  t.match((await wrong.after(0)).problems, [/cannotDisseminateFormat.*check set and prefix/]);
});

t.test('a list that ends before its time removes nothing', async (t) => {
  const endings = [
    (body) => body.replace(/>token[^<]*/, '>'),
    (body) => body.replace(/<ListRecords>.*<\/ListRecords>/s, '<error code="noRecordsMatch"/>'),
  ];
  for (const end of endings) {
    const { standIn, after, isEqual } = await follow(t, withQuirks());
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
  );
  t.match((await after(0)).problems, [/both collect:1 and document:1.*<Source set>/]);
});

t.test('a list that ends before its time after an edit to the rules removes nothing either', async (t) => {
  const { catalogue, standIn, after, isEqual } = await follow(t, withQuirks());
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
