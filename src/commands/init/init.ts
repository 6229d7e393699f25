import path from 'node:path';
import { SitemapperError } from '../../platform/errors.js';
import type { Environment } from '../../settings/document.js';
import { parseSettings } from '../../settings/load.js';
import { PUBLIC_URL_CURE, parsePublicUrl } from '../../settings/public-url.js';
import { sourceTakes } from '../../settings/schema.js';
import type { Settings } from '../../settings/settings.js';
import { language } from '../../settings/values.js';
import { choose } from './choose.js';
import { databaseNodes, nameFor } from './database.js';
import { findInFiles } from './files.js';
import type { Dialogue, InitOptions, Node, Setting } from './plan.js';
import { renderSettings } from './render.js';
import { Server, withWebApi } from './servers.js';

// The settings are only tried here, so our own name on localhost does not matter.
const ANY_PORT = 80;

/** The text of a mapper.xml for what the administrator has. It is known to load. */
export async function draftSettings(
  thing: string,
  options: InitOptions,
  dialogue: Dialogue,
  outerEnvironment: Environment,
): Promise<string> {
  const environment = { ...outerEnvironment };
  const serverAt = (url: string): Server => new Server(url, options.user, environment);
  const named = options.database ?? [];
  const finds = /^https?:\/\//i.test(thing)
    ? await serverAt(thing).find(named)
    : await findInFiles(thing, options.config);
  let offers = await choose(finds, named, dialogue);
  requireOptionsToFit(options, offers.length);

  if (offers.some(({ source }) => !source) || (options.webapi && offers.every(({ location }) => location))) {
    const read = (url: string): Server | undefined => (url ? serverAt(url) : undefined);
    const question =
      'To read the records through the WebAPI, give the URL of wwwopac.ashx [read them from SQL Server]:';
    const server = options.webapi === undefined ? await dialogue.ask(question, read) : read(options.webapi);
    if (server) offers = await withWebApi(offers, server, finds.areAliases === true, dialogue);
    else
      dialogue.tell(
        'The records will be read from the SQL Server that the .inf names. To use the WebAPI instead, give --webapi.',
      );
  } else if (options.webapi)
    throw new SitemapperError(
      'settings',
      `--webapi does not go with ${finds.what}, which is a source itself.`,
      'Leave it out.',
    );
  if (options.search && offers.some(({ source }) => !sourceTakes(source?.type, 'search')))
    throw new SitemapperError('settings', '--search needs a WebAPI as the source.', 'Give --webapi, or use --publish.');

  const publicUrl = options.publicUrl || (await dialogue.ask(publicUrlQuestion(finds.areChosen), readPublicUrl));
  const top = [...topNodes(publicUrl, options), ...(await siteNodes(options, dialogue))];
  const load = (databases: Node[][]): Settings =>
    parseSettings(renderSettings(finds.what, top, databases), { file: options.config, environment, port: ANY_PORT })
      .settings;
  const databases: Node[][] = [];
  for (const [at, chosen] of offers.entries()) {
    // A database from sitemapper.ashx keeps its name, since that is in the URLs that were submitted.
    const name = options.name ?? (await nameFor(chosen, finds.areChosen ? undefined : dialogue));
    const offer = { ...chosen, name };
    const complete = (await finds.complete?.(offer, dialogue)) ?? offer;
    databases.push(
      await databaseNodes(complete, options.recordUrl?.[at], { options, dialogue, tryOut: (nodes) => load([nodes]) }),
    );
  }
  load(databases);
  return renderSettings(finds.what, top, databases);
}

function requireOptionsToFit({ name, recordUrl }: InitOptions, count: number): void {
  if (name && count > 1)
    throw new SitemapperError('settings', `--name is for one database, and ${count} were chosen.`, 'Leave it out.');
  if (recordUrl && recordUrl.length !== count)
    throw new SitemapperError('settings', `Give --record-url once for each of the ${count} databases, in their order.`);
}

function publicUrlQuestion(isMoving: boolean | undefined): string {
  return isMoving
    ? 'Paste a sitemap URL that you have submitted, so that it keeps working [decide later]:'
    : 'At which URL will the world reach the service? [decide later]:';
}

function readPublicUrl(answer: string): string {
  const url = answer && parsePublicUrl(answer);
  if (url === undefined) throw new SitemapperError('settings', PUBLIC_URL_CURE);
  return url;
}

async function siteNodes(options: InitOptions, dialogue: Dialogue): Promise<Node[]> {
  const name = options.siteName ?? (await dialogue.ask("What is the museum's name, for the pages? [none]:", String));
  const code =
    options.language === undefined
      ? await dialogue.ask('In which language are the pages? Give a code, such as nl, de or fr [en]:', readLanguage)
      : readLanguage(options.language);
  const optional = (comment: string, isSet: string, setting: Setting): Node[] =>
    isSet ? [{ comment }, setting] : [{ comment, example: setting }];
  return [
    ...optional("The museum's name on the pages.", name, { name: 'Site', attributes: { name: name || 'Our Museum' } }),
    ...optional('The language of the pages.', code, { name: 'Language', text: code || 'en' }),
  ];
}

function readLanguage(answer: string): string {
  const code = answer && language().safeParse(answer).data;
  if (code === undefined)
    throw new SitemapperError('settings', `${answer} is no language code.`, 'Write one such as nl or en-GB.');
  return code;
}

function topNodes(publicUrl: string, { pathMap = [] }: InitOptions): Node[] {
  const comment = 'Where the world reaches the service.';
  // An index URL of the old service stands for the folder that it is in.
  const address = {
    name: 'PublicUrl',
    text: publicUrl.replace(/\/sitemapper\.ashx(\/.*)?$/i, '') || 'https://collection.example.org',
  };
  const maps = pathMap.map((map): Node => {
    const [, from, to] = /^([^=]+)=(.+)$/.exec(map) ?? [];
    if (!from || !to)
      throw new SitemapperError('settings', String.raw`Write --path-map as \\files\axiell=/mnt/axiell.`);
    return { name: 'PathMap', attributes: { from, to: path.resolve(to) } };
  });
  return [
    ...(publicUrl
      ? [{ comment }, address]
      : [{ comment: `${comment} Until it is set, sitemaps are served to this machine only.`, example: address }]),
    {
      comment: 'The zone of the times in the records. Without it, sitemaps give the date alone.',
      example: { name: 'TimeZone', text: Intl.DateTimeFormat().resolvedOptions().timeZone },
    },
    {
      comment: 'Behind a web server on this machine, this puts the true client in the log.',
      example: { name: 'TrustProxy', text: 'loopback' },
    },
    ...maps,
  ];
}
