import { chmod } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { precompileBuiltinPage } from '#dist/pages/builtin-stylesheet.js';

await precompileBuiltinPage(fileURLToPath(new URL('../src/pages/builtin/page.xslt', import.meta.url)));
await chmod(new URL('../dist/cli/main.js', import.meta.url), 0o755);
