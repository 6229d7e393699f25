import { imagesIn } from '../../axiell/image-fields.js';
import type { XmlElement } from '../../axiell/record.js';
import { type Flag, findFlags } from './flags.js';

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
