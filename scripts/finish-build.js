import { chmod, cp } from 'node:fs/promises';
import { precompileBuiltin } from '#dist/publish/xslt/builtin.js';
import { BUILTIN_NAMES } from '#dist/settings/settings.js';

const inProject = (path) => new URL(`../${path}`, import.meta.url);

for (const folder of ['publish/xslt/builtin', 'server/console/assets'])
  await cp(inProject(`src/${folder}`), inProject(`dist/${folder}`), { recursive: true });
await Promise.all(BUILTIN_NAMES.map(precompileBuiltin));
await chmod(inProject('dist/cli/main.js'), 0o755);
