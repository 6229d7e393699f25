import t from 'tap';
import { makeCatalogue } from '../support/catalogue.js';
import { exportXml, record, span } from '../support/files.js';
import { infWith } from '../support/inf-writer.js';

const DAY_MS = 86_400_000;
const NO_EMBARGO = '<Publish><Exclude field="embargo"/></Publish>';
const EMBARGO = '<embargo>x</embargo>';
const holdIn = ({ problems }) => /--hold (\w+)/.exec(problems[0])[1];
const having = (numbers, fields) => numbers.map((priref) => record(priref, fields));

t.test('a loss is held only if it is over half and over 100, or leaves nothing', async (t) => {
  for (const [before, after, held] of [
    [202, 101, 0],
    [201, 100, 101],
    [101, 1, 0],
    [80, 0, 80],
    [1, 0, 1],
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
  t.strictSame(catalogue.listed(), span(1, 301), 'a further loss joins them');
  t.hasStrict(catalogue.counts(), { public: 3, held: 298 });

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

t.test('when an Exclude field vanishes, nothing new is published', async (t) => {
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

t.test('a release is held only if it is over half and over 10 of what the Exclude withheld', async (t) => {
  for (const [before, after, published] of [
    [400, 1, 0],
    [22, 11, 11],
    [21, 10, 0],
    [10, 0, 10],
    [11, 0, 0],
  ]) {
    const catalogue = makeCatalogue(t, NO_EMBARGO);
    await catalogue.load([...having(span(1, before), EMBARGO), 1000]);
    const { problems } = await catalogue.load([...having(span(1, after), EMBARGO), ...span(after + 1, before), 1000]);
    t.strictSame(
      [catalogue.counts().public - 1, problems.length],
      [published, published ? 0 : 1],
      `${before} to ${after}`,
    );
  }
});

t.test('another value is an act, and an empty field is not', async (t) => {
  const catalogue = makeCatalogue(t, '<Publish><Exclude field="access" equals="closed"/></Publish>');
  await catalogue.load(having(span(1, 50), '<access>closed</access>'));
  t.match((await catalogue.load(having(span(1, 50), '<access/>'))).problems, [/access has vanished from 50 of the 50/]);
  t.match(await catalogue.load(having(span(1, 50), '<access>open</access>')), {
    problems: { length: 0 },
    events: ['0 records added, 50 released, 0 removed.', 'Nothing is held any more.'],
  });
});

t.test('losses and releases add up over 7 days, and a hold outlasts them', async (t) => {
  const exportOf = (published, embargoed) => [
    ...span(1, published),
    ...span(2001, 2100).map((priref) => record(priref, priref <= 2000 + embargoed ? EMBARGO : '')),
  ];
  for (const [second, third, counts] of [
    [exportOf(600, 100), exportOf(360, 100), { public: 600 - 240, held: 240 }],
    [exportOf(1000, 60), exportOf(1000, 36), { public: 1040, heldBack: 24 }],
  ]) {
    const [nightly, slowly] = [makeCatalogue(t, NO_EMBARGO), makeCatalogue(t, NO_EMBARGO)];
    for (const records of [exportOf(1000, 100), second, third]) {
      nightly.clock.now += DAY_MS;
      slowly.clock.now += 8 * DAY_MS;
      await Promise.all([nightly.load(records), slowly.load(records)]);
    }
    t.hasStrict(slowly.counts(), { held: 0, heldBack: 0 });
    t.hasStrict(nightly.counts(), counts);
    nightly.clock.now += 30 * DAY_MS;
    await nightly.refresh({ full: true });
    t.hasStrict(nightly.counts(), counts);
  }
});

t.test('an accepted loss starts the count anew', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load(span(1, 1000));
  await catalogue.load(span(1, 400));
  t.match((await catalogue.refresh({ accept: true })).events, [/^Accepted hold \w+: remove 600 held/, /600 removed/]);
  t.strictSame((await catalogue.load(span(1, 250))).problems, []);
});

t.test('an export of other records altogether is held, also on the second night', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load(span(1, 200));
  for (const _ of [1, 2])
    t.match((await catalogue.load(span(1001, 1200))).problems, [/Holding 200.*replaced by others/]);
});

t.test('a record that is withdrawn in an export that is held goes with the next whole one', async (t) => {
  const catalogue = makeCatalogue(t, NO_EMBARGO);
  await catalogue.load(span(1, 300));
  await catalogue.load([1, record(2, EMBARGO)]);
  t.strictSame((await catalogue.load([1, record(2, EMBARGO), ...span(4, 300)])).problems, []);
  t.strictSame(catalogue.listed(), [1, ...span(4, 300)]);
});

t.test('accepting covers the hold that was shown, and not what the source has become since', async (t) => {
  for (const acceptOf of [holdIn, () => true]) {
    const catalogue = makeCatalogue(t, NO_EMBARGO);
    await catalogue.load([...span(1, 804), ...having(span(805, 1072), EMBARGO)]);
    const shown = await catalogue.load(span(1, 80));
    t.match(shown.problems, [/remove 724 held records/]);
    catalogue.write('export.xml', exportXml(span(1, 1072)));
    const report = await catalogue.refresh({ accept: acceptOf(shown) });
    t.match(report, { problems: [/publish 268 held-back records/], warnings: [/^Nothing was accepted/] });
    t.strictSame(catalogue.listed(), span(1, 804));
    t.match((await catalogue.refresh({ accept: holdIn(shown) })).problems, [/publish 268/], 'nor a later hold');
  }
});

t.test('a hold of as many other records is another hold', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load(span(1, 300));
  t.not(holdIn(await catalogue.load([1, 4])), holdIn(await catalogue.load([2, 3])));
});

t.test('where no hold stands, accepting takes what that refresh finds, and says so', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load(span(1, 300));
  t.match(await catalogue.load([1], { accept: true }), {
    problems: { length: 0 },
    events: [/remove 299 held records/],
  });
});

t.test('an edit that releases records is held if it looks like a slip, and applies with a count if not', async (t) => {
  const records = [1, 2, ...having([3, 4], EMBARGO), record(5, '<loan>x</loan>')];
  const publish = (...rules) => `<Publish>${rules.map((rule) => `<Exclude ${rule}/>`).join('')}</Publish>`;
  for (const [edit, problem, listed] of [
    [
      publish('field="embrago"'),
      /<Exclude field="embrago"\/>, which matches no record, in place of <Exclude field="embargo"/,
    ],
    [publish('field="embargo" equals="yes"'), /equals="yes"\/>, which matches no record/],
    ['', /took away <Exclude field="embargo"\/>, and does not say <Publish all="true"/],
    ['<Publish all="true"/>', undefined, span(1, 5)],
    [publish('field="loan"'), undefined, span(1, 4)],
  ]) {
    const catalogue = makeCatalogue(t, NO_EMBARGO);
    await catalogue.load(records);
    catalogue.configure(edit);
    const { problems, events } = await catalogue.refresh();
    t.strictSame(catalogue.listed(), listed ?? [1, 2, 5], edit);
    t.match(problem ? problems : events, [problem ?? /2 released/]);
    if (!problem) continue;
    await catalogue.load([...records, record(6, EMBARGO)]);
    t.strictSame(catalogue.listed(), [1, 2, 5], 'nor does a new record get through');
    catalogue.configure('<Publish all="true"/>');
    t.strictSame([(await catalogue.refresh()).problems, catalogue.listed()], [[], span(1, 6)]);
  }
});

t.test('a new Exclude that matches nothing yet holds nothing, as long as it replaces no rule', async (t) => {
  const catalogue = makeCatalogue(t, NO_EMBARGO);
  await catalogue.load([1, ...having([2, 3], EMBARGO)]);
  catalogue.configure(NO_EMBARGO.replace('/>', '/><Exclude field="loan"/>'));
  t.strictSame([(await catalogue.load([1, 2, record(3, EMBARGO)])).problems, catalogue.listed()], [[], [1, 2]]);
});

t.test('pictures are counted one by one, and a slip in their rules is held too', async (t) => {
  const images = (field) => `<Images field="image" url="https://i.example/{0}"><Exclude field="${field}"/></Images>`;
  const illustrated = (flag) =>
    span(1, 4).map((priref) =>
      record(
        priref,
        span(0, 3)
          .map((at) => `<Media><image>${priref}-${at}.jpg</image>${at > 0 ? flag : ''}</Media>`)
          .join(''),
      ),
    );
  const catalogue = makeCatalogue(t, images('hidden'));
  const shown = () => catalogue.inspect(({ listed }) => listed.imagesBetween(1, 9)).map(([, names]) => names);
  const fronts = span(1, 4).map((priref) => `${priref}-0.jpg`);
  await catalogue.load(illustrated('<hidden>x</hidden>'));
  t.match((await catalogue.load(illustrated(''))).problems, [/hidden has vanished from 12 of the 12 images/]);
  t.strictSame(shown(), fronts);
  t.strictSame((await catalogue.load(illustrated('<hidden>x</hidden>'))).problems, []);
  catalogue.configure(images('hiden'));
  t.match((await catalogue.refresh()).problems, [/<Exclude field="hiden"\/>, which matches no image/]);
  t.strictSame(shown(), fronts);
  await catalogue.refresh({ accept: true });
  t.equal(shown()[0], '1-0.jpg 1-1.jpg 1-2.jpg 1-3.jpg');
});

t.test('a flag that is given for the first picture alone is held, and each rule counts its own pictures', async (t) => {
  const rules = '<Exclude field="hidden"/><Exclude field="copyright"/>';
  const catalogue = makeCatalogue(t, `<Images field="image" url="https://i.example/{0}">${rules}</Images>`);
  const recordWith = (flagOf) =>
    record(
      1,
      span(1, 20)
        .map((at) => `<Media><image>${at}.jpg</image><${flagOf(at)}>x</${flagOf(at)}></Media>`)
        .join(''),
    );
  await catalogue.load([recordWith((at) => (at === 1 ? 'hidden' : 'copyright'))]);
  t.strictSame((await catalogue.load([recordWith((at) => (at === 1 ? 'other' : 'copyright'))])).problems, []);
  const { problems } = await catalogue.load([recordWith((at) => (at === 2 ? 'copyright' : 'other'))]);
  t.match(problems, [/copyright has vanished from 18 of the 19 images/]);
  t.strictSame(
    catalogue.inspect((reader) => reader.record(1).images),
    ['1.jpg'],
  );
});

t.test('adjusting the rules during a hold does not let the fault through', async (t) => {
  const publish = (rules) => `<Publish>${rules}</Publish>`;
  const ticked = (last) => span(1, 400).map((priref) => record(priref, priref <= last ? '<flag>x</flag>' : ''));
  for (const [before, after, exports, counts] of [
    ['<Exclude field="flag"/>', '<Exclude field="flag" equals="x"/>', [399, 1], { public: 1, heldBack: 398 }],
    ['<Require field="flag"/>', '<Require field="flag" equals="x"/>', [400, 1], { public: 1, held: 399 }],
    [
      '<Require field="flag"/>',
      '<Require field="flag"/><Exclude field="one"/>',
      [400, 250, 150],
      { public: 149, held: 100 },
    ],
    ['<Exclude field="flag"/>', '<Require field="flag"/>', [100], { public: 0, held: 300, heldBack: 100 }],
  ]) {
    const catalogue = makeCatalogue(t, publish(before));
    for (const last of exports) await catalogue.load(ticked(last).with(0, record(1, '<flag>x</flag><one>x</one>')));
    catalogue.configure(publish(after));
    t.equal((await catalogue.refresh()).problems.length, 1);
    t.hasStrict(catalogue.counts(), counts, after);
  }
});

t.test('new ranges that leave nothing are held', async (t) => {
  const catalogue = makeCatalogue(t);
  await catalogue.load(span(1, 3));
  catalogue.configure('<Dataset lower="10" upper="20"/>');
  t.match((await catalogue.refresh()).problems, [/Holding 3 records/]);
  t.strictSame(
    catalogue.inspect((reader) => reader.snapshot().urlSets.map(({ count }) => count)),
    [3],
  );
});

t.test('a partial export does not make the gate forget the Exclude field', async (t) => {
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
