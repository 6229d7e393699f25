import path from 'node:path';
import { hasCode, messageOf } from '../../platform/errors.js';
import { isInside, isUnmapped, resolvePath } from '../../platform/files/paths.js';
import type { Settings } from '../../settings/settings.js';
import { isFetchedLive } from '../../settings/source-settings.js';
import { suggestFields } from './fields.js';
import { imageNodes } from './images.js';
import type { Dialogue, Node, Offer, Wishes } from './plan.js';
import { publishNodes } from './publishing.js';
import { deriveDeepLink } from './record-url.js';
import { sampleRecords, withoutPrivateDatasets } from './sample.js';

export interface Context {
  wishes: Wishes;
  dialogue: Dialogue;
  /** Loads a database's settings as they would be in the file. */
  tryOut(nodes: Node[]): Settings;
}

const LONGEST_NAME = 64;

/** The inside of one `DatabaseLocation`. */
export async function databaseNodes(
  offer: Offer,
  recordUrl: string | undefined,
  { wishes, dialogue, tryOut }: Context,
): Promise<Node[]> {
  const name = wishes.name ?? toName(offer.name);
  const toPath = (file: string): string => pathFrom(path.dirname(path.resolve(wishes.config)), file);
  const source = offer.source && { ...offer.source, path: offer.source.path && toPath(offer.source.path) };
  if (source && wishes.search) Object.assign(source, { search: wishes.search });
  const nodes: Node[] = [{ comment: 'Its name in URLs.' }, { name: 'Name', text: name }];
  if (offer.location) {
    const role = source
      ? 'Its datasets give the record numbers.'
      : 'The records are read from the SQL Server that this .inf names.';
    nodes.push(
      { comment: `${role} With >dataset, only that one is published.` },
      { name: 'Location', text: toPath(offer.location) },
    );
  }
  if (source) nodes.push({ comment: 'Where the records come from.' }, { name: 'Source', attributes: source });

  // An .inf or SQL Server that cannot be reached from here may well be from the server.
  const forgive = (error: unknown): undefined => {
    if (!hasCode(error, 'unreachable')) throw error;
    dialogue.tell(`${name}: ${messageOf(error)}`);
    return undefined;
  };
  const draft = tryOut(nodes);
  const datasets = await withoutPrivateDatasets(draft).then((found) => ({ found }), forgive);
  if (datasets?.found) {
    const comment = `Left out, as probably private: the dataset ${datasets.found.left.map((each) => each.name).join(', ')}.`;
    dialogue.tell(`${name}: ${comment}`);
    nodes.push(
      { comment },
      ...datasets.found.kept.map(({ name, lower, upper }) => ({
        name: 'Dataset',
        attributes: { name, lower: String(lower), upper: String(upper) },
      })),
    );
  }
  const records = (source ? await sampleRecords(draft) : datasets && (await sampleRecords(draft).catch(forgive))) ?? [];

  const subject = {
    name,
    suggestions: suggestFields(records.map(({ element }) => element)),
    sampled: records.length,
    isLive: draft.databases.some((database) => isFetchedLive(database.source)),
    hasSelection: Boolean(wishes.search ?? offer.source?.search ?? offer.source?.set),
  };
  const kept =
    offer.kept?.map((setting) =>
      setting.name === 'StyleSheet' ? { ...setting, text: toPath(setting.text ?? '') } : setting,
    ) ?? [];
  const hasLink = recordUrl === undefined && kept.some((setting) => setting.name === 'RedirectUrl');
  return [
    ...nodes,
    ...(await publishNodes(subject, wishes.publish, dialogue)),
    ...(hasLink ? [{ comment: 'The record pages, as before.' }] : await linkNodes(name, recordUrl, dialogue)),
    ...kept.filter((setting) => hasLink || setting.name !== 'RedirectUrl'),
    ...(await imageNodes(subject, wishes.images, { dialogue, toPath })),
  ];
}

async function linkNodes(name: string, given: string | undefined, dialogue: Dialogue): Promise<Node[]> {
  const read = (url: string): string => url && deriveDeepLink(url);
  const link =
    given === undefined
      ? await dialogue.ask(
          `If the records of ${name} have pages already, paste the URL of one [Sitemapper makes the pages]:`,
          read,
        )
      : read(given);
  if (!link) {
    const example = { name: 'RedirectUrl', text: 'https://collection.example.org/details/collect/{0}' };
    return [
      {
        comment: 'Sitemapper makes the record pages. If they exist already, list those; {0} is the record number:',
        example,
      },
    ];
  }
  dialogue.tell(`${name}: the deep link is ${link}, with {0} for the record number.`);
  return [{ comment: "A record's page; {0} is the record number." }, { name: 'RedirectUrl', text: link }];
}

function toName(text: string): string {
  return (
    text
      .normalize()
      .replace(/[^\p{L}\p{N}_. -]+/gu, '-')
      .replace(/^[. -]+/, '')
      .slice(0, LONGEST_NAME)
      .trim() || 'collect'
  );
}

/** Relative where it lies beside the settings, so that the two can be moved together. */
function pathFrom(folder: string, given: string): string {
  const file = resolvePath(given, process.cwd(), []);
  return !isUnmapped(file) && isInside(folder, file) ? path.relative(folder, file) || '.' : file;
}
