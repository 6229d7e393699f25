import t from 'tap';
import { latestTime } from '#dist/platform/clock.js';
import { makeCatalogue } from '../support/catalogue.js';
import { record } from '../support/files.js';
import { startOai } from '../support/oai-stand-in.js';
import { startSite } from '../support/site.js';
import { DAY, follow } from '../support/source-suite.js';
import { startWebApi } from '../support/webapi-stand-in.js';

const [HOUR_MS, YEAR_MS] = [3_600_000, 365 * 86_400_000];
const changedAt = (catalogue, priref) => catalogue.inspect((reader) => reader.record(priref).changedAt);

/** For the tests that follow. A clock that goes back by a year was wrong, so the times that it gave are dropped. */
function forgetLatestTime() {
  const { now } = Date;
  Date.now = () => now() + YEAR_MS;
  latestTime();
  Date.now = now;
}

for (const [name, start] of Object.entries({ 'a WebAPI': startWebApi, 'an OAI repository': startOai })) {
  t.test(
    `after a year ahead and back, ${name} is followed and compared daily, with no date in the future`,
    async (t) => {
      const { catalogue, collection, after, isEqual } = await follow(t, start);
      await after(0);
      await after(365 * DAY);
      collection.save(1, { title: 'Edited next year' });
      await after(60);
      await after(-365 * DAY);
      collection.save(2, { isPublic: false });
      await after(60);
      isEqual(t, 'an edit');
      collection.records.get(3).isPublic = false;
      collection.records.get(3).modified -= 1;
      await after(DAY);
      isEqual(t, 'a change that only the daily comparison finds');

      const { urlSets, indexChangedAt } = catalogue.inspect((reader) => reader.snapshot());
      const times = [indexChangedAt, changedAt(catalogue, 1), ...urlSets.map(({ lastmod }) => lastmod * 1000)];
      t.ok(Math.max(...times) <= catalogue.clock.now);
      t.equal(catalogue.lastmods()[0], null);
    },
  );
}

t.test('a change after the clock is set back an hour is dated after every visit', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load([1]);
  catalogue.clock.now += 5 * HOUR_MS;
  await catalogue.refresh();
  const lastVisit = catalogue.clock.now + 59_000;
  catalogue.clock.now = lastVisit - HOUR_MS;
  await catalogue.load([record(1, 'edited')]);
  t.ok(changedAt(catalogue, 1) > lastVisit);
});

t.test('a clock that is a year behind for a while leaves no trace', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load([record(1, '', '2025-01-01')]);
  const [lastmods, loadedAt] = [catalogue.lastmods(), changedAt(catalogue, 1)];
  for (const jump of [-YEAR_MS, YEAR_MS + HOUR_MS]) {
    catalogue.clock.now += jump;
    await catalogue.refresh();
  }
  t.strictSame(catalogue.lastmods(), lastmods);
  t.ok(changedAt(catalogue, 1) >= loadedAt);
});

t.test(
  'a visit in the future is no ground for a 304, and one from before the clock was set back is older than an edit',
  async (t) => {
    const site = await startSite(t);
    const statusSince = (time) =>
      site.status('/sitemapper/collect', { 'if-modified-since': new Date(time).toUTCString() });
    const { now } = Date;
    t.equal(await statusSince(now() + YEAR_MS), 200);

    const visit = now() + HOUR_MS;
    t.capture(Date, 'now', () => visit);
    t.teardown(forgetLatestTime);
    t.equal(await statusSince(visit), 304);
    Date.now = now;
    site.write('mapper.xml', site.read('mapper.xml').replace('museum.example', 'www.museum.example'));
    await site.restart();
    t.equal(await statusSince(visit), 200);
  },
);
