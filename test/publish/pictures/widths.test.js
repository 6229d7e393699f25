import { truncateSync } from 'node:fs';
import sharp from 'sharp';
import t from 'tap';
import { SitemapperError } from '#dist/platform/errors.js';
import { PictureCache } from '#dist/publish/pictures/cache.js';
import { inTurn } from '#dist/publish/pictures/queue.js';
import { asker } from '../../support/askers.js';
import { MAIN, startCommand } from '../../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml, PUBLIC_URL, record, span } from '../../support/files.js';
import { startSite } from '../../support/site.js';
import { until } from '../../support/waiting.js';

const AT = '/images/collect/1';
const blank = (width, height, background = 'teal') => sharp({ create: { width, height, channels: 4, background } });
const named = (...names) => names.map((name) => `<image>${name}</image>`).join('');
const inFolder = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`pictures/${name}`, bytes]));
const imagesXml = (more = '') => `<Images field="image" path="pictures" ${more}/>`;

async function sizeAt(site, url) {
  const { format, width, height } = await sharp((await site.get(url)).rawPayload).metadata();
  return `${format} ${width}x${height}`;
}

/** Keeps all resizing waiting until the function that it gives is called. */
function blockQueue(places, bytes = 0) {
  let open;
  const gate = new Promise((resolve) => {
    open = resolve;
  });
  const turns = span(1, places).map(() => inTurn(bytes, asker('browser'), () => gate).catch(() => 'full'));
  return () => {
    open();
    return Promise.all(turns);
  };
}

/** A TIFF of a few bytes that says it has 65,535 pixels each way. */
async function pixelBomb() {
  const bytes = await blank(8, 8).tiff({ compression: 'lzw' }).toBuffer();
  const directory = bytes.readUInt32LE(4);
  for (const entry of span(0, bytes.readUInt16LE(directory) - 1).map((at) => directory + 2 + 12 * at))
    if ([256, 257, 278].includes(bytes.readUInt16LE(entry))) bytes.writeUInt16LE(65_535, entry + 8);
  return bytes;
}

const FILES = {
  'wide.jpg': await blank(1000, 500)
    .withExif({ IFD0: { Artist: 'Secret Name' } })
    .withXmp('<x:xmpmeta xmlns:x="adobe:ns:meta/">Secret Place</x:xmpmeta>')
    .jpeg()
    .toBuffer(),
  'turned.jpg': await blank(400, 200).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
  'scroll.png': await blank(200, 3200, '#0000').png().toBuffer(),
  'a.gif': await blank(320, 20).gif().toBuffer(),
  'a.webp': await blank(320, 20).webp().toBuffer(),
  'a.avif': await blank(320, 20).avif({ effort: 0 }).toBuffer(),
  'drawing.jpg': '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
  'damaged.jpg': 'no picture',
  'master.TIF': await blank(2400, 120).toColourspace('rgb16').tiff({ compression: 'lzw' }).toBuffer(),
  'small.tiff': await blank(400, 200).toColourspace('cmyk').tiff({ compression: 'lzw' }).toBuffer(),
  'damaged.tif': 'no master',
  'bomb.tif': await pixelBomb(),
  'huge.tif': '',
};
const ALL = [record(1, named(...Object.keys(FILES), 'master', 'https://cdn.example/a.jpg'))];

t.test('pictures from a folder', async (t) => {
  const site = await startSite(t, { more: imagesXml(), records: ALL, files: inFolder(FILES) });

  t.test('come in the widths that the page offers, and never larger than they are', async (t) => {
    const page = await site.body('/details/collect/1');
    const offered = /srcset="(.*?)"/.exec(page)[1].split(', ');
    t.strictSame(
      await Promise.all(offered.map((each) => each.split(' ')).map(async ([url, w]) => [w, await sizeAt(site, url)])),
      [
        ['160w', 'jpeg 160x80'],
        ['480w', 'jpeg 480x240'],
        ['800w', 'jpeg 800x400'],
        ['1200w', 'jpeg 1000x500'],
        ['1600w', 'jpeg 1000x500'],
      ],
    );
    t.notMatch(page, 'cdn.example/a.jpg?w=');
    for (const ending of ['gif', 'webp', 'avif']) t.equal(await sizeAt(site, `${AT}/a.${ending}?w=160`), 'jpeg 160x10');
    for (const query of ['w=161', 'w=', 'w=0160', 'w=160&w=480'])
      t.equal(await site.status(`${AT}/wide.jpg?${query}`), 404, query);
  });

  t.test('are upright, bounded in height, white where they were clear, and without metadata', async (t) => {
    t.equal(await sizeAt(site, `${AT}/turned.jpg?w=160`), 'jpeg 160x320');
    t.equal(await sizeAt(site, `${AT}/scroll.png?w=160`), 'jpeg 20x320');
    const [red] = await sharp((await site.get(`${AT}/scroll.png?w=160`)).rawPayload)
      .raw()
      .toBuffer();
    t.equal(red, 255);
    t.match(await site.body(`${AT}/wide.jpg`), /Secret Name.*Secret Place/s);
    t.notMatch(await site.body(`${AT}/wide.jpg?w=1600`), /Secret|Exif/);
  });

  t.test('are sent whole if they cannot be resized', async (t) => {
    for (const name of ['damaged.jpg', 'drawing.jpg'])
      t.match(await site.get(`${AT}/${name}?w=160`), {
        statusCode: 307,
        headers: { location: `${PUBLIC_URL}${AT}/${name}`, 'cache-control': 'no-cache' },
      });
  });

  t.test('have no masters among them', async (t) => {
    for (const name of ['master.TIF', 'master.TIF?w=160', 'master']) t.equal(await site.status(`${AT}/${name}`), 404);
  });

  t.test('answer 503 while the queue is full, unless they are cached or unchanged', async (t) => {
    const { etag } = (await site.get(`${AT}/wide.jpg?w=160`)).headers;
    const release = blockQueue(300);
    t.match(await site.get(`${AT}/turned.jpg?w=480`), { statusCode: 503, headers: { 'retry-after': '60' } });
    t.equal(await site.status(`${AT}/wide.jpg?w=160`), 200);
    t.equal(await site.status(`${AT}/wide.jpg?w=160`, { 'if-none-match': etag }), 304);
    t.equal(await site.status(`${AT}/wide.jpg?w=480`, { 'if-none-match': etag }), 200);
    await release();
    t.equal(await site.status(`${AT}/turned.jpg?w=480`), 200);
  });

  t.test('do not wait for large files, which go one by one', async (t) => {
    const release = blockQueue(5, 100e6);
    t.equal(await site.status(`${AT}/turned.jpg?w=800`), 200);
    await release();
  });

  t.test('follow their file', async (t) => {
    site.write('pictures/wide.jpg', FILES['turned.jpg']);
    t.equal(await sizeAt(site, `${AT}/wide.jpg?w=160`), 'jpeg 160x320');
    site.remove('pictures/wide.jpg');
    t.equal(await site.status(`${AT}/wide.jpg?w=160`), 404);
  });
});

t.test('with convert', async (t) => {
  const site = await startSite(t, { more: imagesXml('convert="true"'), records: ALL, files: inFolder(FILES) });

  t.test('a master is listed, and no address gives it at full size', async (t) => {
    t.match(await site.body('/sitemapper/collect/sitemap/1'), `${AT}/master.TIF</image:loc>`);
    for (const name of ['master.TIF', 'MASTER.tif', 'master', 'master.TIF?w=1600', 'master.TIF?W=2400'])
      t.equal(await sizeAt(site, `${AT}/${name}`), 'jpeg 1600x80', name);
    t.equal(await sizeAt(site, `${AT}/small.tiff`), 'jpeg 300x150');
    t.equal(await sizeAt(site, `${AT}/small.tiff?w=160`), 'jpeg 160x80');
    t.equal(await site.status(`${AT}/master.TIF?w=2400`), 404);
    t.match(await site.get(`${AT}/master.TIF`, { range: 'bytes=0-' }), {
      statusCode: 200,
      headers: { 'content-type': 'image/jpeg' },
    });
  });

  t.test('one that is damaged or too large answers 503, and the log says why', async (t) => {
    truncateSync(site.at('pictures/huge.tif'), 321e6);
    for (const [name, reason] of [
      ['damaged.tif', /damaged\.tif cannot be resized \(.*unsupported image format/],
      ['bomb.tif', /bomb\.tif cannot be resized \(it has over 120 megapixels/],
      ['huge.tif', /huge\.tif cannot be resized \(it has over 320 MB/],
    ]) {
      const { statusCode, body } = await site.get(`${AT}/${name}`);
      t.equal(statusCode, 503);
      t.notMatch(body, /pictures|no master/);
      t.match(site.logged(), reason);
      // Until one is mended, it stays the example.
      site.write(`pictures/${name}`, FILES['small.tiff']);
      t.equal(await site.status(`${AT}/${name}`), 200);
    }
  });
});

t.test('a picture that is withdrawn, or whose record is', async (t) => {
  const shown = [record(1, named('wide.jpg', 'turned.jpg')), record(2, named('wide.jpg')), 3];
  const withdrawn = [record(1, named('turned.jpg')), record(2, `${named('wide.jpg')}<private>x</private>`), 3];
  const site = await startSite(t, {
    more: `<Publish><Exclude field="private"/></Publish>${imagesXml()}`,
    records: shown,
    files: inFolder(FILES),
  });
  const [collection] = site.service().databases;
  const statuses = () =>
    Promise.all(['1/wide', '2/wide', '1/turned'].map((name) => site.status(`/images/collect/${name}.jpg?w=160`)));

  t.test('is not served from the cache, and leaves it', async (t) => {
    t.strictSame(await statuses(), [200, 200, 200]);
    await site.replaceRecords(withdrawn);
    t.strictSame(await statuses(), [404, 404, 200]);
    await collection.refreshing.ask('refresh');
    await site.replaceRecords(shown);
    const release = blockQueue(300);
    t.strictSame(await statuses(), [503, 503, 200], 'only what stayed public needs no turn');
    await release();
  });

  t.test('is not served to one who was waiting for it', async (t) => {
    const release = blockQueue(2);
    const calls = t.capture(collection.images, 'resize', collection.images.resize);
    const waiting = site.status(`${AT}/wide.jpg?w=480`);
    await until(() => calls().length > 0);
    await site.replaceRecords(withdrawn);
    await release();
    t.equal(await waiting, 404);
  });

  t.test('nor at full size, to one who was waiting for a slow share', async (t) => {
    await site.replaceRecords(shown);
    const { share } = collection.images.folder;
    const { parts } = share;
    const reads = t.capture(share, 'parts', async function* (file, ...range) {
      if (file.endsWith('wide.jpg')) await site.replaceRecords(withdrawn);
      yield* parts.call(share, file, ...range);
    });
    t.equal(await site.status(`${AT}/wide.jpg`), 404);
    t.ok(reads().some(({ args: [file] }) => file.endsWith('wide.jpg')));
  });
});

t.test('the cache makes a picture once, keeps to its size, and remembers only the faults of a file', async (t) => {
  const cache = new PictureCache(({ image }) => image !== 'withdrawn', 25_000);
  const made = [];
  async function make(image, failure) {
    made.push(image);
    if (failure) throw new SitemapperError(failure, failure);
    return Buffer.alloc(10_000);
  }
  const getOrMake = async (image, failure) =>
    cache.get(image) ?? cache.makeAndKeep({ priref: 1, image }, image, () => make(image, failure));
  const get = (image, failure) => getOrMake(image, failure).catch(() => {});
  await get('a');
  for (const image of ['a', 'b', 'c', 'b', 'a', 'withdrawn', 'withdrawn']) await get(image);
  for (const failure of ['bad-input', 'bad-input', 'unreachable', 'unreachable']) await get(failure, failure);
  t.equal(made.join(' '), 'a b c a withdrawn withdrawn bad-input unreachable unreachable');
});

t.test('where sharp does not load, the service starts and sends pictures whole, but no master', async (t) => {
  const { folder, at } = makeFolder(t, {
    'mapper.xml': mapperXml([databaseXml(`${imagesXml('convert="true"')}<Browse>false</Browse>`)]),
    'export.xml': exportXml(ALL),
    'no-binary.cjs': `const { dlopen } = process;
      process.dlopen = (module, file) => { if (/sharp-[^/]*\\.node$/.test(file)) throw new Error('no binary'); dlopen(module, file); };`,
    ...inFolder(FILES),
  });
  const command = [process.execPath, '--require', at('no-binary.cjs'), MAIN];
  const { url, output } = await startCommand(t, ['serve', '--port', '0'], { command, cwd: folder });
  const get = (name) => fetch(`${url}${AT}/${name}`, { redirect: 'manual' });
  t.ok(Buffer.from(await (await get('wide.jpg')).arrayBuffer()).equals(FILES['wide.jpg']));
  t.equal((await get('wide.jpg?w=160')).headers.get('location'), `${PUBLIC_URL}${AT}/wide.jpg`);
  t.equal((await get('master.TIF')).status, 503);
  await until(() => /sharp does not load.*Install Sitemapper again/.test(output.stderr + output.stdout));
});
