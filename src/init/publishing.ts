import { SitemapperError } from '../model/errors.js';
import { describeRule } from '../refresh/explain.js';
import type { Flag, Suggestions } from './fields.js';
import type { Dialogue, Node, Setting } from './plan.js';

const EXAMPLE: Setting = {
  name: 'Publish',
  children: [{ name: 'Require', attributes: { field: 'publish_to_web', equals: 'x' } }],
};

export interface Subject {
  name: string;
  suggestions: Suggestions;
  sampled: number;
  hasSelection: boolean;
}

/** What is public. A flag that the records have is used unless the administrator says otherwise. */
export async function publishNodes(
  { name, suggestions: { flags }, sampled, hasSelection }: Subject,
  wish: string | undefined,
  dialogue: Dialogue,
): Promise<Node[]> {
  const suggested = [
    ...flags.filter(({ kind }) => kind === 'Require').slice(0, 1),
    ...flags.filter(({ kind }) => kind === 'Exclude'),
  ];
  const found = flags.map(
    ({ rule, values, filled }) =>
      `${rule.field} is filled in ${filled} of the ${sampled} records that were read${values.length > 0 ? `, with: ${values.join(', ')}` : ''}.`,
  );
  for (const line of found) dialogue.tell(`${name}: ${line}`);
  const proposal = suggested
    .map(({ kind, rule }) => `${kind === 'Require' ? 'only if' : 'not if'} ${describeRule(rule)}`)
    .join(', ');
  const answer =
    wish ??
    (await dialogue.ask(
      `Which records of ${name} are public? Give field=value, or "all"${proposal ? ` [${proposal}]` : ''}:`,
      String,
    ));
  const comments = found.map((comment) => ({ comment }));

  if (answer.toLowerCase() === 'all')
    return [
      ...comments,
      { comment: 'Every record that the source gives is public.' },
      { name: 'Publish', attributes: { all: 'true' } },
    ];
  const [field = '', ...value] = answer.split('=');
  const asked: Pick<Flag, 'kind' | 'rule'>[] = [
    { kind: 'Require', rule: { field: field.trim(), equals: value.join('=').trim() || undefined } },
  ];
  const rules = answer
    ? [...asked, ...suggested.filter(({ kind, rule }) => kind === 'Exclude' && rule.field !== field.trim())]
    : suggested;
  if (rules.length > 0) {
    if (!answer) dialogue.tell(`${name}: a record will be public ${proposal}.`);
    return [
      ...comments,
      { comment: 'A record is public if every Require holds and no Exclude does.' },
      { name: 'Publish', children: rules.map(toSetting) },
    ];
  }
  if (hasSelection)
    return [{ comment: 'All that the Source selects is public. A rule can withhold more:', example: EXAMPLE }];
  dialogue.tell(
    `${name}: nothing says which records are public, so ALL will be listed. Give <Publish> a rule, or say that this is right with <Publish all="true"/>.`,
  );
  return [
    {
      comment:
        'ALL records are listed. If that is right, say so with <Publish all="true"/>. If not, name your own field:',
      example: EXAMPLE,
    },
  ];
}

/** Pictures have rights of their own, so they stay a suggestion until the administrator says where they are. */
export async function imageNodes(
  { name, suggestions: { images } }: Subject,
  wish: string | undefined,
  { dialogue, toPath }: { dialogue: Dialogue; toPath(file: string): string },
): Promise<Node[]> {
  if (!images && !wish) return [];
  const { field = 'reproduction.reference', example, flag } = images ?? {};
  if (images) dialogue.tell(`${name}: ${field} names pictures, such as ${example}.`);
  const place =
    wish ??
    (await dialogue.ask(
      "To publish them, give their folder, or an image server's URL with {0} for the name [no pictures]:",
      readPlace,
    ));
  const where = /^https?:/i.test(readPlace(place)) ? { url: place } : { path: place ? toPath(place) : 'images' };
  const setting: Setting = { name: 'Images', attributes: { field, ...where }, children: flag && [toSetting(flag)] };
  if (place)
    return [
      {
        comment:
          'The pictures in the sitemaps and on the pages. Require and Exclude in here are judged for each picture.',
      },
      setting,
    ];
  return [
    {
      comment: `${field} names pictures, such as ${example}. To publish them from a folder, or with url="…{0}…" from a server:`,
      example: setting,
    },
  ];
}

function readPlace(place: string): string {
  if (/^https?:/i.test(place) && !place.includes('{0}'))
    throw new SitemapperError('settings', "Write {0} where the picture's name goes in the image server's URL.");
  return place;
}

function toSetting({ kind, rule }: Pick<Flag, 'kind' | 'rule'>): Setting {
  return { name: kind, attributes: { ...rule } };
}
