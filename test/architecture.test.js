import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));
const LAYERS = [
  ['model'],
  ['adlib', 'files'],
  ['settings'],
  ['sources', 'catalogue'],
  ['refresh', 'sitemaps', 'pages', 'robots', 'indexnow', 'crawl'],
  ['service'],
  ['http', 'admin', 'init', 'check', 'audit'],
  ['cli'],
];
const layerOf = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));

const imports = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    [...readFileSync(path.join(SOURCE, file), 'utf8').matchAll(/ from '([^']+)';/g)].map(([, target]) => ({
      file,
      folder: file.split(path.sep)[0],
      target,
    })),
  );

t.test('a folder imports only from the layers below it', async (t) => {
  const upward = imports.filter(({ file, folder, target }) => {
    const [targetFolder] = path.join(path.dirname(file), target).split(path.sep);
    return target.startsWith('.') && targetFolder !== folder && !(layerOf(targetFolder) < layerOf(folder));
  });
  t.strictSame(upward, []);
  t.strictSame(readdirSync(SOURCE).sort(), LAYERS.flat().sort());
});

t.test('each big library is known to one folder', async (t) => {
  const usersOf = (name) => [
    ...new Set(imports.filter(({ target }) => target === name).map(({ file }) => path.dirname(file))),
  ];
  t.strictSame(usersOf('knex'), [path.join('sources', 'sql')]);
  t.strictSame(usersOf('fastify'), ['admin', 'http']);
  t.strictSame(usersOf('better-sqlite3'), ['catalogue']);
  t.strictSame(usersOf('saxon-js'), [path.join('pages', 'saxon')]);
});
