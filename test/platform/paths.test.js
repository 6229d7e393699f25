import { readFileSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { resolvePath } from '#dist/platform/files/paths.js';
import { findFile } from '#dist/platform/files/share.js';
import { makeFolder } from '../support/files.js';

const MAPS = [
  { from: '\\\\files\\axiell\\', to: '/mnt/axiell' },
  { from: '\\\\files\\axiell\\exports', to: '/srv/exports' },
  { from: 'D:', to: '/mnt/d' },
];

t.test('off Windows, the longest fitting PathMap applies, in any case and on whole names only', async (t) => {
  const resolve = (text) => resolvePath(text, '/etc/site', MAPS, path.posix);
  t.equal(resolve('\\\\FILES\\Axiell\\data\\collect.inf'), '/mnt/axiell/data/collect.inf');
  t.equal(resolve('//files/axiell/Exports/a.xml'), '/srv/exports/a.xml');
  t.equal(resolve('d:\\adlib\\a.xml'), '/mnt/d/adlib/a.xml');
  t.equal(resolve('\\\\files\\axiell2\\a.xml'), '\\\\files\\axiell2\\a.xml');
  t.equal(resolve('/files/axiell/a.xml'), '/files/axiell/a.xml');
  t.equal(resolve('..\\data\\a.xml'), '/etc/data/a.xml');
});

t.test('on Windows, paths are taken as they are', async (t) => {
  const resolve = (text) => resolvePath(text, 'C:\\site', [], path.win32);
  t.equal(resolve('\\\\files\\axiell\\data\\collect.inf'), '\\\\files\\axiell\\data\\collect.inf');
  t.equal(resolve('D:/adlib/a.xml'), 'D:\\adlib\\a.xml');
  t.equal(resolve('..\\data\\a.xml'), 'C:\\data\\a.xml');
});

t.test('a file is found in any letter case, and a missing one gets the cure', async (t) => {
  const { at } = makeFolder(t, { 'Data/Musée.INF': 'found' });
  t.equal(readFileSync(await findFile(at('DATA/MUSÉE.inf')), 'utf8'), 'found');
  await t.rejects(findFile(at('data/other/x.inf')), { code: 'unreachable', message: /x\.inf does not exist\. Check/ });
  await t.rejects(findFile('Q:\\data\\x.inf'), {
    code: 'unreachable',
    message: path.sep === '/' ? /PathMap/ : /does not exist/,
  });
});
