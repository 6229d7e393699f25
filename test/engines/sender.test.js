import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import t from 'tap';
import { IndexNowSender } from '#dist/engines/index-now.js';
import { makeCatalogue, settingsIn } from '../support/catalogue.js';
import { startCommand } from '../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml, PUBLIC_URL, record, span } from '../support/files.js';
import { startSite } from '../support/site.js';
import { listen } from '../support/stand-in.js';
import { until } from '../support/waiting.js';

const KEY = 'Key-0123456789';
const MINUTE = 60_000;
const RULE = '<Publish><Exclude field="private"/></Publish>';
const edited = (priref, text = 'Edited') => record(priref, `<title>${text}</title>`);
const withheld = (priref, text = 'x') => record(priref, `<private>${text}</private>`);
const numbersIn = ({ urlList }) => urlList.map((url) => Number(url.split('/').at(-1)));

/** A stand-in for the endpoint. Its `answer(response)` may be replaced. */
async function startEndpoint(t) {
  const endpoint = { posts: [], answer: (response) => response.end() };
  const server = createServer(async (request, response) => {
    endpoint.posts.push({ method: request.method, type: request.headers['content-type'], ...(await json(request)) });
    endpoint.answer(response);
  });
  const port = await listen(t, server);
  endpoint.top = `<PublicUrl>${PUBLIC_URL}</PublicUrl><IndexNow key="${KEY}" endpoint="http://127.0.0.1:${port}/indexnow"/>`;
  return endpoint;
}

/** A loaded catalogue and a sender on its clock. `sendAfter` returns the records of each submission that it made. */
async function startSending(t, records, more = RULE) {
  const endpoint = await startEndpoint(t);
  const catalogue = makeCatalogue(t);
  catalogue.write('mapper.xml', mapperXml([databaseXml(more)], endpoint.top));
  await catalogue.load(records);
  const settings = await settingsIn(catalogue);
  const warnings = [];
  const sender = new IndexNowSender(
    settings,
    { info() {}, warn: (line) => warnings.push(line) },
    () => catalogue.clock.now,
  );
  t.teardown(() => sender.close());
  async function sendAfter(milliseconds) {
    catalogue.clock.now += milliseconds;
    const seen = endpoint.posts.length;
    for (let round = 0; round < 4; round++) await sender.send(settings.databases[0]);
    return endpoint.posts.slice(seen).map(numbersIn);
  }
  return { endpoint, catalogue, warnings, sendAfter };
}

t.test('new, changed and removed public URLs are sent; a first load and what was never public are not', async (t) => {
  const { endpoint, catalogue, sendAfter } = await startSending(t, [1, 2, 3, 4, withheld(5), withheld(6)]);
  t.strictSame(await sendAfter(0), []);
  await catalogue.load([1, edited(2), withheld(3), withheld(5, 'y'), 7, withheld(8)]);
  t.strictSame(await sendAfter(0), [[2, 3, 4, 7]]);
  t.match(endpoint.posts, [
    {
      method: 'POST',
      type: 'application/json; charset=utf-8',
      host: 'museum.example',
      key: KEY,
      keyLocation: `${PUBLIC_URL}/${KEY}.txt`,
      urlList: [`${PUBLIC_URL}/details/collect/2`],
    },
  ]);
  await catalogue.refresh({ full: true });
  t.strictSame(await sendAfter(60 * MINUTE), []);
});

t.test('of a record that gets another address both are sent, and of one that goes its last', async (t) => {
  const link = `<RedirectUrl>${PUBLIC_URL}/o/{object_number}</RedirectUrl>`;
  const numbered = (priref, number) => record(priref, `<object_number>${number}</object_number>`);
  const { endpoint, catalogue, sendAfter } = await startSending(t, [numbered(1, 'A/1'), numbered(2, 'B'), 3], link);
  async function sentAfter(...exports) {
    for (const records of exports) await catalogue.load(records);
    await sendAfter(6 * MINUTE);
    return endpoint.posts.splice(0).flatMap(({ urlList }) => urlList.map((url) => url.replace(PUBLIC_URL, '')));
  }
  t.strictSame(await sentAfter([numbered(1, 'never told'), 3], [numbered(1, 'C'), numbered(3, 'D')]), [
    ...['/o/C', '/o/A%2F1', '/o/B'],
    ...['/o/D', '/details/collect/3'],
  ]);
  t.notMatch(catalogue.storedBytes(), '/o/B');
  t.strictSame(await sentAfter([numbered(1, 'E'), numbered(3, 'D')]), ['/o/E', '/o/C']);
});

t.test('a URL is not repeated within five minutes, and its second change is not lost', async (t) => {
  const { catalogue, sendAfter } = await startSending(t, [1, 2]);
  await catalogue.load([edited(1), 2]);
  await sendAfter(0);
  await catalogue.load([edited(1, 'Again'), edited(2)]);
  t.strictSame(await sendAfter(5 * MINUTE - 1), [[2]]);
  t.strictSame(await sendAfter(1), [[1]]);
});

t.test('a batch has at most 10,000 URLs, in all languages', async (t) => {
  const links = ['nl', 'en', 'de'].map(
    (each) => `<RedirectUrl lang="${each}">https://a.example/${each}/{0}</RedirectUrl>`,
  );
  const { endpoint, catalogue, sendAfter } = await startSending(t, [1], links.join(''));
  await catalogue.load(span(1, 4001));
  t.strictSame(
    (await sendAfter(0)).map(({ length }) => length),
    [9999, 2001],
  );
  t.equal(new Set(endpoint.posts.flatMap(({ urlList }) => urlList)).size, 12_000);
  t.match(endpoint.posts[0], { host: 'a.example', keyLocation: `https://a.example/${KEY}.txt` });
});

t.test('held records are sent only once their removal is accepted', async (t) => {
  const { catalogue, sendAfter } = await startSending(t, span(1, 300));
  await catalogue.load([1]);
  t.strictSame(await sendAfter(0), []);
  await catalogue.refresh({ accept: true });
  t.strictSame(await sendAfter(0), [span(2, 300)]);
});

t.test('a database that is not announced sends nothing', async (t) => {
  const { catalogue, sendAfter } = await startSending(t, [1], '<Announce>false</Announce>');
  await catalogue.load([edited(1)]);
  t.strictSame(await sendAfter(0), []);
});

t.test('a record that went while the deep link changed is not sent under the new one', async (t) => {
  const { endpoint, catalogue, sendAfter } = await startSending(t, [1, 2]);
  catalogue.write(
    'mapper.xml',
    mapperXml([databaseXml(`${RULE}<RedirectUrl>${PUBLIC_URL}/object/{0}</RedirectUrl>`)], endpoint.top),
  );
  await catalogue.load([1]);
  t.strictSame(await sendAfter(0), []);
});

t.test('202 counts as sent', async (t) => {
  const { endpoint, catalogue, warnings, sendAfter } = await startSending(t, [1]);
  endpoint.answer = (response) => response.writeHead(202).end();
  await catalogue.load([1, 2]);
  t.strictSame([await sendAfter(0), await sendAfter(60 * MINUTE)], [[[2]], []]);
  t.match(warnings, [/yet to check the key/]);
});

for (const [status, pause, warning] of [
  [400, 10 * MINUTE, /Check the endpoint/],
  [403, 10 * MINUTE, /Check that https:\/\/museum.example\/Key-0123456789.txt answers/],
  [422, 10 * MINUTE, /do not fit the host/],
  [429, MINUTE, /fewer submissions/],
  [503, 5000, /not available/],
]) {
  t.test(`after ${status} the URLs stay, the cause is logged once, and the pauses double`, async (t) => {
    const { endpoint, catalogue, warnings, sendAfter } = await startSending(t, [1]);
    endpoint.answer = (response) => response.writeHead(status).end();
    await catalogue.load([1, 2]);
    const sent = [];
    for (const wait of [0, pause - 1, 1, 2 * pause - 1]) sent.push(await sendAfter(wait));
    endpoint.answer = (response) => response.end();
    sent.push(await sendAfter(1), await sendAfter(60 * MINUTE));
    t.strictSame(sent, [[[2]], [], [[2]], [], [[2]], []]);
    t.match(warnings, { length: 1, 0: warning });
  });
}

t.test('Retry-After is obeyed', async (t) => {
  const { endpoint, catalogue, sendAfter } = await startSending(t, [1]);
  endpoint.answer = (response) => response.writeHead(429, { 'retry-after': '1800' }).end();
  await catalogue.load([1, 2]);
  t.strictSame([await sendAfter(0), await sendAfter(29 * MINUTE), await sendAfter(MINUTE)], [[[2]], [], [[2]]]);
});

t.test('a submission without an answer may have arrived, so it is repeated only after five minutes', async (t) => {
  const { endpoint, catalogue, sendAfter } = await startSending(t, [1]);
  endpoint.answer = (response) => response.destroy();
  await catalogue.load([1, 2]);
  t.strictSame([await sendAfter(0), await sendAfter(4 * MINUTE), await sendAfter(MINUTE)], [[[2]], [], [[2]]]);
});

t.test('the queue outlives a server that is killed in mid-submission', async (t) => {
  const endpoint = await startEndpoint(t);
  endpoint.answer = () => {};
  const files = makeFolder(t, {
    'mapper.xml': mapperXml([databaseXml('<Refresh>1</Refresh>')], endpoint.top),
    'export.xml': exportXml([1]),
  });
  const server = await startCommand(t, ['serve', '--port', '0'], { cwd: files.folder });
  files.write('export.xml', exportXml([1, 2]));
  await until(() => endpoint.posts.length > 0);
  await server.stop('SIGKILL');

  endpoint.answer = (response) => response.end();
  const settings = await settingsIn(files);
  const sender = new IndexNowSender(settings, { info() {} }, () => Date.now() + 6 * MINUTE);
  await sender.send(settings.databases[0]);
  await sender.close();
  t.strictSame(endpoint.posts.map(numbersIn), [[2], [2]]);
});

t.test('the key file is served, and the log says where it must go for records on another host', async (t) => {
  const { top } = await startEndpoint(t);
  const site = await startSite(t, { top, more: '<RedirectUrl>https://a.example/o/{0}</RedirectUrl>' });
  t.match(await site.get(`/${KEY}.txt`), { body: KEY, headers: { 'content-type': 'text/plain; charset=utf-8' } });
  t.equal(await site.status('/another-key.txt'), 404);
  t.match(site.logged(), `IndexNow looks for the key at https://a.example/${KEY}.txt`);
});
