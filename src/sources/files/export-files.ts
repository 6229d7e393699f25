import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { findFile, signatureOf, unreachable } from '../../files/find-file.js';
import { SitemapperError } from '../../model/errors.js';
import type { FileSourceSettings } from '../../settings/source-settings.js';

export interface ExportFile {
  path: string;
  modified: number;
  signature: string;
}

// Names that begin with a dot or a tilde are other programs' temporary files.
const EXPORT_NAME = /^[^.~].*\.(xml|dat|csv|tsv)(\.gz)?$/i;

/** The files that a source stands for, oldest first. */
export async function listExportFiles(source: FileSourceSettings): Promise<ExportFile[]> {
  const found = await findFile(source.path);
  const files = await describeAll(found).catch((error: unknown) => {
    throw unreachable(found, error);
  });
  // An empty folder is what a share looks like while it is not mounted.
  if (files.length === 0) {
    throw new SitemapperError('unreachable', `${found} holds no .xml, .dat or .csv file. Put an export there.`);
  }
  files.sort((a, b) => a.modified - b.modified || (a.path < b.path ? -1 : 1));
  return source.pick === 'newest' ? files.slice(-1) : files;
}

async function describeAll(fileOrFolder: string): Promise<ExportFile[]> {
  if (!(await stat(fileOrFolder)).isDirectory()) return [await describe(fileOrFolder)];
  const entries = await readdir(fileOrFolder, { withFileTypes: true });
  const names = entries.filter((entry) => !entry.isDirectory() && EXPORT_NAME.test(entry.name)).map(({ name }) => name);
  return Promise.all(names.map((name) => describe(path.join(fileOrFolder, name))));
}

async function describe(file: string): Promise<ExportFile> {
  const stats = await stat(file);
  return { path: file, modified: stats.mtimeMs, signature: signatureOf(stats) };
}
