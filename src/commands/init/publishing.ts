import { isAmong } from '../../axiell/fields.js';
import type { XmlElement } from '../../axiell/record.js';
import { describeRule } from '../../domain/rules.js';
import { SitemapperError } from '../../platform/errors.js';
import { folded, shortened } from '../../platform/wording.js';
import { accessNodes } from './access.js';
import type { Dialogue, Node, Setting } from './plan.js';
import { type Flag, type Proposal, type Suggestions, valuesIn } from './suggestions.js';
import { NO } from './vocabulary.js';

const EXAMPLE: Setting = {
  name: 'Publish',
  children: [{ name: 'Require', attributes: { field: 'publish_to_web', equals: 'x' } }],
};

interface Subject {
  name: string;
  suggestions: Suggestions;
  records: XmlElement[];
  hasSelection: boolean;
  isLive: boolean;
}

/** What is public. The flags that the records have are used unless the administrator says otherwise. */
export async function publishNodes(subject: Subject, given: string | undefined, dialogue: Dialogue): Promise<Node[]> {
  const { name, suggestions, records, hasSelection, isLive } = subject;
  const sampled = records.length;
  const tell = (line: string): void => dialogue.tell(`${name}: ${line}`);
  const comments = [
    ...suggestions.flags.map((flag) => ({ comment: describeFlag(flag, sampled) })),
    ...accessNodes(suggestions.fields, records),
  ];
  for (const { comment } of comments) tell(comment);
  const { permission, restrictions } = proposalsOf(suggestions.flags);
  const proposed = [...permission, ...restrictions];
  const answer =
    given ??
    (await dialogue.ask(
      `Which records of ${name} are public? Give field=value, or "all"${proposed.length > 0 ? ` [${describe(proposed)}]` : ''}:`,
      readRule,
    ));
  const publish = (rules: Proposal[]): Setting => ({ name: 'Publish', children: rules.map(toSetting) });
  const withRules = (rules: Proposal[]): Node[] => {
    tell(`a record will be public ${describe(rules)}.`);
    const caveats = caveatsOf(rules);
    for (const { comment } of caveats) tell(comment);
    return [
      ...comments,
      ...caveats,
      { comment: 'A record is public if every Require holds and no Exclude does.' },
      publish(rules),
    ];
  };

  if (/^all$/i.test(answer))
    return [
      ...comments,
      { comment: 'Every record that the source gives is public.' },
      { name: 'Publish', attributes: { all: 'true' } },
    ];
  if (!/^(y|yes)?$/i.test(answer)) {
    const [field = '', ...value] = answer.split('=').map((part) => part.trim());
    const equals = value.join('=') || undefined;
    return withRules([
      { kind: 'Require', rule: { field, equals }, caveat: doubtAbout(field, equals, subject) },
      ...restrictions.filter(({ rule }) => rule.field !== field),
    ]);
  }
  if (permission.length > 0 || (hasSelection && restrictions.length > 0)) return withRules(proposed);
  if (hasSelection)
    return [
      ...comments,
      { comment: 'All that the Source selects is public. A rule can withhold more:', example: EXAMPLE },
    ];

  tell(
    `${sampled > 0 ? 'nothing says which records are public' : 'no record was read to find a publish field in'}, so ALL will be listed that no rule withholds. Give <Publish> a rule, or say that this is right with <Publish all="true"/>.`,
  );
  // Not for a live source: any rule would switch on its built-in page, and it may be full of unpublished records.
  if (restrictions.length > 0 && !isLive) return withRules(restrictions);
  const comment =
    'ALL records are listed. If that is right, say so with <Publish all="true"/>. If not, name your own field:';
  return [
    ...comments,
    { comment, example: { ...EXAMPLE, children: [...(EXAMPLE.children ?? []), ...restrictions.map(toSetting)] } },
  ];
}

/** "No" refuses the proposal. Taken for a field's name, it would withhold every record. */
function readRule(answer: string): string {
  if (NO.test(folded(answer)))
    throw new SitemapperError('settings', 'Then give the field that makes a record public, such as publish_to_web=x.');
  return answer;
}

/** For a rule that the administrator gave, and that no record fits. */
function doubtAbout(field: string, equals: string | undefined, { suggestions, records }: Subject): string | undefined {
  if (records.length === 0) return undefined;
  const none = `None of the ${records.length} records that were read has`;
  if (!isAmong(field, suggestions.fields)) return `${none} ${field}. Check its spelling.`;
  const values = valuesIn(records, field);
  if (equals === undefined || values.some((value) => folded(value) === folded(equals))) return undefined;
  return `${none} "${equals}" in ${field}. They have: ${shortened(values.join(', '), 200) || 'nothing'}.`;
}

function caveatsOf(rules: Proposal[]): { comment: string }[] {
  return rules.flatMap(({ caveat }) => (caveat ? { comment: caveat } : []));
}

function proposalsOf(flags: Flag[]): { permission: Proposal[]; restrictions: Proposal[] } {
  return {
    permission: flags.find(({ sense }) => sense === 'publishes')?.proposals ?? [],
    restrictions: flags.filter(({ sense }) => sense === 'withholds').flatMap(({ proposals }) => proposals),
  };
}

function describeFlag({ field, values, filled, sense }: Flag, sampled: number): string {
  const seen = `${field} is filled in ${filled} of the ${sampled} records that were read${values.length > 0 ? `, with: ${values.join(', ')}` : ''}.`;
  return sense === 'unclear' ? `${seen} Its name does not tell what that means, so no rule uses it.` : seen;
}

function describe(rules: Proposal[]): string {
  return rules.map(({ kind, rule }) => `${kind === 'Require' ? 'only if' : 'not if'} ${describeRule(rule)}`).join(', ');
}

function toSetting({ kind, rule: { field, equals, oneOf } }: Proposal): Setting {
  return { name: kind, attributes: { field, equals }, children: oneOf?.map((text) => ({ name: 'Value', text })) };
}

/** Pictures have rights of their own, so they stay a suggestion until the administrator says where they are. */
export async function imageNodes(
  { name, suggestions: { images } }: Subject,
  given: string | undefined,
  { dialogue, toPath }: { dialogue: Dialogue; toPath(file: string): string },
): Promise<Node[]> {
  if (!images && !given) return [];
  const { field = 'reproduction.reference', example, flags = [] } = images ?? {};
  const proposals = Object.values(proposalsOf(flags)).flat();
  const rules = proposals.map(toSetting);
  if (images) dialogue.tell(`${name}: ${field} names pictures, such as ${example}.`);
  const place =
    given ??
    (await dialogue.ask(
      "To publish them, give their folder, or an image server's URL with {0} for the name [no pictures]:",
      readPlace,
    ));
  const where = /^https?:/i.test(readPlace(place)) ? { url: place } : { path: place ? toPath(place) : 'images' };
  const setting: Setting = {
    name: 'Images',
    attributes: { field, ...where },
    children: rules.length > 0 ? rules : undefined,
  };
  const caveats = place ? caveatsOf(proposals) : [];
  for (const { comment } of caveats) dialogue.tell(`${name}: ${comment}`);
  if (place)
    return [
      ...caveats,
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
