import path from 'node:path';
import { SitemapperError } from '../../platform/errors.js';
import type { FileFacts } from '../../platform/files/disk.js';
import { findFile, Share, unreachable } from '../../platform/files/share.js';

export interface ExportFile extends FileFacts {
  path: string;
}

// Names that begin with a dot or a tilde are other programs' temporary files.
const EXPORT_NAME = /^[^.~].*\.(xml|dat|csv|tsv)(\.gz)?$/i;

/** The file itself, or the exports in a folder, oldest first. */
export async function listExportFiles(fileOrFolder: string): Promise<ExportFile[]> {
  const share = Share.at(fileOrFolder);
  const found = await findFile(fileOrFolder, share);
  const files: ExportFile[] = [];
  try {
    const names = (await share.call('describe', found)).isFolder ? await share.call('list', found) : undefined;
    for (const file of names?.filter((name) => EXPORT_NAME.test(name)).map((name) => path.join(found, name)) ?? [
      found,
    ]) {
      const facts = await share.call('describe', file);
      if (!facts.isFolder) files.push({ path: file, ...facts });
    }
  } catch (error) {
    throw unreachable(found, error);
  }
  // An empty folder is what a share looks like while it is not mounted.
  if (files.length === 0) {
    throw new SitemapperError('unreachable', `${found} holds no .xml, .dat or .csv file.`, 'Put an export there.');
  }
  return files.sort((a, b) => a.modified - b.modified || (a.path < b.path ? -1 : 1));
}
