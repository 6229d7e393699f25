import { open, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { decodeText } from '../../platform/encoding.js';
import { SitemapperError } from '../../platform/errors.js';
import { resolvePath } from '../../platform/files/paths.js';
import { findFile } from '../../platform/files/share.js';
import { findInAdlibWeb } from './adlibweb.js';
import { findInMapper } from './old-mapper.js';
import type { Finds, Offer } from './plan.js';

const EXPORT_ENDING = /\.(xml|dat|csv|tsv|txt)(\.gz)?$/i;
const HEAD_BYTES = 16 * 1024;

/** What a file or folder is, told by its content. */
export async function findInFiles(given: string, config: string): Promise<Finds> {
  const file = await findFile(resolvePath(given, process.cwd(), []));
  const isFolder = (await stat(file)).isDirectory();
  const files = isFolder ? (await readdir(file)).sort().map((name) => path.join(file, name)) : [file];
  const infs = files.filter((name) => /\.inf$/i.test(name));
  if (infs.length > 0)
    return {
      what: `the .inf ${isFolder ? 'files in' : 'file'} ${given}`,
      offers: infs.map((inf) => offerOfInf(inf, files)),
    };
  if (isFolder && path.dirname(path.resolve(config)) === file)
    throw new SitemapperError(
      'settings',
      `Every XML file in ${given} would be read as an export, the settings too. Name one file, or give --config another folder.`,
    );
  const root = isFolder ? undefined : await rootOf(file);
  if (root === 'sitemapparameters') return findInMapper(file);
  if (root === 'webconfiguration') return findInAdlibWeb(file);
  const name = path.basename(file).replace(EXPORT_ENDING, '');
  return { what: `the export ${given}`, offers: [{ name, source: { type: 'file', path: file } }] };
}

/** An export of the same name beside it is its source. */
function offerOfInf(inf: string, files: string[]): Offer {
  const location = inf.slice(0, -'.inf'.length);
  const exported = files.find(
    (file) => file.replace(EXPORT_ENDING, '.inf').toLowerCase() === inf.toLowerCase() && file !== inf,
  );
  return {
    name: path.basename(location).toLowerCase(),
    location,
    source: exported ? { type: 'file', path: exported } : undefined,
  };
}

async function rootOf(file: string): Promise<string | undefined> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES)).finally(() => handle.close());
  return /<(\w+)/.exec(decodeText(buffer.subarray(0, bytesRead)).replace(/<!--.*?(-->|$)/gs, ''))?.[1]?.toLowerCase();
}
