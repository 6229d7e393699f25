import fs, { linkSync, symlinkSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import t from 'tap';
import { databaseXml, exportXml, mapperXml, record } from '../support/files.js';
import { startSite } from '../support/site.js';
import { until } from '../support/waiting.js';

t.test('an export that a link leads into the public folder is refused, and never downloaded', async (t) => {
  const site = await startSite(t, { files: { 'public/data/all.xml': exportXml([1]), 'public/logo.png': 'logo' } });
  site.remove('export.xml');
  symlinkSync(site.at('public/data/all.xml'), site.at('export.xml'));
  await until(async () => (await site.status('/data/all.xml')) === 404);
  t.equal(await site.body('/logo.png'), 'logo');
  await t.rejects(site.restart(), /mapper\.xml:2: <Source> leads to .*all\.xml, in the public folder/);

  symlinkSync(site.at('public/data'), site.at('exports'), 'junction');
  site.write('mapper.xml', mapperXml([databaseXml('', 'collect', 'exports')]));
  await t.rejects(site.restart(), /<Source> leads to .*data, in the public folder/);
});

t.test('a link in the public folder opens nothing private', async (t) => {
  const site = await startSite(t, { files: { 'notes.txt': 'for all' } });
  symlinkSync(site.folder, site.at('public/up'), 'junction');
  symlinkSync(site.at('.sitemapper'), site.at('public/state'), 'junction');
  linkSync(site.at('export.xml'), site.at('public/copy.xml'));
  for (const path of ['/copy.xml', '/up/export.xml', '/up/mapper.xml', '/state/collect.sqlite'])
    t.equal(await site.status(path), 404, path);
  t.equal(await site.body('/up/notes.txt'), 'for all');
});

t.test('no request makes a file call that blocks', async (t) => {
  const site = await startSite(t, {
    more: '<Images field="image" path="pictures"/>',
    records: [record(1, '<image>A</image>')],
    files: { 'pictures/a.png': 'picture', 'public/Logo.png': 'logo' },
  });
  const paths = [
    '/images/collect/1/A',
    '/logo.png',
    '/sitemapper.css',
    '/details/collect/1',
    '/sitemap.xml.gz',
    '/none',
  ];
  const statuses = () => Promise.all(paths.map((path) => site.status(path)));
  // Node loads some of its own modules on first use.
  await statuses();
  const calls = Object.keys(fs)
    .filter((name) => name.endsWith('Sync'))
    .map((name) => t.capture(fs, name, fs[name]));
  syncBuiltinESMExports();
  t.teardown(syncBuiltinESMExports);
  t.strictSame(await statuses(), [200, 200, 200, 200, 200, 404]);
  t.strictSame(
    calls.flatMap((captured) => captured()).map(({ args }) => args[0]),
    [],
  );
});
