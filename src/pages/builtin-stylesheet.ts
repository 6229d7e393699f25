import { readFile, writeFile } from 'node:fs/promises';
import type { Editions } from '../catalogue/editions.js';
import { fingerprint } from '../model/fingerprint.js';
import { type CompiledStylesheet, compileStylesheet } from './saxon/compile.js';
import type { Stylesheet } from './stylesheet.js';

const COMPILED_PAGE = new URL('./builtin-page.json', import.meta.url);

/** A step of the build, so that no start has to wait for the compiler. */
export async function precompileBuiltinPage(source: string): Promise<void> {
  const id = fingerprint(await readFile(source, 'utf8'));
  const { program } = await compileStylesheet(source);
  await writeFile(COMPILED_PAGE, JSON.stringify({ id, program, folders: [] } satisfies CompiledStylesheet));
}

export async function loadBuiltinPage(editions: Editions): Promise<Stylesheet> {
  const compiled: CompiledStylesheet = JSON.parse(await readFile(COMPILED_PAGE, 'utf8'));
  const { etag, changedAt } = editions.settle('builtin:page', { source: compiled.id });
  return { current: async () => ({ compiled, etag, changedAt }), dependOn: async () => {} };
}
