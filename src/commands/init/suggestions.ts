import { ownContent } from '../../axiell/fields.js';
import { imagesIn } from '../../axiell/image-fields.js';
import type { XmlElement } from '../../axiell/record.js';
import type { Rule } from '../../domain/rules.js';
import { wordsOf } from './choose.js';

export interface Suggestions {
  /** The names of all the fields that were seen. */
  fields: string[];
  flags: Flag[];
  images?: { field: string; example: string; flags: Flag[] };
}

const MEDIA_NAME = /^(reproduct|media|image|afbeelding|bild|digital_reference)/i;
const IMAGE_NAMES = ['reproduction.reference', 'media.reference', 'reproduction.identifier_URL', 'digital_reference'];
const PICTURE = /\.(jpe?g|png|gif|tiff?|jp2|webp)$/i;

export function suggestFields(records: XmlElement[]): Suggestions {
  const fields = [
    ...new Set(
      records.flatMap(({ children }) =>
        children.flatMap((child) => [child, ...child.children]).map(({ name }) => name),
      ),
    ),
  ];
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

export interface Proposal {
  kind: 'Require' | 'Exclude';
  rule: Rule;
}

/** A field that seems to say what is public. */
export interface Flag {
  field: string;
  values: string[];
  /** How many of the records have it filled. */
  filled: number;
  /** Whether a tick publishes or withholds. Where its name leaves any doubt, it is only mentioned. */
  sense: 'publishes' | 'withholds' | 'unclear';
  proposals: Proposal[];
}

const ABOUT_PUBLISHING =
  /publish(?!er)|publice[er]|publiek|freigabe|\b(web|website|webpublica\w+|online|internet|public)\b/;
const NO_FLAG = /\b(notes?|date|url|lref|text|name|quality|update|domain|year|place|by)\b/;
const PLAIN_WORD =
  /^(publish|published|public|publiceren|publiek|freigabe|web(site|publica\w+|publish)?|online|internet|to|on|for|op|naar|voor|is|ok|show|reproduction|media|image)$/;
const RESTRICTION = /embargo|confidential|vertrouwelijk|^private$/;
const NEGATION =
  /\b(not?|non|un|niet|nicht|geen)(\b|publi|web|online)|\b(hide|hidden|exclu|restrict|block|private|suppress|gesperrt)/;
const YES = /^(x|true|1|y|yes|j|ja|oui|published?|public|web|website|online|internet)$/i;
const NO = /^(false|0|n|no|nee|nein|non)$/i;
// A field with more values than this is no tick box.
const MOST_VALUES = 6;

/** The likeliest first. */
function findFlags(names: string[], records: XmlElement[]): Flag[] {
  const likelihood = ({ field, values }: Flag): number =>
    2 * Number(values.some((value) => YES.test(value))) + Number(/web/i.test(field));
  return names.flatMap((field) => flagOf(field, records) ?? []).sort((a, b) => likelihood(b) - likelihood(a));
}

function flagOf(field: string, records: XmlElement[]): Flag | undefined {
  const words = wordsOf(field);
  const name = words.join(' ');
  const isRestriction = RESTRICTION.test(name);
  if (!isRestriction && (!ABOUT_PUBLISHING.test(name) || NO_FLAG.test(name))) return undefined;
  const contents = records.map((record) => ownContent(record, field));
  const values = [...new Set(contents.flatMap((content) => content.values))];
  const filled = contents.filter(({ isFilled }) => isFilled).length;
  const sense =
    isRestriction || NEGATION.test(name)
      ? 'withholds'
      : words.every((word) => PLAIN_WORD.test(word))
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

/** Where no value says yes, the rule lets nothing through, and the administrator has to choose. */
function publishing(field: string, values: string[]): Proposal {
  const yeses = values.filter((value) => YES.test(value));
  const isAnyTick = yeses.length > 1 && yeses.length === values.length;
  return { kind: 'Require', rule: { field, equals: isAnyTick ? undefined : (yeses[0] ?? 'x') } };
}

/** A rule cannot say "anything but no". Where the other values cannot be listed, it asks for the no. */
function withholding(field: string, values: string[], hasBlanks: boolean): Proposal[] {
  const no = values.find((value) => NO.test(value));
  const others = values.filter((value) => !NO.test(value));
  if (no === undefined) return [{ kind: 'Exclude', rule: { field } }];
  if (hasBlanks && others.length > 0 && others.every((value) => YES.test(value)))
    return others.map((equals) => ({ kind: 'Exclude', rule: { field, equals } }));
  return [{ kind: 'Require', rule: { field, equals: no } }];
}
