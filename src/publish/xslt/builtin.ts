import { readFile, writeFile } from 'node:fs/promises';
import type { Editions } from '../../catalogue/editions.js';
import { fingerprint } from '../../platform/fingerprint.js';
import type { BuiltinName } from '../../settings/settings.js';
import { builtinFile } from './builtin-files.js';
import { type CompiledStylesheet, compileStylesheet } from './compile.js';
import type { Stylesheet } from './stylesheet.js';

/** A step of the build, so that no start has to wait for the compiler. */
export async function precompileBuiltin(name: BuiltinName): Promise<void> {
  // The compiled form differs from one build to the next, and must not make every page count as changed.
  const id = fingerprint(
    await Promise.all([name, 'parameters' as const].map((each) => readFile(builtinFile(each), 'utf8'))),
  );
  const compiled = { ...(await compileStylesheet(builtinFile(name))), id, folders: [] };
  await writeFile(`${builtinFile(name)}.json`, JSON.stringify(compiled satisfies CompiledStylesheet));
}

export async function loadBuiltin(name: BuiltinName, editions: Editions): Promise<Stylesheet> {
  const compiled: CompiledStylesheet = JSON.parse(await readFile(`${builtinFile(name)}.json`, 'utf8'));
  const { etag, changedAt } = await editions.settle(`builtin:${name}`, { source: compiled.id });
  return { current: async () => ({ compiled, etag, changedAt }), dependOn: async () => {} };
}
