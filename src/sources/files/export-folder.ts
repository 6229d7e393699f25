import { basename } from 'node:path';
import type { AdlibRecord } from '../../axiell/record.js';
import { SitemapperError } from '../../platform/errors.js';
import { counted, grouped } from '../../platform/wording.js';
import type { FileSourceSettings } from '../../settings/source-settings.js';
import type { Ending } from '../source.js';
import { listExportFiles, lookInto } from './export-files.js';
import { readExport } from './export-reader.js';
import type { FieldNaming } from './flat-records.js';

// Files that are no exports, and need no warning for lying in the folder.

const HARMLESS_NAME = /^[.~]|\.inf$|^(thumbs\.db|desktop\.ini)$/i;
const NAMED_FILES = 10;

/** As `readExport`, for a file that may have strayed into the source's folder. */
export async function* readListed(
  file: string,
  settings: FileSourceSettings,
  naming: FieldNaming,
): AsyncGenerator<AdlibRecord[], Ending> {
  try {
    return yield* readExport(file, settings, naming);
  } catch (error) {
    const isInFolder = file.length > settings.path.length;
    if (!isInFolder || !(error instanceof SitemapperError) || error.code !== 'bad-input') throw error;
    const cure = `${error.cure} If it is no export of this database, move it out of the folder.`;
    throw new SitemapperError(error.code, error.problem, cure);
  }
}

/** Throws for a file that does not even begin as an export, which a sample of the records might never get to. */
export async function requireExports(settings: FileSourceSettings): Promise<void> {
  for (const { path } of await listExportFiles(settings.path))
    for await (const _ of readListed(path, settings, { definitions: [], ruleFields: [], excludeFields: [] })) break;
}

/** Which of a folder's files are merged, and which are not read. */
export async function describeFolder({
  path,
  pick,
}: FileSourceSettings): Promise<Record<'notes' | 'warnings', string[]>> {
  const { files, others } = await lookInto(path);
  const merged = pick === 'all' && files.length > 1 ? files.map((file) => basename(file.path)).sort() : [];
  const strays = others.filter((name) => !HARMLESS_NAME.test(name));
  const ifAny = (names: string[], message: string): string[] => (names.length > 0 ? [message] : []);
  return {
    notes: ifAny(
      merged,
      `The records of ${counted(merged.length, 'file')} in ${path} are merged: ${listed(merged)}. Move out any that is an old copy, or of another database.`,
    ),
    warnings: ifAny(
      strays,
      `Not read in ${path}: ${listed(strays)}. Only .xml, .dat, .csv and .tsv files are, gzipped or not. Save an export as one of those, and move out all else.`,
    ),
  };
}

function listed(names: string[]): string {
  const more = names.length - NAMED_FILES;
  return names.slice(0, NAMED_FILES).join(', ') + (more > 0 ? ` and ${grouped(more)} more` : '');
}
