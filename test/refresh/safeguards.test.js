import t from 'tap';
import { makeCatalogue } from '../support/catalogue.js';
import { record, span } from '../support/files.js';
import { infWith } from '../support/inf-writer.js';

const having = (numbers, fields) => numbers.map((priref) => record(priref, fields));

t.test('a loss is held only if it is over half and over 100', async (t) => {
  for (const [before, after, held] of [
    [202, 101, 0],
    [201, 100, 101],
    [100, 0, 0],
    [101, 0, 101],
  ]) {
    const catalogue = makeCatalogue(t);
    await catalogue.load(span(1, before));
    await catalogue.load(span(1, after));
    t.hasStrict(catalogue.counts(), { public: after, held }, `from ${before} to ${after}`);
  }
});

t.test('held records stay listed as bare numbers until they return or are let go', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load(span(1, 300).map((priref) => record(priref, `text of ${priref}.`, '2020-01-01')));
  t.match((await catalogue.load([1, 2, 301])).problems, [/Holding 298 records.*sitemapper refresh collect --accept/]);
  t.strictSame(catalogue.listed(), span(1, 301));
  t.equal(catalogue.lastmods()[99], null);
  t.notMatch(catalogue.storedBytes(), 'text of');
  t.match((await catalogue.refresh()).problems, [/Holding 298/], 'and every refresh says so');

  await catalogue.load([1, 3, 301]);
  t.strictSame(catalogue.listed(), [1, ...span(3, 301)], 'an ordinary removal meanwhile goes through');
  t.hasStrict(catalogue.counts(), { public: 3, held: 297 });

  t.strictSame((await catalogue.refresh({ accept: true })).problems, []);
  t.strictSame(catalogue.listed(), [1, 3, 301]);
});

t.test('an export that lost its Require field is held', async (t) => {
  const catalogue = makeCatalogue(t, '<Publish><Require field="web"/></Publish>');
  await catalogue.load(having(span(1, 150), '<web>x</web>'));
  await catalogue.load(span(1, 150));
  t.hasStrict(catalogue.counts(), { public: 0, held: 150 });
});

t.test('what a new rule withholds goes at once, unless the rule leaves nothing', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load([record(1, '<web>x</web>'), ...span(2, 300)]);
  catalogue.configure('<Publish><Require field="wbe"/></Publish>');
  await catalogue.refresh();
  t.hasStrict(catalogue.counts(), { public: 0, held: 300 });
  catalogue.configure('<Publish><Require field="web"/></Publish>');
  await catalogue.refresh();
  t.strictSame(catalogue.listed(), [1]);
});

t.test('records that fall outside new ranges are not held', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load(span(1, 300));
  catalogue.configure('<Dataset lower="1" upper="2"/>');
  await catalogue.refresh();
  t.hasStrict(catalogue.counts(), { public: 2, held: 0, outOfRange: 298 });
});

t.test('when an Exclude field vanishes from over 100 records, nothing new is published', async (t) => {
  const catalogue = makeCatalogue(t, '<Publish><Exclude field="secret"/></Publish>');
  await catalogue.load([1, ...having(span(2, 102), '<secret>x</secret>')]);
  t.match((await catalogue.load(span(1, 103))).problems, [/field secret has vanished.*--accept/]);
  t.strictSame(catalogue.listed(), [1]);
  t.notMatch(catalogue.storedBytes(), 'Object 50');
  await catalogue.load(span(1, 104));
  t.strictSame(catalogue.listed(), [1], 'nor by the next export');
  await catalogue.refresh({ accept: true });
  t.strictSame(catalogue.listed(), span(1, 104));
});

t.test('a field that goes from 100 records, or comes back, is believed', async (t) => {
  const catalogue = makeCatalogue(t, '<Publish><Exclude field="secret"/></Publish>');
  await catalogue.load(having(span(1, 100), '<secret>x</secret>'));
  await catalogue.load(span(1, 100));
  t.equal(catalogue.counts().public, 100);

  await catalogue.load(having(span(1, 101), '<secret>x</secret>'));
  await catalogue.load(span(1, 101));
  t.strictSame((await catalogue.load([1, ...having(span(2, 101), '<secret>x</secret>')])).problems, []);
  t.strictSame(catalogue.listed(), [1]);
});

t.test('a partial export does not make the safeguard forget the Exclude field', async (t) => {
  const catalogue = makeCatalogue(t, '<Publish><Exclude field="secret"/></Publish>');
  await catalogue.load([...having(span(1, 150), '<secret>x</secret>'), ...span(151, 400)]);
  await catalogue.load([...having([1], '<secret>x</secret>'), 151]);
  await catalogue.load(span(1, 400));
  t.strictSame(catalogue.listed(), span(151, 400));
});

t.test('an .inf that loses its datasets neither drops most records nor opens every number', async (t) => {
  const catalogue = makeCatalogue(t, '<Location>collect</Location>', {
    'collect.inf': infWith({ a: [1, 5], b: [6, 300] }),
  });
  await catalogue.load(span(1, 301));
  catalogue.write('collect.inf', infWith({}));
  t.match((await catalogue.refresh()).warnings, [/no longer has any dataset/]);
  catalogue.write('collect.inf', infWith({ a: [1, 5] }));
  await catalogue.refresh();
  await catalogue.load(span(1, 302));
  const listedInUrlSets = () => catalogue.inspect((reader) => reader.snapshot().urlSets.map(({ count }) => count));
  t.strictSame(listedInUrlSets(), [5, 295]);
  t.equal(catalogue.counts().held, 295);
  await catalogue.refresh({ accept: true });
  t.strictSame(listedInUrlSets(), [5]);
});
