import { ownContent } from '../../axiell/fields.js';
import { imagesIn } from '../../axiell/image-fields.js';
import type { XmlElement } from '../../axiell/record.js';
import type { Rule } from '../../domain/rules.js';
import { groupBy } from '../../platform/group-by.js';
import { folded } from '../../platform/wording.js';
import {
  ABOUT_PUBLICATION,
  ABOUT_PUBLISHING,
  NEGATION,
  NO,
  NO_FLAG,
  NOT_YET,
  PLAIN_WORD,
  plainWords,
  RESTRICTION,
  YES,
} from './vocabulary.js';

export interface Suggestions {
  /** The names of all the fields that were seen. */
  fields: string[];
  flags: Flag[];
  images?: { field: string; example: string; flags: Flag[] };
}

const MEDIA_NAME = /^(reprodu[ck]t|media|image|afbeelding|abbildung|bild|digital_reference)/i;
const IMAGE_NAMES = ['reproduction.reference', 'media.reference', 'reproduction.identifier_URL', 'digital_reference'];
const PICTURE = /\.(jpe?g|png|gif|tiff?|jp2|webp)$/i;

export function suggestFields(records: XmlElement[]): Suggestions {
  const fields = fieldNamesIn(records);
  const flags = findFlags(fields, records);
  const isOfImage = ({ field }: Flag): boolean => MEDIA_NAME.test(field);
  const candidates = fields
    .filter((name) => MEDIA_NAME.test(name))
    .map((field) => ({
      field,
      values: records.flatMap((record) => imagesIn(record, field).map(({ value }) => value)),
    }));
  const images =
    candidates.find(({ values }) => values.filter((value) => PICTURE.test(value)).length > values.length / 2) ??
    candidates.find(({ field, values }) => IMAGE_NAMES.includes(field) && values.length > 0);
  return {
    fields,
    flags: flags.filter((flag) => !isOfImage(flag)),
    images: images && { field: images.field, example: images.values[0] ?? '', flags: flags.filter(isOfImage) },
  };
}

export function fieldNamesIn(records: XmlElement[]): string[] {
  const elements = records.flatMap(({ children }) => children.flatMap((child) => [child, ...child.children]));
  return [...new Set(elements.map(({ name }) => name))];
}

/** The different values of a field, the commonest first. */
export function valuesIn(records: XmlElement[], field: string): string[] {
  const values = records.flatMap((record) => ownContent(record, field).values);
  return [...groupBy(values, folded).values()].sort((a, b) => b.length - a.length).map(([value]) => value);
}

export interface Proposal {
  kind: 'Require' | 'Exclude';
  rule: Rule;
  /** What the administrator has to know before relying on it. */
  caveat?: string;
}

/** A field that seems to say what is public. */
export interface Flag {
  field: string;
  /** The commonest first. */
  values: string[];
  /** How many of the records have it filled. */
  filled: number;
  /** Whether a tick publishes or withholds. Where its name leaves any doubt, it is only mentioned. */
  sense: 'publishes' | 'withholds' | 'unclear';
  proposals: Proposal[];
}

// A value with punctuation, such as "ja?", counts as neither yes nor no.
const says = (answer: RegExp, value: string): boolean =>
  !/[^\p{L}\p{M}\d _]/u.test(value) && answer.test(plainWords(value));
const isYes = (value: string): boolean => says(YES, value);
const isNo = (value: string): boolean => says(NO, value);
// A field with more values than this is no tick box.
const MOST_VALUES = 6;

/** The likeliest first. */
function findFlags(names: string[], records: XmlElement[]): Flag[] {
  const likelihood = ({ field, values }: Flag): number => 2 * Number(values.some(isYes)) + Number(/web/i.test(field));
  return names.flatMap((field) => flagOf(field, records) ?? []).sort((a, b) => likelihood(b) - likelihood(a));
}

function flagOf(field: string, records: XmlElement[]): Flag | undefined {
  const name = plainWords(field);
  const isRestriction = RESTRICTION.test(name);
  const isLikely = isRestriction || ABOUT_PUBLISHING.test(name);
  if (!isRestriction && (!(isLikely || ABOUT_PUBLICATION.test(name)) || NO_FLAG.test(name))) return undefined;
  const values = valuesIn(records, field);
  if (!isLikely && !values.some((value) => isYes(value) || isNo(value))) return undefined;
  const filled = records.filter((record) => ownContent(record, field).isFilled).length;
  const sense =
    isRestriction || NEGATION.test(name)
      ? 'withholds'
      : name.split(' ').every((word) => PLAIN_WORD.test(word))
        ? 'publishes'
        : 'unclear';
  const isGroup = filled > 0 && values.length === 0;
  const isText = values.length > MOST_VALUES || values.some((value) => /^(https?:|www\.)/i.test(value));
  if (isGroup || (isText && sense !== 'withholds')) return undefined;
  const proposals =
    sense === 'withholds'
      ? withholding(field, values, filled < records.length)
      : sense === 'publishes'
        ? [publishing(field, values)]
        : [];
  return { field, values: values.slice(0, MOST_VALUES), filled, sense, proposals };
}

function publishing(field: string, values: string[]): Proposal {
  const requiring = (equals: string, caveat?: string): Proposal => ({
    kind: 'Require',
    rule: { field, equals },
    caveat,
  });
  const yeses = values.filter(isYes);
  if (yeses.length > 1) return { kind: 'Require', rule: { field, oneOf: yeses } };
  if (yeses[0]) return requiring(yeses[0]);

  const others = values.filter((value) => !isNo(value));
  const [commonest] = others;
  if (commonest === undefined)
    return requiring(
      OPPOSITES[folded(values[0] ?? '')] ?? 'x',
      `No record that was read has a yes in ${field}, so none of them will be public. Check the value in its rule.`,
    );
  if (others.every(isSiteName))
    return requiring(
      commonest,
      `The values of ${field} look like the names of sites, and its rule takes the commonest, ${commonest}. Check that this is the one for the public; a <Value> for each takes several.`,
    );
  // A code or a stage of work could as well mean no, so the rule lets nothing through.
  return requiring(
    `choose from: ${others.join(', ')}`,
    `It cannot be told which value of ${field} means public, so NO record is until you write one in its rule.`,
  );
}

const OPPOSITES: Record<string, string> = {
  false: 'true',
  0: '1',
  no: 'yes',
  nee: 'ja',
  nein: 'ja',
  non: 'oui',
  onwaar: 'waar',
  falsch: 'wahr',
  faux: 'vrai',
};

function isSiteName(value: string): boolean {
  const words = plainWords(value);
  return /^\p{L}[\p{L}\d _-]{2,}$/u.test(value) && ![NEGATION, RESTRICTION, NOT_YET].some((kind) => kind.test(words));
}

/** No rule can say "exclude all but no". So unless the other values are all yeses, the no is required. */
function withholding(field: string, values: string[], hasBlanks: boolean): Proposal[] {
  const no = values.find(isNo);
  const others = values.filter((value) => !isNo(value));
  if (no === undefined) return [{ kind: 'Exclude', rule: { field } }];
  if (hasBlanks && others.length > 0 && others.every(isYes))
    return others.map((equals) => ({ kind: 'Exclude', rule: { field, equals } }));
  return [{ kind: 'Require', rule: { field, equals: no } }];
}
