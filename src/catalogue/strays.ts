import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { catalogueFile } from './schema.js';

/** The catalogues in a StateDir that belong to none of these databases. */
export async function strayCatalogues(stateDir: string, names: string[]): Promise<string[]> {
  const files = (await readdir(stateDir).catch(() => [])).map((name) => path.join(stateDir, name));
  const known = names.map((name) => catalogueFile(stateDir, name).normalize());
  return files.filter(
    (file) => /\.sqlite(\.damaged)?$/.test(file) && !known.includes(file.replace(/\.damaged$/, '').normalize()),
  );
}
