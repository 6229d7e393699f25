import path from 'node:path';
import { childNamed, parseXmlTree } from '../../axiell/xml-tree.js';
import { FormatError, SitemapperError } from '../../platform/errors.js';
import { resolvePath } from '../../platform/files/paths.js';
import { readSettingsText } from '../../settings/load.js';
import type { Finds, Offer } from './plan.js';

/** The aliases in a WebAPI's adlibweb.xml. */
export async function findInAdlibWeb(file: string): Promise<Finds> {
  let root: ReturnType<typeof parseXmlTree>;
  try {
    root = parseXmlTree(await readSettingsText(file));
  } catch (error) {
    throw error instanceof FormatError
      ? new SitemapperError(
          'bad-input',
          `${file} is not well-formed XML (${error.message}). Mend it, or give init the WebAPI's URL.`,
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
