import path from 'node:path';
import { SitemapperError } from '../../platform/errors.js';
import { resolvePath } from '../../platform/files/paths.js';
import { parseDocument } from '../../settings/document.js';
import { readSettingsText } from '../../settings/load.js';
import { Problems, type Spot } from '../../settings/problems.js';
import { unwrapped } from '../../settings/values.js';
import type { Finds, Offer, Setting } from './plan.js';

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
export async function findInMapper(file: string): Promise<Finds> {
  const problems = new Problems(file);
  const root = parseDocument(await readSettingsText(file), problems);
  if (problems.hasErrors) throw problems.toError();
  const databases = root.at('databaseLocationList').all('DatabaseLocation');
  const ours = [root, ...databases].flatMap(({ inner }) => inner).find(({ name }) => !AXIELL_SETTINGS.includes(name));
  if (ours)
    throw new SitemapperError(
      'settings',
      `${file} has ${ours.label}, so it was written for Sitemapper. Use it as it is: sitemapper check --config "${file}"`,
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
