import t from 'tap';
import { withSqlite } from '../support/catalogue.js';
import { span } from '../support/files.js';
import { startOai } from '../support/oai-stand-in.js';
import { DAY, follow } from '../support/source-suite.js';
import { HTTP_FAULTS } from '../support/stand-in.js';

const SET = 'prefix="oai_adlib" set="web" retries="0"';

/**
 * A first load of 60 records, ten a page, that broke off after `pages` of them. `restart` refreshes as a new process
 * does, and adds to its report how often the list was begun and how many pages of it were asked for.
 */
async function interrupted(t, quirks = {}, { pages = 4, ...options } = {}) {
  const followed = await follow(t, (t, collection) => startOai(t, collection, { pageSize: 10, ...quirks }), {
    numbers: span(1, 60),
    attributes: SET,
    ...options,
  });
  const { standIn, catalogue, after } = followed;
  standIn.fail(HTTP_FAULTS.crash, 1 + pages);
  t.match((await after(0)).problems, [/HTTP 500/]);
  standIn.recover();

  async function restart(seconds = 60) {
    catalogue.clock.now += seconds * 1000;
    const asked = standIn.requests.length;
    const report = await catalogue.refresh();
    const requests = standIn.requests.slice(asked).filter(({ verb, from }) => verb === 'ListRecords' && !from);
    return { ...report, starts: requests.filter((each) => !each.resumptionToken).length, pages: requests.length };
  }
  return { ...followed, restart };
}

const titleOf = (catalogue, priref) => /<title>(.*?)</.exec(catalogue.inspect((reader) => reader.xml(priref)))[1];

t.test('a load goes on where it stopped, with its pages and with what changed meanwhile', async (t) => {
  const { catalogue, collection, restart, isEqual } = await interrupted(t);
  collection.save(1, { isPublic: false });
  collection.delete(2);
  collection.save(3, { title: 'Edited' });
  collection.save(10, { isPublic: true });
  t.match(await restart(), { problems: { length: 0 }, starts: 0, pages: 2 });
  isEqual(t);
  t.strictSame(
    collection.publicNumbers.map((priref) => titleOf(catalogue, priref)),
    collection.publicNumbers.map((priref) => collection.records.get(priref).title),
  );
  t.equal(
    withSqlite(catalogue.file, (db) => db.prepare('SELECT count(*) FROM documents').pluck().get()),
    collection.publicNumbers.length,
  );
  t.notMatch(catalogue.storedBytes(), /Object [12]</);
});

t.test('its place outlasts an outage, and a second interruption', async (t) => {
  const { standIn, restart, isEqual } = await interrupted(t, {}, { pages: 2 });
  for (const answered of [0, 0, 4]) {
    standIn.fail(HTTP_FAULTS.unavailable, answered);
    t.match(await restart(), { hasFailed: true, starts: 0 });
  }
  standIn.recover();
  t.match(await restart(), { starts: 0, pages: 2 });
  isEqual(t);
});

t.test('a list that was read to its end is not read again for a failure after it', async (t) => {
  const { collection, restart, isEqual } = await interrupted(t, { hasSingleUseTokens: true }, { pages: 6 });
  collection.save(1, { isPublic: false });
  t.match(await restart(), { problems: { length: 0 }, pages: 0 });
  isEqual(t);
});

t.test('records that could not be used before the pause are still reported', async (t) => {
  const identify = (priref) => (priref === 2 ? 'urn:x' : `collect:${priref}`);
  const { restart } = await interrupted(t, { broken: [3], identify });
  t.match(await restart(), { starts: 0, warnings: [/^1 record without a record number/, /cannot be read.*: 3\./] });
});

t.test('where the place cannot be trusted, the list is begun again and nothing that was read is kept', async (t) => {
  const failsOnOldToken = (response, body) => body.includes('badResumptionToken') && response.writeHead(500).end();
  for (const [name, quirks, { seconds, intercept } = {}] of [
    ['the token is used up', { hasSingleUseTokens: true, omitsCount: true }],
    ['and gets a 500', { hasSingleUseTokens: true, omitsCount: true }, { intercept: failsOnOldToken }],
    ['one token serves all pages', { hasOneToken: true, omitsCount: true }],
    ['the list has shrunk', {}],
    ['the pause was long', { omitsCount: true }, { seconds: DAY }],
    ['the clock was set back', { omitsCount: true }, { seconds: -DAY }],
  ]) {
    const { standIn, collection, restart, isEqual } = await interrupted(t, { hidesDeletions: true, ...quirks });
    standIn.intercept = intercept;
    collection.delete(1);
    t.match(await restart(seconds), { problems: { length: 0 }, starts: 1 }, name);
    isEqual(t, name);
  }
});

t.test('so it is where the changes since the pause cannot all be had', async (t) => {
  const { standIn, collection, restart, isEqual } = await interrupted(t);
  for (const priref of span(1, 25)) collection.save(priref, { isPublic: priref < 21 });
  standIn.intercept = (response, body) =>
    body.includes('collect:15<') && !body.includes('Size="60"') && response.end(body.replace(/>token[^<]*/, '>'));
  t.match(await restart(), { problems: { length: 0 }, starts: 1 });
  isEqual(t);
});

t.test('what a list that shifted unseen has hidden is found by the next refresh', async (t) => {
  const { collection, restart, isEqual } = await interrupted(t, { hidesDeletions: true, omitsCount: true });
  collection.delete(1);
  t.match(await restart(), { starts: 0 });
  await restart();
  isEqual(t);
});

t.test('a load under new rules is resumed too, and drops no record that its list skipped', async (t) => {
  const { standIn, catalogue, collection, restart, isEqual } = await interrupted(t, { omitsCount: true });
  await restart();
  catalogue.connect(`${standIn.source(SET)}<Publish><Require field="web"/><Exclude field="embargo"/></Publish>`);
  standIn.fail(HTTP_FAULTS.crash, 5);
  t.match(await restart(), { hasFailed: true });
  standIn.recover();
  // Withheld, so that only the shift shows: number 41 moves up into a page that has been read.
  collection.records.get(10).isUnlisted = true;
  t.match(await restart(), { problems: { length: 0 }, starts: 1, pages: 2 + 6 });
  isEqual(t);
});

t.test('nothing that was read under other rules is taken over', async (t) => {
  const prepare = (collection) => Object.assign(collection.records.get(1), { embargo: 'x' });
  const { standIn, catalogue, restart } = await interrupted(t, {}, { prepare });
  catalogue.connect(`${standIn.source(SET)}<Publish><Require field="web"/><Exclude field="embargo"/></Publish>`);
  t.match(await restart(), { starts: 1 });
  t.equal(catalogue.listed()[0], 2);
});

t.test('nor is what a rule on dates allowed the day before', async (t) => {
  const more = '<Publish><Exclude field="embargo" before="today"/></Publish>';
  const prepare = (collection) => Object.assign(collection.records.get(1), { embargo: '2025-06-01' });
  const { catalogue, restart } = await interrupted(t, {}, { more, prepare });
  t.match(await restart(DAY / 2 + 3600), { starts: 1 });
  t.equal(catalogue.listed()[0], 2);
});

t.test('a full refresh that broke off cannot undo a withdrawal that came after it', async (t) => {
  const { standIn, collection, after, restart, isEqual } = await interrupted(t, { omitsCount: true });
  await restart();
  standIn.fail(HTTP_FAULTS.crash, 4);
  t.match(await after(60, { full: true }), { hasFailed: true });
  standIn.recover();
  collection.records.get(1).isPublic = false;
  await after(60, { full: true });
  isEqual(t);
});

t.test('two databases with the same numbers are refused across a pause', async (t) => {
  const identify = (priref) => (priref > 40 ? `document:${priref - 40}` : `collect:${priref}`);
  const { restart } = await interrupted(t, { identify }, { attributes: 'retries="0"', more: '' });
  t.match((await restart()).problems, [/both collect:1 and document:1/]);
});
