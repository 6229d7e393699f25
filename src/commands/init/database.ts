import path from 'node:path';
import { isSameName, ownContent } from '../../axiell/fields.js';
import type { AdlibRecord } from '../../axiell/record.js';
import { type Dataset, disjointRanges, inRanges } from '../../domain/ranges.js';
import { linkFieldsOf } from '../../domain/record-links.js';
import { hasCode, messageOf, SitemapperError } from '../../platform/errors.js';
import { isInside, isUnmapped, resolvePath } from '../../platform/files/paths.js';
import { shortened } from '../../platform/wording.js';
import { readRanges } from '../../refresh/ranges.js';
import type { Settings } from '../../settings/settings.js';
import { exportPathOf, isFetchedLive } from '../../settings/source-settings.js';
import { createSource, descriptorOf } from '../../sources/descriptors.js';
import { readInf } from '../../sources/inf-file.js';
import { recordsAmong, recordsOf } from '../../sources/samples.js';
import type { Dialogue, InitOptions, Node, Offer } from './plan.js';
import { imageNodes, publishNodes } from './publishing.js';
import { type Compared, type DerivedLink, deriveDeepLink, type Evidence } from './record-url.js';
import { fieldNamesIn, suggestFields } from './suggestions.js';
import { soundsPrivate } from './vocabulary.js';

export interface Context {
  options: InitOptions;
  dialogue: Dialogue;
  /** Loads a database's settings as they would be in the file. */
  tryOut(nodes: Node[]): Settings;
}

const LONGEST_NAME = 64;

/** The inside of one `DatabaseLocation`. */
export async function databaseNodes(
  offer: Offer,
  recordUrl: string | undefined,
  { options, dialogue, tryOut }: Context,
): Promise<Node[]> {
  const { name } = offer;
  const toPath = (file: string): string => pathFrom(path.dirname(path.resolve(options.config)), file);
  const source = offer.source && { ...offer.source, path: offer.source.path && toPath(offer.source.path) };
  if (source && options.search) Object.assign(source, { search: options.search });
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

  // An .inf or SQL Server that this machine cannot reach may be reachable where the service will run.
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
  const descriptor = draft.databases[0] && descriptorOf(draft.databases[0].source);
  await descriptor?.requireExports?.();
  const { notes = [], warnings = [] } = (await descriptor?.describeFiles?.()) ?? {};
  for (const line of [...notes, ...warnings]) dialogue.tell(`${name}: ${line}`);
  const records = (source ? await sampleRecords(draft) : datasets && (await sampleRecords(draft).catch(forgive))) ?? [];

  const elements = records.map(({ element }) => element);
  const subject = {
    name,
    suggestions: suggestFields(elements),
    records: elements,
    isLive: draft.databases.some((database) => isFetchedLive(database.source)),
    hasSelection: Boolean(options.search ?? offer.source?.search ?? offer.source?.set),
  };
  const kept =
    offer.kept?.map((setting) =>
      setting.name === 'StyleSheet' ? { ...setting, text: toPath(setting.text ?? '') } : setting,
    ) ?? [];
  const hasLink = recordUrl === undefined && kept.some((setting) => setting.name === 'RedirectUrl');
  return [
    ...nodes,
    ...(await publishNodes(subject, options.publish, dialogue)),
    ...(hasLink
      ? [{ comment: 'The record pages, as before.' }]
      : await linkNodes(name, recordUrl, evidenceOf(draft, records), dialogue)),
    ...kept.filter((setting) => hasLink || setting.name !== 'RedirectUrl'),
    ...(await imageNodes(subject, options.images, { dialogue, toPath })),
  ];
}

async function linkNodes(
  name: string,
  given: string | undefined,
  evidence: Evidence,
  dialogue: Dialogue,
): Promise<Node[]> {
  const read = async (url: string): Promise<DerivedLink | undefined> =>
    url ? deriveDeepLink(url, evidence) : undefined;
  const link =
    given === undefined
      ? await dialogue.ask(
          `If the records of ${name} have pages already, paste the URL of one [Sitemapper makes the pages]:`,
          read,
        )
      : await read(given);
  if (!link) {
    const example = {
      name: 'RedirectUrl',
      text: `https://collection.example.org/details/${encodeURIComponent(name)}/{0}`,
    };
    return [
      {
        comment: 'Sitemapper makes the record pages. If they exist already, list those; {0} is the record number:',
        example,
      },
    ];
  }
  const { template, origin, record } = link;
  const tell = (line: string): void => dialogue.tell(`${name}: ${line}`);
  const legend = '{0} is the record number, and {name} a field';
  tell(`the deep link is ${template}, where ${legend}.`);
  // A site's own number can equal some record's by chance, and only the administrator has seen the page.
  if (record) tell(`that makes it the page of ${describeRecord(record)}. If it is not, every link will be wrong.`);
  const known = fieldNamesIn(evidence.sample.map(({ element }) => element));
  for (const field of linkFieldsOf([template.split('{0}')]))
    if (known.length > 0 && !known.some((each) => isSameName(each, field.trim())))
      tell(`none of the records that were read has ${field}. Check its spelling.`);
  return [{ comment: `A record's page; ${legend}.` }, { name: 'RedirectUrl', text: template, attributes: { origin } }];
}

function describeRecord({ priref, element }: AdlibRecord): string {
  const names = ['object_number', 'title'].flatMap((field) => ownContent(element, field).values[0] ?? []);
  return `record ${priref}${names.length > 0 ? ` (${shortened(names.join(', '), 100)})` : ''}`;
}

function evidenceOf({ databases: [database], pathMaps }: Settings, sample: AdlibRecord[]): Evidence {
  const inLanguage = (record: AdlibRecord): Compared => ({
    ...record,
    language: database?.versions[0].language ?? 'en',
  });
  return {
    sample: sample.map(inLanguage),
    isSearchedWhole: database !== undefined && exportPathOf(database.source) !== undefined,
    async *search(numbers) {
      if (!database || sample.length === 0) return;
      const source = await createSource(database, pathMaps);
      try {
        for await (const record of recordsAmong(source, numbers)) yield inLanguage(record);
      } finally {
        await source.close();
      }
    },
  };
}

/** The database's name in URLs. Without a dialogue, it is made from the offer's name. */
export async function nameFor(offer: Offer, dialogue: Dialogue | undefined): Promise<string> {
  const proposed = toName(offer.name);
  function read(answer: string): string {
    if (answer === '' || toName(answer) === answer.normalize()) return answer || proposed;
    throw new SitemapperError('settings', `${answer} cannot be a name in URLs.`, `${toName(answer)} can.`);
  }
  return dialogue?.ask(`What is ${offer.name} to be called in URLs? [${proposed}]:`, read) ?? proposed;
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

const SAMPLED = { export: 5000, harvest: 200, query: 40 };

/** Some records of the one database in the settings. */
async function sampleRecords({ databases: [database], pathMaps }: Settings): Promise<AdlibRecord[]> {
  if (!database) return [];
  const source = await createSource(database, pathMaps);
  const records: AdlibRecord[] = [];
  try {
    for await (const record of recordsOf(source, SAMPLED.query)) {
      if (record.priref && !record.isDeleted && records.push(record) === SAMPLED[source.kind]) break;
    }
    return records;
  } finally {
    await source.close();
  }
}

/** The datasets of a whole .inf that may be published, if some of them sound private. It throws if the .inf is unusable. */
async function withoutPrivateDatasets({
  databases: [database],
}: Settings): Promise<{ kept: Dataset[]; left: Dataset[] } | undefined> {
  if (!database?.location) return undefined;
  await readRanges(database);
  if (database.location.dataset) return undefined;
  const { datasets } = await readInf(database.location.path);
  const left = datasets.filter(({ name }) => soundsPrivate(name));
  if (left.length === 0) return undefined;
  // Datasets overlap, so it is the private numbers that are cut out.
  const kept = disjointRanges(datasets)
    .filter(({ lower }) => !inRanges(left, lower))
    .map((range) => ({ ...range, name: datasets.find((dataset) => inRanges([dataset], range.lower))?.name ?? '' }));
  if (kept.length > 0) return { kept, left };
  throw new SitemapperError(
    'settings',
    `Every record of ${database.name} is in a dataset that sounds private. To publish one, name it: --database "${database.name}>${left[0]?.name}"`,
  );
}
