import { chmod, cp } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { precompileBuiltin } from '#dist/publish/xslt/stylesheet.js';
import { BUILTIN_NAMES } from '#dist/settings/settings.js';

const inProject = (path) => new URL(`../${path}`, import.meta.url);

for (const folder of ['publish/xslt/builtin', 'server/console/assets'])
  await cp(inProject(`src/${folder}`), inProject(`dist/${folder}`), { recursive: true });
const cacheFolder = fileURLToPath(inProject('node_modules/.cache/sitemapper'));
await Promise.all(BUILTIN_NAMES.map((name) => precompileBuiltin(name, cacheFolder)));
await chmod(inProject('dist/cli/main.js'), 0o755);
