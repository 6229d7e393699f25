import path from 'node:path';
import { SitemapperError } from '../../platform/errors.js';
import type { FileFacts } from '../../platform/files/disk.js';
import { findFile, Share, whyUnreachable } from '../../platform/files/share.js';

export interface ExportFile extends FileFacts {
  path: string;
}

// Names that begin with a dot or a tilde are other programs' temporary files.
const EXPORT_NAME = /^[^.~].*\.(xml|dat|csv|tsv)(\.gz)?$/i;

export const JSON_CURE = 'Export the records as Adlib XML or CSV. From a WebAPI, leave out output=json.';

/** The file itself, or the exports in a folder, oldest first. */
export async function listExportFiles(fileOrFolder: string): Promise<ExportFile[]> {
  return (await lookInto(fileOrFolder)).files;
}

/** As `listExportFiles`, with the names of all else in the folder. */
export async function lookInto(fileOrFolder: string): Promise<{ files: ExportFile[]; others: string[] }> {
  const share = Share.at(fileOrFolder);
  const found = await findFile(fileOrFolder, share);
  const failAt = (file: string) => async (error: unknown) => {
    throw await whyUnreachable(file, error, share);
  };
  const itself = await share.call('describe', found).catch(failAt(found));
  if (!itself.isFolder) return { files: [{ path: found, ...itself }], others: [] };

  const files: ExportFile[] = [];
  const others: string[] = [];
  for (const name of await share.call('list', found).catch(failAt(found))) {
    const file = path.join(found, name);
    // An export that cannot be reached is not passed over, since its records would be taken for deleted.
    const facts = EXPORT_NAME.test(name) ? await share.call('describe', file).catch(failAt(file)) : undefined;
    if (facts && !facts.isFolder) files.push({ path: file, ...facts });
    else others.push(name);
  }
  // An empty folder is what a share looks like while it is not mounted.
  if (files.length === 0) {
    const json = others.find((name) => /\.(nd)?jsonl?(\.gz)?$/i.test(name));
    const cure = json ? `${json} is JSON, which is not read. ${JSON_CURE}` : 'Put an export there.';
    throw new SitemapperError('unreachable', `${found} holds no .xml, .dat or .csv file.`, cure);
  }
  return { files: files.sort((a, b) => a.modified - b.modified || (a.path < b.path ? -1 : 1)), others: others.sort() };
}
