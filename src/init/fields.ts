import { ownContent } from '../adlib/fields.js';
import { imagesIn } from '../adlib/image-fields.js';
import type { XmlElement } from '../adlib/record.js';
import type { Rule } from '../model/publish.js';

/** A field that seems to say what is public, as the rule that it would make. */
export interface Flag {
  kind: 'Require' | 'Exclude';
  rule: Rule;
  values: string[];
  /** How many of the records have it filled. */
  filled: number;
}

export interface Suggestions {
  /** The likeliest first. */
  flags: Flag[];
  images?: { field: string; example: string; flag?: Flag };
}

const FLAG_NAME =
  /publish(?!er|ed_by|ing)|publice(er|ren)|publiek|freigabe|(^|[._])(web(site|public\w+|publish)?|online|internet|public)([._]|$)/i;
const NOT_A_FLAG = /(^|[._])(notes?|date|url|lref|text|name|quality|update|domain|year|place)([._]|$)/i;
const RESTRICTION = /embargo|confidential|vertrouwelijk|^private$/i;
const NEGATIVE = /(^|[._ -])(not?|non|niet|nicht|geen|hide|hidden|unpublish\w*)([._ -]|$)/i;
const YES = /^(x|true|1|y|yes|j|ja|oui|published?|public|web|website|online|internet)$/i;
const NO = /^(false|0|n|no|nee|nein|non)$/i;
const MEDIA_NAME = /^(reproduct|media|image|afbeelding|bild|digital_reference)/i;
const IMAGE_NAMES = ['reproduction.reference', 'media.reference', 'reproduction.identifier_URL', 'digital_reference'];
const PICTURE = /\.(jpe?g|png|gif|tiff?|jp2|webp)$/i;
// A field with more values than this is not a flag.
const MOST_VALUES = 6;

export function suggestFields(records: XmlElement[]): Suggestions {
  const names = [
    ...new Set(
      records.flatMap(({ children }) =>
        children.flatMap((child) => [child, ...child.children]).map(({ name }) => name),
      ),
    ),
  ];
  const flags = names
    .filter((name) => RESTRICTION.test(name) || (FLAG_NAME.test(name) && !NOT_A_FLAG.test(name)))
    .flatMap((name) => flagOf(name, records) ?? [])
    .sort((a, b) => Number(/web/i.test(b.rule.field)) - Number(/web/i.test(a.rule.field)));
  const isOfImage = ({ rule }: Flag): boolean => MEDIA_NAME.test(rule.field);

  const pictures = names
    .filter((name) => MEDIA_NAME.test(name) || IMAGE_NAMES.includes(name))
    .map((field) => ({
      field,
      values: records.flatMap((record) => imagesIn(record, field).map(({ value }) => value)),
    }));
  const images =
    pictures.find(
      ({ values }) => values.length > 0 && values.filter((value) => PICTURE.test(value)).length > values.length / 2,
    ) ?? pictures.find(({ field, values }) => IMAGE_NAMES.includes(field) && values.length > 0);
  return {
    flags: flags.filter((flag) => !isOfImage(flag)),
    images: images && { field: images.field, example: images.values[0] ?? '', flag: flags.find(isOfImage) },
  };
}

function flagOf(field: string, records: XmlElement[]): Flag | undefined {
  const isGroup = records.some(({ children }) =>
    children.some(
      ({ name, children: inner }) =>
        name === field && inner.some((each) => FLAG_NAME.test(each.name) && each.name !== field),
    ),
  );
  const contents = records.map((record) => ownContent(record, field));
  const values = [...new Set(contents.flatMap((content) => content.values))];
  const isNegative = NEGATIVE.test(field) || RESTRICTION.test(field);
  if (isGroup || (values.length > MOST_VALUES && !isNegative)) return undefined;
  const filled = contents.filter(({ isFilled }) => isFilled).length;
  const yes = values.find((value) => YES.test(value));
  const excluded = values.some((value) => NO.test(value)) ? (yes ?? 'true') : undefined;
  // Where no value says yes, the rule lets nothing through, and the administrator has to choose.
  return {
    kind: isNegative ? 'Exclude' : 'Require',
    rule: { field, equals: isNegative ? excluded : (yes ?? 'x') },
    values: values.slice(0, MOST_VALUES),
    filled,
  };
}
