import type { FieldContent } from '../domain/rules.js';
import { isLabel, isSameName, type Occurrence, occurrencesOf, ownContent } from './fields.js';
import type { XmlElement } from './record.js';
import { shownValueOf } from './shown-values.js';

// The time to judge a record's pictures grows with the square of their number. A record with more shows none, because
// a list that is cut short could lose the occurrence that withholds one of the rest.
const MAX_OCCURRENCES = 3000;
const MAX_DOUBTS = 20;

interface ImageOccurrence {
  value: string;
  /** What the record says about this image in another field. */
  contentOf(field: string): FieldContent;
}

export function imagesIn(record: XmlElement, imageField: string): ImageOccurrence[] {
  const images = occurrencesOf(record, imageField).own;
  if (images.length > MAX_OCCURRENCES) return [];

  const byPosition = new Map<string, (position: number) => FieldContent>();

  function contentOf({ holder, element }: Occurrence, position: number, field: string): FieldContent {
    const near = holder === record ? [element] : [holder, element];
    const contentAt = byPosition.get(field) ?? contentsByPosition(record, images, field, isSameName(field, imageField));
    byPosition.set(field, contentAt);
    const contents = [...near.map((each) => ownContent(each, field)), contentAt(position)];
    return {
      values: contents.flatMap(({ values }) => values),
      isFilled: contents.some(({ isFilled }) => isFilled),
      doubts: contents.flatMap(({ doubts }) => doubts),
    };
  }

  return images.flatMap((image, position) => {
    const value = shownValueOf(image.element, 'en')?.text;
    return value ? { value, contentOf: (field: string) => contentOf(image, position, field) } : [];
  });
}

/** Outside an image's group only the position tells whose a value is, and only if none was left out. */
function contentsByPosition(
  record: XmlElement,
  images: Occurrence[],
  field: string,
  isImageField: boolean,
): (position: number) => FieldContent {
  // A field inside a picture's group is about that picture alone, also where the group has no picture.
  const groupNames = new Set(images.flatMap(({ holder }) => (holder === record ? [] : holder.name)));
  const elements = new Set(isImageField ? [] : images.map(({ element }) => element));
  const rest = {
    ...record,
    children: record.children.filter((child) => !groupNames.has(child.name) && !elements.has(child)),
  };
  const { own, doubtful } = occurrencesOf(rest, field);
  const coded = own.map(({ element }) => element).filter((element) => !isLabel(element));
  const isUngrouped = groupNames.size === 0 && own.every(({ holder }) => holder === rest);
  if (coded.length === images.length && doubtful.length === 0 && (isUngrouped || images.length === 1))
    return (position) => ownContent({ ...record, children: coded.slice(position, position + 1) }, field);
  const { values, doubts } = ownContent(rest, field);
  const distinct = [...new Set([...values, ...doubts])];
  // Undefined stands for any value, and saves holding thousands against each image.
  const unplaced = { values: [], isFilled: false, doubts: distinct.length > MAX_DOUBTS ? [undefined] : distinct };
  return () => unplaced;
}

/** At any depth, since a field that describes an image may lie in the linked media record. */
export function hasFieldAnywhere({ children }: XmlElement, field: string): boolean {
  return children.some(
    (child) => (isSameName(child.name, field) && child.text.trim() !== '') || hasFieldAnywhere(child, field),
  );
}
