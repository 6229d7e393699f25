import t from 'tap';
import { fillLink, linkFieldsOf, parseRecordLink, slugOf, wholeUrlLink } from '#dist/domain/record-links.js';

const filled = (template, value) => fillLink(parseRecordLink(`https://m.example${template}`), 7, () => value);

t.test('a value is written as one segment, as a path or as a slug', async (t) => {
  for (const [template, value, path] of [
    ['/object/{object_number}', 'R 12/a', '/object/R%2012%2Fa'],
    ['/object/{ object_number | PATH }/', 'R 12/a', '/object/R%2012/a/'],
    ['/{0}-{title|slug}', "L'Été à Møn, 1900!", '/7-l-ete-a-mon-1900'],
    ['/o?n={object_number}&lang=nl', "a&b='c'#d?e%20+", '/o?n=a%26b%3D%27c%27%23d%3Fe%2520%2B&lang=nl'],
    ['/{title}', '{0}$&{title}', '/%7B0%7D%24%26%7Btitle%7D'],
    ['/{title}', 'a\ud800', '/a%EF%BF%BD'],
    ['/object/', undefined, '/object/7'],
  ])
    t.equal(filled(template, value), `https://m.example${path}`);
});

t.test('a slug keeps the letters of any script', async (t) => {
  t.strictSame(['Straße № 5', 'Łódź', 'Икона', 'ガラス 皿', 'कमल का फूल'].map(slugOf), [
    'strasse-no-5',
    'lodz',
    'икона',
    'ガラス-皿',
    'कमल-का-फूल',
  ]);
});

t.test('a value that gives no usable URL counts as missing', async (t) => {
  for (const [template, value] of [
    ['/{object_number}', undefined],
    ['/{0}-{title|slug}', '-'],
    ['/o/{object_number}', '..'],
    ['/o/{object_number}', '../../admin'],
    ['/o/{object_number|path}', 'a/../b'],
    ['/o/{title}', 'x'.repeat(2048)],
  ])
    t.equal(filled(template, value), undefined, `${template} with ${value?.slice(0, 20)}`);
});

t.test('a whole URL counts only on its origin', async (t) => {
  const whole = (value) => fillLink(wholeUrlLink('https://m.example', 'PID'), 7, () => value);
  t.equal(whole('https://M.example:443/work/é 1?a=1'), 'https://m.example/work/%C3%A9%201?a=1');
  for (const other of ['http://m.example/1', 'https://m.example.org/1', 'https://me@m.example/1', 'https://m.example/'])
    t.equal(whole(other), undefined, other);
  t.equal(whole('javascript:alert(1)'), undefined);
});

t.test('a field cannot choose the host', async (t) => {
  t.equal(parseRecordLink('https://{site}.example/{0}'), undefined);
  t.equal(parseRecordLink('https://m.example{path}'), undefined);
  t.strictSame(linkFieldsOf([parseRecordLink('https://m.example/{IN}/{0}/{title|slug}?t={title}')]), ['IN', 'title']);
});
