import { open, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { childNamed, parseXmlTree } from '../../axiell/xml-tree.js';
import { decodeText } from '../../platform/encoding.js';
import { FormatError, SitemapperError } from '../../platform/errors.js';
import { resolvePath } from '../../platform/files/paths.js';
import { findFile } from '../../platform/files/share.js';
import { parseDocument } from '../../settings/document.js';
import { readSettingsText } from '../../settings/load.js';
import { Problems, type Spot } from '../../settings/problems.js';
import { unwrapped } from '../../settings/values.js';
import type { Finds, Offer, Setting } from './plan.js';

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
      `Every XML file in ${given} would be read as an export, the settings too.`,
      'Name one file, or give --config another folder.',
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

const AXIELL_SETTINGS = [
  'databaseLocationList',
  'LogFile',
  'DatabaseLocation',
  'Name',
  'RedirectUrl',
  'BaseUrl',
  'Location',
  'StyleSheet',
];

/** The databases that sitemapper.ashx publishes. */
async function findInMapper(file: string): Promise<Finds> {
  const problems = new Problems(file);
  const root = parseDocument(await readSettingsText(file), problems);
  if (problems.hasErrors) throw problems.toError();
  const databases = root.at('databaseLocationList').all('DatabaseLocation');
  const ours = [root, ...databases].flatMap(({ inner }) => inner).find(({ name }) => !AXIELL_SETTINGS.includes(name));
  if (ours)
    throw new SitemapperError(
      'settings',
      `${file} has ${ours.label}, so it was written for Sitemapper.`,
      `Use it as it is: sitemapper check --config "${file}"`,
    );

  const textOf = (parent: Spot, name: string): string => parent.find(name)?.text.trim() ?? '';
  const absolute = (text: string): string => resolvePath(text, path.dirname(file), []);
  const offers = databases.map((database): Offer => {
    const [location, styleSheet] = [textOf(database, 'Location'), textOf(database, 'StyleSheet')];
    const links = database.all('RedirectUrl', 'BaseUrl').map(
      (link): Setting => ({
        name: 'RedirectUrl',
        text: unwrapped(link.text),
        attributes: { lang: link.find('lang')?.text },
      }),
    );
    return {
      name: textOf(database, 'Name'),
      about: location.replace(/^.*[\\/+]/, ''),
      location: location ? absolute(location) : undefined,
      kept: [
        ...links.filter(({ text }) => text),
        ...(styleSheet ? [{ name: 'StyleSheet', text: absolute(styleSheet) }] : []),
      ],
    };
  });
  // Its log is not taken over: the old service may still be writing there, in a web server's folder.
  return { what: `the ${path.basename(file)} of sitemapper.ashx`, offers, areChosen: true };
}

/** The aliases in a WebAPI's adlibweb.xml. */
async function findInAdlibWeb(file: string): Promise<Finds> {
  let root: ReturnType<typeof parseXmlTree>;
  try {
    root = parseXmlTree(await readSettingsText(file));
  } catch (error) {
    throw error instanceof FormatError
      ? new SitemapperError(
          'bad-input',
          `${file} is not well-formed XML (${error.message}).`,
          `Mend it, or give init the WebAPI's URL.`,
        )
      : error;
  }
  const sharedPath = childNamed(childNamed(root, 'globalConfiguration'), 'databasepath')?.text.trim();
  const offers = root.children.flatMap((alias): Offer[] => {
    const location = childNamed(alias, 'database')?.text.trim();
    // An alias with a stylesheet does not give Adlib XML, and one that may write is no alias for the public.
    const isUnfit =
      childNamed(alias, 'styleSheet')?.text.trim() || /true/i.test(childNamed(alias, 'writeAllowed')?.text ?? '');
    if (alias.name !== 'databaseConfiguration' || !alias.attributes.database || !location || isUnfit) return [];
    const folder = childNamed(alias, 'databasepath')?.text.trim() ?? sharedPath;
    const whole =
      folder && !/^(\\\\|[a-z]:|\/)/i.test(location) ? `${folder.replace(/[\\/]$/, '')}\\${location}` : location;
    return [{ name: alias.attributes.database, about: location, location: resolvePath(whole, path.dirname(file), []) }];
  });
  return { what: path.basename(file), offers, areAliases: true };
}
