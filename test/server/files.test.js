import { utimesSync } from 'node:fs';
import t from 'tap';
import { record } from '../support/files.js';
import { startSite } from '../support/site.js';
import { nextSecond } from '../support/waiting.js';

const CONTENT = '0123456789';
const LONG_AGO = 'Sun, 06 Nov 1994 08:49:37 GMT';

const site = await startSite(t, {
  more: '<Images field="image" path="pictures"/>',
  records: [record(1, ['a.png', 'empty.png'].map((name) => `<image>${name}</image>`).join(''))],
  files: { 'pictures/a.png': CONTENT, 'pictures/empty.png': '', 'public/a.png': CONTENT, 'public/empty.png': '' },
});
// As copies that kept their original's date.
for (const file of ['pictures/a.png', 'public/a.png']) utimesSync(site.at(file), 1000, 1000);
// A file's Last-Modified is final once the second of its change is over.
await nextSecond();

for (const [kind, folder] of Object.entries({ 'a public file': '', 'a picture': '/images/collect/1' })) {
  const url = `${folder}/a.png`;
  const { etag, 'last-modified': modified } = (await site.get(url)).headers;
  const later = new Date(Date.parse(modified) + 1000).toUTCString();

  t.test(`${kind} answers preconditions in the order of RFC 9110, 13.2.2`, async (t) => {
    for (const [headers, status] of [
      [{ 'if-unmodified-since': modified }, 200],
      [{ 'if-unmodified-since': later }, 200],
      [{ 'if-unmodified-since': LONG_AGO }, 412],
      [{ 'if-unmodified-since': '1994' }, 200],
      [{ 'if-match': '*' }, 200],
      [{ 'if-match': '"other"' }, 412],
      // A weak tag matches nothing here.
      [{ 'if-match': etag }, 412],
      [{ 'if-match': '*', 'if-unmodified-since': LONG_AGO }, 200],
      [{ 'if-unmodified-since': LONG_AGO, 'if-none-match': etag }, 412],
      [{ 'if-unmodified-since': modified, 'if-none-match': etag }, 304],
      [{ 'if-none-match': etag, range: 'bytes=99-' }, 304],
      [{ 'if-match': '"other"', range: 'bytes=99-' }, 412],
    ])
      t.equal(await site.status(url, headers), status, JSON.stringify(headers));
    t.equal(await site.status(`${folder}/none.png`, { 'if-match': '*' }), 404);
  });

  t.test(`${kind} is sent in part for a Range in order, and whole for any other`, async (t) => {
    const whole = [200, undefined, CONTENT];
    for (const [headers, expected] of [
      [{ range: 'bytes=2-4' }, [206, 'bytes 2-4/10', '234']],
      [{ range: 'BYTES=8-99' }, [206, 'bytes 8-9/10', '89']],
      [{ range: 'bytes=-3' }, [206, 'bytes 7-9/10', '789']],
      [{ range: 'bytes=-500' }, [206, 'bytes 0-9/10', CONTENT]],
      [{ range: 'bytes=2-4, 99-' }, [206, 'bytes 2-4/10', '234']],
      [{ range: 'bytes=0-1,5-6' }, whole],
      [{ range: 'bytes=a-b' }, whole],
      [{ range: 'bytes=' }, whole],
      [{ range: 'pages=2-4' }, whole],
      [{ range: 'bytes=2-4', 'if-range': modified }, [206, 'bytes 2-4/10', '234']],
      [{ range: 'bytes=2-4', 'if-range': later }, whole],
      [{ range: 'bytes=2-4', 'if-range': etag }, whole],
      [{ range: 'bytes=99-', 'if-range': LONG_AGO }, whole],
    ]) {
      const { statusCode, headers: got, body } = await site.get(url, headers);
      t.strictSame([statusCode, got['content-range'], body], expected, JSON.stringify(headers));
    }
    const head = await site.get(url, { range: 'bytes=2-4' }, 'HEAD');
    t.strictSame([head.statusCode, Number(head.headers['content-length'])], [200, 10], 'only GET has ranges');
    t.match(await site.get(`${folder}/empty.png`, { range: 'bytes=-5' }), { statusCode: 200, body: /^$/ });
  });

  t.test(`${kind} answers a Range that it cannot satisfy with 416 and its size`, async (t) => {
    for (const range of ['bytes=10-', 'bytes=-0', 'bytes=20-30,40-'])
      t.match(await site.get(url, { range }), { statusCode: 416, headers: { 'content-range': 'bytes */10' } }, range);
  });

  t.test(`${kind} gives no false length with a 304`, async (t) => {
    for (const method of ['GET', 'HEAD']) {
      const { statusCode, headers } = await site.get(url, { 'if-none-match': etag }, method);
      t.strictSame([statusCode, headers['content-length']], [304, undefined], method);
    }
  });
}
