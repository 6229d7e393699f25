import { utimesSync } from 'node:fs';
import t from 'tap';
import { makeCatalogue } from '../support/catalogue.js';
import { WEB_RULE } from '../support/collection.js';
import { exportXml, record } from '../support/files.js';

const HOUR = 3600;
const shown = (priref, time, title = 'A') => record(priref, `<web>x</web><title>${title}</title>`, time);
const withdrawn = (priref, time) => record(priref, '', time);

/** A folder of which the newest file is taken. `put` dates one so many hours from now, and refreshes. */
function makeFolderSource(t) {
  const catalogue = makeCatalogue(t);
  catalogue.clock.now = Date.now();
  catalogue.connect(`<Source type="file" path="exports" pick="newest"/>${WEB_RULE}`);
  function put(name, records, hours) {
    catalogue.write(`exports/${name}`, exportXml(records));
    const time = Date.now() / 1000 + hours * HOUR;
    utimesSync(catalogue.at(`exports/${name}`), time, time);
    return catalogue.refresh();
  }
  return { ...catalogue, put };
}

t.test('an export whose records are older releases, drops and changes nothing, until a newer one comes', async (t) => {
  for (const [earlier, later] of [
    ['2025-05-01T17:00:00', '2025-05-20T09:00:00'],
    ['2025-05-19T17:00:00', '2025-05-20T09:00:00'],
    ['2025-05-20T08:00:00', '2025-05-20T09:00:00'],
  ]) {
    const catalogue = makeCatalogue(t, WEB_RULE);
    const old = [shown(1, earlier, 'Old'), shown(2, '2025-01-01T00:00:00')];
    const current = [shown(1, later, 'New'), withdrawn(2, later), shown(3, later)];
    await catalogue.load(old);
    await catalogue.load(current);
    for (const _ of [1, 2]) t.match((await catalogue.load(old)).problems, [/seems to be older.*its latest edit is of/]);
    t.strictSame([catalogue.listed(), catalogue.counts().held], [[1, 3], 1]);
    t.match(
      catalogue.inspect((reader) => reader.xml(1)),
      'New',
    );
    t.strictSame([(await catalogue.load(current)).problems, catalogue.counts().public], [[], 2]);
  }
});

t.test('an afternoon on a 12-hour clock is no step back, and neither is an old export that is accepted', async (t) => {
  const catalogue = makeCatalogue(t, WEB_RULE);
  await catalogue.load([shown(1, '2025-05-20T11:00:00'), shown(2, '2025-05-20T10:00:00')]);
  await catalogue.load([withdrawn(1, '2025-05-20T01:00:00'), shown(2, '2025-05-20T10:00:00')]);
  t.strictSame(catalogue.listed(), [2]);
  await catalogue.load([shown(1, '2024-01-01'), shown(2, '2024-01-01')]);
  await catalogue.refresh({ accept: true });
  t.strictSame((await catalogue.load([shown(1, '2024-01-01')])).problems, []);
  t.strictSame(catalogue.listed(), [1]);
});

t.test(
  "without dates in the records, yesterday's file is known when it is restored or today's is removed",
  async (t) => {
    const [yesterday, today] = [
      [shown(1), shown(2)],
      [shown(1), withdrawn(2)],
    ];
    const { put, remove, refresh, listed } = makeFolderSource(t);
    await put('24.xml', yesterday, -26);
    remove('exports/24.xml');
    await put('25.xml', today, -2);
    t.match((await put('24.xml', yesterday, -1)).problems, [/24\.xml \(\d+ bytes\) had already been outdated/]);
    t.strictSame(listed(), [1]);
    remove('exports/24.xml');
    t.strictSame((await refresh()).problems, []);
    await put('restored.xml', yesterday, -26);
    remove('exports/25.xml');
    t.match((await refresh()).problems, [/seems to be older/]);
    t.strictSame(listed(), [1]);
    t.strictSame([(await put('26.xml', yesterday, 0)).problems, listed()], [[], [1, 2]], 'a new file is believed');
  },
);

t.test('a file that is dated next year, or tomorrow, is named and hides no new export', async (t) => {
  for (const hours of [365 * 24, 20]) {
    const { put, listed } = makeFolderSource(t);
    t.strictSame(
      [(await put('a.xml', [shown(1), shown(2)], hours)).problems, listed()],
      [[], [1, 2]],
      'alone, it is taken',
    );
    const { problems } = await put('b.xml', [shown(1), withdrawn(2)], -0.1);
    t.match(problems, [/a\.xml is dated .* in the future, so it is passed over/]);
    t.strictSame(listed(), [1]);
  }
});

t.test('a broken export in between does not make an old one look new', async (t) => {
  const catalogue = makeCatalogue(t, WEB_RULE);
  await catalogue.load([withdrawn(1, '2025-05-20'), shown(2, '2025-05-01')]);
  await catalogue.load([]);
  t.match((await catalogue.load([shown(1, '2025-05-01'), shown(2, '2025-05-01')])).problems, [/seems to be older/]);
  t.strictSame(catalogue.listed(), [2]);
});

t.test('a withdrawal that our own clock has yet to reach still makes the export before it older', async (t) => {
  const catalogue = makeCatalogue(t, `${WEB_RULE}<TimeZone>UTC</TimeZone>`);
  const yesterday = [shown(1, '2025-05-30T09:00:00'), shown(2, '2025-05-30T09:00:00')];
  await catalogue.load(yesterday);
  await catalogue.load(yesterday.with(1, withdrawn(2, '2025-06-01T12:30:00')));
  t.match((await catalogue.load(yesterday)).problems, [/seems to be older/]);
  t.strictSame(catalogue.listed(), [1]);
});
