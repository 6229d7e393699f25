import t from 'tap';
import { formatLastmod } from '#dist/domain/dates.js';
import { Objection } from '#dist/refresh/objection.js';
import { makeCatalogue } from '../support/catalogue.js';
import { WEB_RULE } from '../support/collection.js';
import { exportXml, record, span } from '../support/files.js';
import { infWith } from '../support/inf-writer.js';

const datesIn = (catalogue) =>
  catalogue.lastmods().map((lastmod) => (lastmod === null ? null : formatLastmod(lastmod)));

t.test('the catalogue follows additions, edits and removals, and counts what it leaves out', async (t) => {
  const catalogue = makeCatalogue(t, '<Dataset lower="1" upper="10"/>');
  const report = await catalogue.load([3, 1, 2, 11, 3_000_000_000, '<record priref="4" deleted="true"/>', '<record/>']);
  t.strictSame(catalogue.listed(), [1, 2, 3]);
  t.match(report, {
    notes: ['3 public, 1 withheld, 2 outside the ranges.'],
    warnings: [/^1 record without a record number/],
  });

  await catalogue.load([record(1, 'edited'), 3, 5]);
  t.strictSame(catalogue.listed(), [1, 3, 5]);
  t.strictSame(
    catalogue.inspect((reader) => [1, 2, 3].map((priref) => reader.xml(priref))),
    [record(1, 'edited'), undefined, record(3)],
  );
});

t.test('a record counts as deleted unless its mark plainly says no', async (t) => {
  const catalogue = makeCatalogue(t);
  const marks = ['False', '0', '', 'TRUE', '1', 'yes'];
  await catalogue.load(marks.map((mark, at) => `<record priref="${at + 1}" deleted="${mark}"/>`));
  t.strictSame(catalogue.listed(), [1, 2, 3]);
});

t.test('an unchanged source is not read again unless that is asked for', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load([record(1, '', '2025-06-05')]);
  catalogue.clock.now = Date.parse('2025-07-01');
  await catalogue.refresh();
  t.strictSame(datesIn(catalogue), [null], 'the date lay in the future when it was read');
  await catalogue.refresh({ full: true });
  t.strictSame(datesIn(catalogue), ['2025-06-05']);
});

t.test('a record without a date gets one only when it is seen to change', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load([1, 2]);
  catalogue.clock.now = Date.parse('2025-06-02T08:00:00Z');
  await catalogue.load([1, record(2, 'edited'), 3]);
  catalogue.clock.now = Date.parse('2025-06-03T08:00:00Z');
  await catalogue.load([3, record(2, 'edited'), 1]);
  t.strictSame(datesIn(catalogue), [null, '2025-06-02T08:00:00Z', null]);
});

t.test('a half-written or missing export changes nothing, and leaves nothing behind', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load([1, 2, 3]);
  const before = catalogue.inspect((reader) => reader.snapshot());
  catalogue.write(
    'export.xml',
    exportXml(span(1, 9000).map((priref) => record(priref, 'unfinished business'))).slice(0, -30),
  );
  t.match((await catalogue.refresh()).problems, [/export\.xml is not a whole Adlib XML file/]);
  catalogue.remove('export.xml');
  t.match((await catalogue.refresh()).problems, [/does not exist/]);
  t.strictSame(
    catalogue.inspect((reader) => reader.snapshot()),
    before,
  );
  t.equal(
    catalogue.inspect((reader) => reader.xml(1)),
    record(1),
  );
  t.notMatch(catalogue.storedBytes(), 'unfinished business');
});

t.test('a refresh that is cut short removes nothing', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load([1, 2, 3]);
  await catalogue.load([1], { signal: AbortSignal.abort() });
  t.strictSame(catalogue.listed(), [1, 2, 3]);
});

t.test('no byte of a withheld, withdrawn or deleted record stays on disk', async (t) => {
  const catalogue = makeCatalogue(t, WEB_RULE);
  const shown = (priref, text) => record(priref, `<web>x</web><title>${text}</title>`);
  await catalogue.load([
    shown(1, 'stays'),
    shown(2, 'withdrawn '.repeat(2000)),
    shown(3, 'deleted'),
    record(4, 'never public'),
  ]);
  t.match(catalogue.storedBytes(), /withdrawn withdrawn/);
  await catalogue.load([
    shown(1, 'stays'),
    record(2, 'withdrawn withdrawn'),
    shown(4, 'never public'),
    record(4, 'never public'),
  ]);
  t.match(catalogue.storedBytes(), '<title>stays');
  t.notMatch(catalogue.storedBytes(), /withdrawn withdrawn|<title>deleted|never public/);
});

t.test('XML is not kept where the pages are elsewhere', async (t) => {
  const catalogue = makeCatalogue(t, '<RedirectUrl>https://ais.example/{0}</RedirectUrl>');
  await catalogue.load([record(1, '<title>Vase</title><notes>Insured</notes>')]);
  t.strictSame([catalogue.listed(), catalogue.inspect((reader) => reader.titleOf(1))], [[1], 'Vase']);
  t.notMatch(catalogue.storedBytes(), 'Insured');
});

t.test('of two copies the newer counts; without dates a withheld one does', async (t) => {
  const catalogue = makeCatalogue(t, WEB_RULE);
  const [shown, hidden] = ['<web>x</web>', '<web/>'];
  const records = [
    ...[record(1, shown, '2021-01-01'), record(1, hidden, '2020-01-01')],
    ...[record(2, hidden, '2020-01-01'), record(2, shown, '2021-01-01')],
    ...[record(3, hidden, '2021-01-01'), record(3, shown, '2020-01-01')],
    ...[record(4, hidden), record(4, shown)],
    ...[record(5, `${shown}first`), record(5, `${shown}last`)],
  ];
  t.match((await catalogue.load(records)).warnings, [/^5 records repeated/]);
  t.strictSame(catalogue.listed(), [1, 2, 5]);
  const fifth = catalogue.inspect((reader) => [reader.record(5), reader.xml(5)]);
  t.match(fifth[1], 'last');
  catalogue.clock.now += 5000;
  await catalogue.load(records, { full: true });
  t.strictSame(
    catalogue.inspect((reader) => [reader.record(5), reader.xml(5)]),
    fifth,
    'and reading them again is no change',
  );
});

t.test('a later copy that cannot be read does not let an earlier one publish the record', async (t) => {
  const catalogue = makeCatalogue(t);
  catalogue.configure(WEB_RULE, 'export.csv');
  function load(...rows) {
    catalogue.write(
      'export.csv',
      ['priref,title,web', ...span(11, 30).map((at) => `${at},Jug,x`), ...rows, ''].join('\n'),
    );
    return catalogue.refresh();
  }
  const broken = (priref) => `${priref},Jug,with,commas,`;
  const listed = () => catalogue.listed().filter((priref) => priref < 10);
  await load('1,Withdrawn since,x', broken(1), broken(2), '2,Mended,x', '3,Jug,x', '4,Jug,x');
  t.strictSame(listed(), [2, 3, 4]);
  t.notMatch(catalogue.storedBytes(), 'Withdrawn since');
  await load('2,Mended,x', '3,Jug,x', broken(3), '4,Jug,', broken(4), '5,Jug,x');
  t.strictSame(listed(), [2, 3, 5], 'one that was public stays, unless the copy that can be read withholds it');
});

t.test('ranges come from the .inf, and follow it', async (t) => {
  const catalogue = makeCatalogue(t, '<Location>DATA+Collect>intern</Location>', {
    'data/collect.inf': infWith({ intern: [1, 5], extern: [6, 9] }),
  });
  t.match(
    (await catalogue.load([1, 6, 9])).notes[0],
    /dataset intern \(1 to 5\) is published\. Left out: extern \(6 to 9\)/,
  );
  t.strictSame(catalogue.listed(), [1]);

  catalogue.write('data/collect.inf', infWith({ intern: [1, 7] }));
  await catalogue.refresh();
  t.strictSame(catalogue.listed(), [1, 6]);

  catalogue.write('data/collect.inf', infWith({ intern: [1, 99] }).subarray(0, 30));
  t.match((await catalogue.load([6, 9])).warnings, [/ranges stay as they were.*offset 30.*<Dataset/]);
  t.strictSame(catalogue.listed(), [6], 'a damaged .inf does not keep a removal from being seen');
});

t.test('Dataset settings take the place of an .inf, which is then not read', async (t) => {
  const datasets = '<Dataset name="a" lower="1" upper="2"/><Dataset name="b" lower="3" upper="4"/>';
  const catalogue = makeCatalogue(t, `<Location>collect>b</Location>${datasets}`, { 'collect.inf': 'damaged' });
  await catalogue.load([1, 3, 5]);
  t.strictSame(catalogue.listed(), [3]);
});

t.test('a service with the old rules does not undo a refresh under new ones', async (t) => {
  const catalogue = makeCatalogue(t);
  catalogue.write('export.xml', exportXml([record(1, '<web>x</web>'), 2]));
  const running = await catalogue.newRefresher();
  await running.run();
  catalogue.configure(WEB_RULE);
  await catalogue.refresh();
  t.match((await running.run()).problems, [/other settings.*restart/]);
  t.strictSame(catalogue.listed(), [1]);
});

t.test('two processes with different settings are both told so, and the later one has its way', async (t) => {
  for (const other of [WEB_RULE, '<PageSize>1</PageSize>', '<TimeZone>UTC</TimeZone>']) {
    const catalogue = makeCatalogue(t);
    catalogue.write('export.xml', exportXml([record(1, '<web>x</web>', '2020-01-01T12:00:00'), 2]));
    const earlier = await catalogue.newRefresher();
    await earlier.run();
    catalogue.configure(other);
    const later = await catalogue.newRefresher();
    await later.run();
    const snapshot = () => catalogue.inspect((reader) => reader.snapshot());
    const loaded = snapshot();
    t.match((await earlier.run()).problems, [/under other settings, so this one leaves it alone/]);
    const objection = new Objection(catalogue.file);
    objection.keepIf(earlier.isOusted);
    t.match((await later.run()).problems, [/Another process uses this catalogue with other settings/]);
    t.strictSame(snapshot(), loaded);
    objection.keepIf(false);
    t.strictSame((await later.run()).problems, []);
  }
});

t.test('two refreshes of one database never run together', async (t) => {
  const catalogue = makeCatalogue(t);
  catalogue.write('export.xml', exportXml([1]));
  const [first, second] = [await catalogue.newRefresher(), await catalogue.newRefresher()];
  t.strictSame((await Promise.all([first.run(), second.run()])).map(Boolean), [true, false]);
  t.ok(await second.run());
});
