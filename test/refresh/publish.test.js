import t from 'tap';
import { makeCatalogue } from '../support/catalogue.js';
import { record } from '../support/files.js';

/** Loads one record for each piece of XML, and checks which of them are published. */
async function check(t, rules, { published, withheld }) {
  const catalogue = makeCatalogue(t, `<Publish>${rules}</Publish>`);
  const all = [...published, ...withheld];
  await catalogue.load(all.map((fields, at) => record(at + 1, fields)));
  t.strictSame(
    catalogue.listed().map((priref) => all[priref - 1]),
    published,
  );
}

const enumeration = (code, label) => `<web><value lang="neutral">${code}</value><value lang="0">${label}</value></web>`;

t.test('Require holds if any own occurrence matches, trimmed and in any case', (t) =>
  check(t, '<Require field="Web" equals="yes"/>', {
    published: [
      '<web> YES </web>',
      '<web/><web>no</web><web>yes</web>',
      '<Publication><web>no</web></Publication><Publication><web>yes</web></Publication>',
      enumeration('YES', 'online'),
      '<web lang="neutral">YES</web><web lang="1">ja</web>',
      '<web option="YES"><text language="0">online</text></web>',
      '<web><value lang="en-GB">yes</value></web>',
      '<web><priref>4</priref><term>yes</term></web>',
      '<web><highlight>yes</highlight></web>',
    ],
    withheld: [
      '',
      '<web/>',
      '<web>yes, later</web>',
      enumeration('NO', 'yes'),
      '<web lang="neutral">NO</web><web lang="0">yes</web>',
      '<web><value lang="0">yes</value></web>',
    ],
  }),
);

t.test("a linked record's fields never publish the record that holds it", (t) =>
  check(t, '<Require field="web"/>', {
    published: ['<web>x</web><part><priref>9</priref><web/></part>'],
    withheld: [
      '<part><priref>9</priref><web>x</web></part>',
      '<part linkref="9"><web>x</web></part>',
      '<part><web>x</web></part><part.lref>9</part.lref>',
      '<Parts><part><web>x</web></part></Parts>',
      '<web/><part><web>x</web></part>',
      '<web> </web>',
      '<part_of_reference><web>x</web></part_of_reference>',
    ],
  }),
);

t.test('Exclude withholds on an own match, and where it cannot be judged', (t) =>
  check(t, '<Exclude field="web" equals="secret"/>', {
    published: [
      '',
      '<web>open</web>',
      enumeration('OPEN', 'secret'),
      '<part><priref>9</priref><web>secret</web></part>',
    ],
    withheld: [
      '<web>open</web><web>Secret</web>',
      '<Access><web>secret</web></Access>',
      '<web><value lang="1">geheim</value></web>',
      '<web><priref>4</priref></web>',
    ],
  }),
);

t.test('so it does for any link that has no term, while a link number of 0 is no link', async (t) => {
  const withoutTerm = ['<web linkref="7"/>', '<web><priref>7</priref><term/></web>'];
  const noLink = ['<web/><web.lref>0</web.lref>', '<web linkref="0"/>'];
  const open = '<A><web>open</web><web.lref>6</web.lref></A>';
  await check(t, '<Exclude field="web" equals="secret"/>', {
    published: [open, open + open, ...noLink],
    withheld: [
      ...withoutTerm,
      `${open}<A><web.lref>7</web.lref></A>`,
      '<web lang="en">open</web><web lang="nl">open</web><web.lref>6</web.lref><web.lref>7</web.lref>',
    ],
  });
  await check(t, '<Exclude field="web"/>', { published: noLink, withheld: withoutTerm });
  await check(t, '<Require field="web"/>', { published: [open], withheld: [...withoutTerm, ...noLink] });
});

t.test('every Require must hold and no Exclude', (t) =>
  check(t, '<Require field="a"/><Require field="b"/><Exclude field="c"/><Exclude field="d"/>', {
    published: ['<a>1</a><b>1</b><c/>'],
    withheld: ['<a>1</a>', '<b>1</b>', '<a>1</a><b>1</b><d>1</d>'],
  }),
);

t.test('a rule whose field is in no record is warned of', async (t) => {
  const catalogue = makeCatalogue(t, '<Publish><Require field="wbe"/><Exclude field="sceret"/></Publish>');
  t.match((await catalogue.load([1])).warnings, [
    /required field wbe, so none is public/,
    /field sceret, so its Exclude rule withholds nothing/,
  ]);
});

t.test('a group that is named after its field is not the field', (t) =>
  check(t, '<Require field="material" equals="oak"/><Require field="web"/>', {
    published: ['<Material><material>oak</material></Material><Web><web>x</web></Web>'],
    withheld: ['<material>oak</material><Web><web/><web.notes>never</web.notes></Web>'],
  }),
);

t.test("Exclude withholds where the value may be the record's own", (t) =>
  check(t, '<Exclude field="status" equals="not for web"/>', {
    published: ['<status/><Rights><status>open</status></Rights>'],
    withheld: [
      '<status/><Rights><status>not for web</status></Rights>',
      '<part_of><status>not for web</status></part_of>',
      '<status.lref>4</status.lref>',
      '<status>not <highlight>for</highlight> web</status>',
    ],
  }),
);

t.test('a value that no record has, or a no that counts as a yes, is warned of with the values seen', async (t) => {
  const records = ['CLOSED', 'RESTRICTED', 'FALSE'].map((value, at) =>
    record(at + 1, `<Media><image>a.jpg</image><use>${value}</use></Media><access>${value}</access>`),
  );
  const images = (rule) => `<Images field="image" url="https://i.example/{0}">${rule}</Images>`;
  for (const [settings, warning] of [
    [
      '<Publish><Exclude field="access" equals="CLOSED,RESTRICTED"/></Publish>',
      /matches nothing, and so withholds nothing/,
    ],
    ['<Publish><Require field="access" equals="open"/></Publish>', /equals="open"\/> matches nothing/],
    ['<Publish><Require field="access"/></Publish>', /takes any value for a yes, also "CLOSED"/],
    [images('<Exclude field="use" equals="none"/>'), /equals="none"\/> matches nothing/],
    [images('<Require field="use" equals="free"/>'), /equals="free"\/> matches nothing/],
  ]) {
    const { warnings } = await makeCatalogue(t, settings).load(records);
    t.match(warnings, [new RegExp(`${warning.source}.*Its values are "CLOSED", "RESTRICTED", "FALSE"\\.`)]);
  }
  const catalogue = makeCatalogue(t, '<Publish><Exclude field="access" equals="closed"/></Publish>');
  t.strictSame((await catalogue.load(records)).warnings, []);
  t.notMatch(catalogue.storedBytes(), 'CLOSED');
});
