import { randomBytes } from 'node:crypto';
import { mkdirSync, utimesSync } from 'node:fs';
import t from 'tap';
import { databaseXml, mapperXml, PUBLIC_URL, record, span } from '../../support/files.js';
import { startSite } from '../../support/site.js';
import { entriesOf, locsOf } from '../../support/sitemaps.js';
import { nextSecond } from '../../support/waiting.js';

const SET = '/sitemapper/collect/sitemap/1';
const SERVER = 'https://images.example/i?w=800&id=';
const fromServer = (rules = '', more = '') =>
  `<Images field="image" url="https://images.example/i?w=800&amp;id={0}" ${more}>${rules}</Images>`;
const image = (name, more = '') => `<Reproduction><image>${name}</image>${more}</Reproduction>`;
const WEB = '<web>x</web>';

async function imagesByRecord(site) {
  return entriesOf(await site.body(SET)).map(({ images = [] }) => images.map((url) => url.replace(SERVER, '')));
}

t.test('the values that records hold become URLs that are encoded once', async (t) => {
  const cases = [
    ['50%.jpg', '50%25.jpg'],
    ['Å 12#b.jpg', '%C3%85%2012%23b.jpg'],
    ['a&amp;b?c+d.jpg', 'a%26b%3Fc%2Bd.jpg'],
    ['m:\\images\\AB 1.jpg', 'AB%201.jpg'],
    ['\\\\files\\share\\x.tif', 'x.tif'],
    ['..\\..\\images\\y.jpg', 'y.jpg'],
    ['prints\\1.jpg', 'prints/1.jpg'],
    ['\\core\\3781.jpg', 'core/3781.jpg'],
    ['/core/prints/3781.jpg', 'core/prints/3781.jpg'],
    ['\\core\\..\\..\\3781.jpg', '3781.jpg'],
    ['//files/share/x.jpg', 'x.jpg'],
    ['https://cdn.example/caf%C3%A9 één.jpg?a=1&amp;b=2', 'https://cdn.example/caf%C3%A9%20%C3%A9%C3%A9n.jpg?a=1&b=2'],
    ['https://user:secret@cdn.example/a.jpg'],
    ['javascript:alert(1)'],
    ['file:///M:/images/a%20b.jpg', 'a%20b.jpg'],
    ['report.pdf'],
    [''],
  ];
  const site = await startSite(t, {
    more: fromServer(),
    records: cases.map(([value], at) => record(at + 1, image(value))),
  });
  t.strictSame(
    await imagesByRecord(site),
    cases.map((each) => each.slice(1)),
  );
  const page = await site.body('/details/collect/2');
  t.match(page, '<img src="https://images.example/i?w=800&amp;id=%C3%85%2012%23b.jpg"');
  t.match(page, '<meta property="og:image" content="https://images.example/i?w=800&amp;id=%C3%85%2012%23b.jpg">');
  t.notMatch(await site.body('/details/collect/10'), 'javascript');
});

t.test('root keeps the folders that follow it, and a path elsewhere is not taken for a namesake', async (t) => {
  const site = await startSite(t, {
    more: fromServer('', 'root="images"'),
    records: [record(1, image('M:\\Images\\prints\\1.jpg') + image('D:\\scans\\2.jpg') + image('\\scans\\3.jpg'))],
  });
  t.strictSame(await imagesByRecord(site), [['prints/1.jpg']]);
});

t.test('a rule is judged for each image, and withholds where it cannot be told whose a value is', async (t) => {
  const cases = [
    [image('a.jpg', WEB) + image('b.jpg'), ['a.jpg']],
    [`${image('a.jpg')}<Reproduction>${WEB}</Reproduction>`, []],
    [`<image>a.jpg</image><image>b.jpg</image><web/>${WEB}`, ['b.jpg']],
    [`<image>a.jpg</image><image>b.jpg</image>${WEB}`, []],
    [`<image>a.jpg</image>${WEB}`, ['a.jpg']],
    [`<image><priref>9</priref><reference_number>a.jpg</reference_number>${WEB}</image>`, ['a.jpg']],
    [image('a.jpg', `${WEB}<embargo>2099</embargo>`) + image('b.jpg', WEB), ['b.jpg']],
    [`<image>a.jpg</image><image>b.jpg</image>${WEB}${WEB}<embargo>2099</embargo>`, []],
    [image('m:\\web\\a.jpg', WEB) + image('m:\\private\\A.jpg'), []],
    [image('\\core\\a.jpg', WEB) + image('m:\\images\\core\\A.jpg'), []],
    [image('m:\\images\\core\\a', WEB) + image('\\core\\a.jpg'), []],
    [image('core\\a.jpg', WEB) + image('\\core\\a.jpg'), []],
    [image('\\web\\a.jpg', WEB) + image('\\private\\a.jpg'), ['web/a.jpg']],
    [image('A1', WEB) + image('a1.jpg') + image('a1.png', WEB), ['a1.png']],
    [`${image('a.jpg', WEB)}<in_copyright>x</in_copyright>`, []],
    ['<image>a.jpg</image><web occurrence="2">x</web>', []],
    ['<image>a.jpg</image><image>b.jpg</image><web occurrence="2">x</web><web occurrence="3">x</web>', []],
    ['<image>a.jpg</image><image>b.jpg</image><web occurrence="2">x</web><web occurrence="1"/>', ['b.jpg']],
    ['<image>a.jpg</image><image>b.jpg</image><web lang="en">x</web><web lang="nl">x</web>', []],
    [`<image>a.jpg</image><image>b.jpg</image><web lang="en"/><web lang="en">x</web><web lang="nl">x</web>`, []],
    [`<image>a.jpg</image>${WEB}<embargo/><embargo.lref>7</embargo.lref>`, []],
    [image('a.jpg', `${WEB}<image>b.jpg</image>`), []],
    [image('a.jpg', `<web/><image>b.jpg</image>${WEB}`), ['b.jpg']],
    [image('a.jpg', `<image>b.jpg</image><image>c.jpg</image><web/>${WEB}`), []],
    [image(`<name>a.jpg</name>${WEB}`, '<image><name>b.jpg</name></image>'), ['a.jpg']],
  ];
  const site = await startSite(t, {
    more: fromServer('<Require field="web"/><Exclude field="embargo"/><Exclude field="in_copyright" per="record"/>'),
    records: cases.map(([fields], at) => record(at + 1, fields)),
  });
  t.strictSame(
    await imagesByRecord(site),
    cases.map(([, images]) => images),
  );
  t.notMatch(await site.body('/details/collect/1'), 'b.jpg');
});

t.test('a URL has at most 1,000 images', async (t) => {
  const site = await startSite(t, {
    more: fromServer(),
    records: [
      record(
        1,
        span(1, 1001)
          .map((n) => image(`${n}.jpg`))
          .join(''),
      ),
    ],
  });
  t.equal((await imagesByRecord(site))[0].length, 1000);
});

t.test('a changed image changes its own URL set and no other', async (t) => {
  const records = (name) => [record(1, image(name), '2020-01-01'), record(11, image('z.jpg'), '2020-01-01')];
  const site = await startSite(t, { more: `${fromServer()}<PageSize>10</PageSize>`, records: records('a.jpg') });
  const etags = async () =>
    Promise.all(locsOf(await site.body('/sitemapper/collect')).map(async (set) => (await site.get(set)).headers.etag));
  const before = await etags();
  await site.replaceRecords(records('b.jpg'));
  t.strictSame(
    (await etags()).map((etag, at) => etag === before[at]),
    [false, true],
  );
});

t.test('images stay withheld when the field that excludes them vanishes from the export', async (t) => {
  const records = (more) => span(1, 150).map((priref) => record(priref, image(`${priref}.jpg`, more)));
  const site = await startSite(t, {
    more: fromServer('<Exclude field="embargo"/>'),
    records: records('<embargo>x</embargo>'),
  });
  await site.replaceRecords(records(''));
  t.strictSame((await imagesByRecord(site)).flat(), []);
  await site.refresh({ accept: true });
  t.equal((await imagesByRecord(site)).flat().length, 150);
});

t.test('an image can still be withdrawn while such a field is away', async (t) => {
  const records = (first, more) => [
    record(1, image('1.jpg', first)),
    ...span(2, 150).map((priref) => record(priref, image('x.jpg', WEB + more))),
  ];
  const site = await startSite(t, {
    more: fromServer('<Require field="web"/><Exclude field="embargo"/>'),
    records: records(WEB, '<embargo>x</embargo>'),
  });
  await site.replaceRecords(records(WEB, ''));
  t.strictSame((await imagesByRecord(site)).flat(), ['1.jpg']);
  await site.replaceRecords(records('', ''));
  t.strictSame((await imagesByRecord(site)).flat(), []);
});

t.test('pictures from a folder', async (t) => {
  const settings = (rules) =>
    `<Publish><Exclude field="private"/></Publish><Images field="image" path="pictures">${rules}</Images>`;
  const records = [
    record(
      1,
      image('M:\\Pictures\\Prints\\å 50%#1.JPG', WEB) +
        image('study.jpg') +
        image('bare', WEB) +
        image('lost.jpg', WEB),
    ),
    record(2, `${image('two.jpg', WEB)}<private>x</private>`),
    record(3, image('..\\mapper.xml', WEB) + image('notes.ini', WEB) + image('page.svg', WEB)),
  ];
  const files = ['prints/Å 50%#1.jpg', 'study.jpg', 'bare.png', 'two.jpg', 'notes.ini', 'page.svg'];
  const site = await startSite(t, {
    more: settings('<Require field="web"/>'),
    records,
    files: Object.fromEntries(files.map((name) => [`pictures/${name}`, `bytes of ${name}`])),
  });
  const [first, bare, lost] = entriesOf(await site.body(SET))[0].images;

  t.test('are found in any letter case, with or without their ending', async (t) => {
    t.equal(first, `${PUBLIC_URL}/images/collect/1/Prints/%C3%A5%2050%25%231.JPG`);
    const { body, headers } = await site.get(first);
    t.equal(body, 'bytes of prints/Å 50%#1.jpg');
    t.match(headers, { 'content-type': 'image/jpeg', 'cache-control': 'no-cache' });
    t.equal(await site.status(first, { 'if-none-match': headers.etag }), 304);
    t.equal(await site.status(first.toUpperCase().replace(/^HTTPS/, 'https')), 200);
    t.equal((await site.get(bare)).headers['content-type'], 'image/png');
  });

  t.test('are served only if they are allowed pictures of that public record', async (t) => {
    const missing = await site.body(lost);
    for (const path of [
      '1/study.jpg',
      '2/two.jpg',
      '1/two.jpg',
      '3/bare',
      '3/mapper.xml',
      '3/..%2Fmapper.xml',
      '3/notes.ini',
      '3/page.svg',
      '1/bare%00',
    ])
      t.match(await site.get(`/images/collect/${path}`), { statusCode: 404, body: missing }, path);
  });

  t.test('count as changed when a copy with an old date replaces them', async (t) => {
    await nextSecond();
    const visit = { 'if-modified-since': new Date().toUTCString() };
    t.equal(await site.status(bare, visit), 304);
    await nextSecond();
    site.write('pictures/bare.png', 'another');
    utimesSync(site.at('pictures/bare.png'), 1e9, 1e9);
    t.equal(await site.body(bare, visit), 'another');
  });

  t.test('answer 503 while the folder is away', async (t) => {
    site.remove('pictures');
    t.equal(await site.status(bare), 503);
    t.match(site.logged(), /Images cannot be served.*pictures does not exist/);
    mkdirSync(site.at('pictures'));
    t.equal(await site.status(bare), 503, 'or is an empty mount point');
    site.write('pictures/bare.png', 'back');
    t.equal(await site.body(bare), 'back');
  });

  t.test('go when the rules are tightened, even while the source is away', async (t) => {
    site.write('mapper.xml', mapperXml([databaseXml(settings('<Require field="web" equals="yes"/>'))]));
    site.remove('export.xml');
    await site.restart();
    t.notMatch(await site.body(SET), 'bare');
    t.notMatch(await site.body('/details/collect/1'), 'bare');
    t.equal(await site.status(bare), 503);
    await site.replaceRecords(records);
    t.equal(await site.status(bare), 404);
  });
});

t.test('a picture of several parts arrives whole, by range and by HEAD', async (t) => {
  const bytes = randomBytes(1_300_000);
  const site = await startSite(t, {
    more: '<Images field="image" path="pictures"/>',
    records: [record(1, image('a.png'))],
    files: { 'pictures/a.png': bytes },
  });
  const get = (headers, method) => site.get('/images/collect/1/a.png', headers, method);
  t.ok((await get()).rawPayload.equals(bytes));
  const part = await get({ range: 'bytes=10-599999' });
  t.match(part, { statusCode: 206, headers: { 'content-range': 'bytes 10-599999/1300000' } });
  t.ok(part.rawPayload.equals(bytes.subarray(10, 600_000)));
  t.equal((await get({ range: 'bytes=1300000-' })).statusCode, 416);
  t.equal((await get({ range: 'bytes=0-9', 'if-range': '"old"' })).statusCode, 200);
  t.equal(Number((await get({}, 'HEAD')).headers['content-length']), bytes.length);
});
