import t from 'tap';
import { createSource } from '#dist/sources/descriptors.js';
import { settingsIn } from '../support/catalogue.js';
import { span } from '../support/files.js';
import { DAY, follow } from '../support/source-suite.js';
import { HTTP_FAULTS } from '../support/stand-in.js';
import { RECORD, startCatmandu } from './catmandu.js';

const catmandu = (options) => (t, collection) => startCatmandu(t, collection, options);
const listsBegun = ({ requests }) =>
  requests.filter(({ verb, set, from }) => verb === 'ListRecords' && set && !from).length;
const hasRecord = (body, priref) => body.includes(`:${priref}</identifier>`);

for (const granularity of ['YYYY-MM-DDThh:mm:ssZ', 'YYYY-MM-DD']) {
  t.test(`Catmandu's provider is followed by ${granularity}`, async (t) => {
    const { catalogue, collection, standIn, after, isEqual } = await follow(t, catmandu({ granularity }));
    t.match(await after(0), { problems: { length: 0 }, warnings: { length: 0 } });
    isEqual(t, 'first load');

    collection.save(1, { isPublic: false });
    collection.delete(2);
    collection.save(3, { title: 'Één & 𝄞' });
    collection.save(2_000_000_000);
    await after(60);
    isEqual(t, 'a withdrawal, a deletion and a new record');
    t.match(
      catalogue.inspect((reader) => reader.xml(3)),
      '<title>Één &amp; 𝄞</title>',
    );
    t.equal(listsBegun(standIn), 1, 'and only the changes were asked for');

    collection.records.get(4).isUnlisted = true;
    await after(DAY);
    t.strictSame(
      catalogue.listed(),
      collection.publicNumbers.filter((priref) => priref !== 4),
      'a record that leaves the set goes within a day',
    );
  });
}

t.test('an empty set is an empty database, and a witness is fetched with GetRecord', async (t) => {
  const { catalogue, collection, standIn, after } = await follow(t, catmandu(), { numbers: [] });
  t.strictSame([(await after(0)).problems, catalogue.listed()], [[], []]);

  collection.save(7);
  collection.save(8, { isUnlisted: true });
  standIn.sync();
  const source = await createSource((await settingsIn(catalogue)).databases[0], []);
  t.teardown(() => source.close());
  await source.harvest().next();
  t.match(await source.find(7), { priref: 7, xml: 'Object 7' });
  t.strictSame([await source.find(8), await source.find(9)], [undefined, undefined]);
});

t.test('its tokens can be used again, after a fault and after a restart', async (t) => {
  const { catalogue, collection, standIn, after, isEqual } = await follow(t, catmandu(), {
    numbers: span(1, 60),
    attributes: 'retries="1"',
  });
  const faults = new Map([
    [25, [HTTP_FAULTS.crash]],
    [35, [HTTP_FAULTS.cutShort]],
    [45, [HTTP_FAULTS.crash, HTTP_FAULTS.crash]],
  ]);
  standIn.intercept = (response, body) =>
    [...faults].some(([priref, left]) => hasRecord(body, priref) && left.shift()?.(response, body));
  t.match((await after(0)).problems, [/HTTP 500/]);
  t.strictSame([...faults.values()].flat(), []);

  collection.save(1, { isPublic: false });
  collection.delete(2);
  standIn.sync();
  t.strictSame((await catalogue.refresh()).problems, []);
  isEqual(t);
  t.equal(listsBegun(standIn), 1);
});

t.test('a template that begins with an XML declaration loses no record', async (t) => {
  const { after, isEqual } = await follow(t, catmandu({ template: `<?xml version="1.0" encoding="UTF-8"?>${RECORD}` }));
  t.strictSame((await after(0)).warnings, []);
  isEqual(t);
});

t.test("UUIDs, which are Catmandu's own kind of identifier, are refused", async (t) => {
  const identify = (priref) => `3F2B8C1E-7A4D-11EE-B6C5-${String(priref).padStart(12, 'A')}`;
  const { after } = await follow(t, catmandu({ identify }));
  t.match((await after(0)).problems, [/do not end in the record's number, such as "oai:museum.example:3F2B8C1E-/]);
});
