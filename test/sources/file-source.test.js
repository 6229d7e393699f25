import { utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { createFileSource } from '#dist/sources/files/file-source.js';
import { exportXml, makeFolder, span } from '../support/files.js';

const look = (path, pick = 'all') =>
  createFileSource({ type: 'file', path, pick, access: {} }, { publish: { require: [], exclude: [] } }).look();

async function numbersIn(listing) {
  const numbers = [];
  for await (const records of (await listing).records()) numbers.push(...records.map(({ priref }) => priref));
  return numbers;
}

t.test('a gzipped file is told by its content, whatever its name', async (t) => {
  const { at } = makeFolder(t, { 'a.xml': gzipSync(exportXml([2, 1])), 'b.xml.gz': exportXml([3]) });
  t.strictSame(await numbersIn(look(at('a.xml'))), [2, 1]);
  t.strictSame(await numbersIn(look(at('b.xml.gz'))), [3]);
});

t.test("a folder's exports are merged, oldest first, or only the newest is taken", async (t) => {
  const { folder, at } = makeFolder(t, {
    'a.XML': exportXml([1]),
    'b.xml.gz': gzipSync(exportXml([2])),
    'notes.txt': '',
    '~a.xml': '',
    'c.xml.tmp': '',
  });
  utimesSync(at('b.xml.gz'), 1000, 1000);
  t.strictSame(await numbersIn(look(folder)), [2, 1]);
  t.strictSame(await numbersIn(look(folder, 'newest')), [1]);
});

t.test('the version stays until the file is replaced, even by one of the same size and date', async (t) => {
  const { at, write } = makeFolder(t, { 'a.xml': exportXml([1]) });
  utimesSync(at('a.xml'), 1000, 1000);
  const { version } = await look(at('a.xml'));
  t.equal((await look(at('a.xml'))).version, version);
  // File times are coarser than the clock.
  await sleep(20);
  write('a.xml', exportXml([2]));
  utimesSync(at('a.xml'), 1000, 1000);
  t.not((await look(at('a.xml'))).version, version);
});

t.test('a file that changes while it is read is no whole listing', async (t) => {
  const { at, write } = makeFolder(t, { 'a.xml': exportXml([1]) });
  const listing = await look(at('a.xml'));
  write('a.xml', exportXml([1, 2]));
  await t.rejects(numbersIn(listing), { code: 'unreachable', message: /changed while it was read/ });
});

t.test('what cannot be read whole is refused by name', async (t) => {
  const { at } = makeFolder(t, {
    'cut.xml.gz': gzipSync(exportXml(span(1, 500))).subarray(0, -4),
    'empty.xml': '',
    'hole.xml': exportXml([1, '\0'.repeat(512), 3]),
    'bare.xml': exportXml(['<record><title>Chair</title></record>']),
    'unmounted/readme.txt': '',
  });
  await t.rejects(numbersIn(look(at('cut.xml.gz'))), { code: 'bad-input', message: /cut\.xml\.gz is not a whole/ });
  await t.rejects(numbersIn(look(at('empty.xml'))), { code: 'bad-input', message: /it is empty/ });
  await t.rejects(numbersIn(look(at('bare.xml'))), { code: 'bad-input', message: /with the priref field/ });
  await t.rejects(numbersIn(look(at('hole.xml'))), /has not been written/);
  await t.rejects(look(at('unmounted')), { code: 'unreachable', message: /holds no \.xml/ });
  await t.rejects(look(at('gone.xml')), { code: 'unreachable', message: /does not exist/ });
});

t.test('JSON and a mistake in the XML are called what they are, with the cure', async (t) => {
  const { at } = makeFolder(t, {
    'answer.xml': '\ufeff{"adlibJSON":{"recordList":{"record":[]}}}',
    'saved/list.json': '[\n  {"priref": 1}\n]',
    'typed.xml': exportXml([1, '<record priref="2">R&D</record>', 3]),
  });
  for (const name of ['answer.xml', 'saved/list.json', 'saved'])
    await t.rejects(async () => numbersIn(look(at(name))), /(answer\.xml|list\.json) is JSON.*as Adlib XML or CSV/);
  await t.rejects(numbersIn(look(at('typed.xml'))), {
    code: 'bad-input',
    message: /typed\.xml is not well-formed XML: a bare & .*\(line 2, column 21\)\. Mend it/,
  });
});
