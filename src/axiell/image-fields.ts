import type { FieldContent } from '../domain/rules.js';
import { groupBy } from '../platform/group-by.js';
import { isLabel, isSameName, occurrencesOf, ownContent } from './fields.js';
import { byPlace, type Occurrence } from './places.js';
import type { XmlElement } from './record.js';
import { shownValueOf } from './shown-values.js';

// The time to judge a record's pictures grows with the square of their number. A record with more shows none, because
// a list that is cut short could lose the occurrence that withholds one of the rest.
const MAX_OCCURRENCES = 3000;
const MAX_DOUBTS = 20;

export interface ImageOccurrence {
  value: string;
  /** What the record says about this image in another field. */
  contentOf(field: string): FieldContent;
  /**
   * The element whose field speaks of this image and of no other: its linked record, else its group, else the
   * occurrence at its position. Undefined if the record has that field, and nobody can tell whose it is.
   */
  holderOf(field: string): XmlElement | undefined;
}

/**
 * An ungrouped field's value at each image's position; or, if positions cannot be matched, all its values as doubts.
 */
type Positions =
  | {
      holderAt(position: number): XmlElement;
      /** Some value cannot be read, such as a link without a term, and may be that of a position that looks empty. */
      hasUnknown: boolean;
    }
  | { unplaced: FieldContent };

export function imagesIn(record: XmlElement, imageField: string): ImageOccurrence[] {
  const images = occurrencesOf(record, imageField).own;
  if (images.length > MAX_OCCURRENCES) return [];

  const byHolder = groupBy(images, ({ holder }) => holder);
  const known = new Map<XmlElement, Map<string, Positions>>();

  function positionsIn(field: string, holder = record, members = images): Positions {
    const byField = known.get(holder) ?? new Map<string, Positions>();
    const positions = byField.get(field) ?? positionsOf(holder, members, field, isSameName(field, imageField));
    known.set(holder, byField.set(field, positions));
    return positions;
  }

  /** A group of several images is read as an unstructured record is. */
  function contentInGroup(image: Occurrence, field: string): FieldContent {
    const members = byHolder.get(image.holder) ?? [image];
    if (members.length === 1) return ownContent(image.holder, field);
    return contentAt(positionsIn(field, image.holder, members), members.indexOf(image), field);
  }

  function contentOf(image: Occurrence, position: number, field: string): FieldContent {
    const contents = [
      ...(image.holder === record ? [] : [contentInGroup(image, field)]),
      ownContent(image.element, field),
      contentAt(positionsIn(field), position, field),
    ];
    return {
      values: contents.flatMap(({ values }) => values),
      isFilled: contents.some(({ isFilled }) => isFilled),
      doubts: contents.flatMap(({ doubts }) => doubts),
    };
  }

  function holderOf({ holder, element }: Occurrence, position: number, field: string): XmlElement | undefined {
    if (hasOccurrence(element, field)) return element;
    const isShared = byHolder.get(holder)?.length !== 1;
    if (holder !== record && hasOccurrence(holder, field)) return isShared ? undefined : holder;
    const positions = positionsIn(field);
    if ('holderAt' in positions) return positions.holderAt(position);
    return positions.unplaced.doubts.length === 0 ? element : undefined;
  }

  return images.flatMap((image, position) => {
    const value = shownValueOf(image.element, 'en')?.text;
    if (!value) return [];
    return {
      value,
      contentOf: (field: string) => contentOf(image, position, field),
      holderOf: (field: string) => holderOf(image, position, field),
    };
  });
}

/** An empty occurrence counts, since it says that this image has no value. So does a link's number without its term. */
function hasOccurrence(holder: XmlElement, field: string): boolean {
  return [field, `${field}.lref`].some((name) => Object.values(occurrencesOf(holder, name)).flat().length > 0);
}

/** An ungrouped value belongs to the image at the same position, but only if both fields have the same positions. */
function positionsOf(record: XmlElement, images: Occurrence[], field: string, isImageField: boolean): Positions {
  const rest = withoutImages(record, images, isImageField);
  const { own, doubtful } = occurrencesOf(rest, field);
  const isUngrouped = images.every(({ holder }) => holder === record) && own.every(({ holder }) => holder === rest);
  const [ofImages, ofField] = [images, codedIn(own)].map(placesInOneHolder);
  const areAlike = ofImages && ofField && Object.keys(ofImages).join() === Object.keys(ofField).join();
  const { values, doubts } = ownContent(rest, field);
  if (areAlike && doubtful.length === 0 && (isUngrouped || images.length === 1)) {
    const beside = new Map(ofImages.flatMap((translations, at) => translations.map((each) => [each, ofField[at]])));
    const children = images.map(({ element }) => beside.get(element));
    return {
      holderAt: (position) => ({ ...record, children: children[position] ?? [] }),
      hasUnknown: doubts.includes(undefined),
    };
  }
  const distinct = [...new Set([...values, ...doubts])];
  // Undefined stands for any value, and saves holding thousands against each image.
  return { unplaced: { values: [], isFilled: false, doubts: distinct.length > MAX_DOUBTS ? [undefined] : distinct } };
}

function contentAt(positions: Positions, position: number, field: string): FieldContent {
  if ('unplaced' in positions) return positions.unplaced;
  const content = ownContent(positions.holderAt(position), field);
  return positions.hasUnknown && content.values.length === 0 ? { ...content, doubts: [undefined] } : content;
}

/** A field inside a picture or its group is about that picture alone, also where the group has no picture. */
function withoutImages(record: XmlElement, images: Occurrence[], isImageField: boolean): XmlElement {
  const groupNames = new Set(images.flatMap(({ holder }) => (holder === record ? [] : holder.name)));
  const elements = new Set(isImageField ? [] : images.map(({ element }) => element));
  return {
    ...record,
    children: record.children.filter((child) => !groupNames.has(child.name) && !elements.has(child)),
  };
}

function codedIn(occurrences: Occurrence[]): Occurrence[] {
  return occurrences.filter(({ element }) => !isLabel(element));
}

/** Undefined also where a language has fewer values than another, and they do not say which occurrences they are. */
function placesInOneHolder(occurrences: Occurrence[]): XmlElement[][] | undefined {
  const [only, other] = byPlace(occurrences).values();
  const areNumbered = occurrences.every(({ element }) => element.attributes.occurrence !== undefined);
  const isSure = areNumbered || only?.every(({ length }) => length === only[0]?.length);
  return isSure && !other ? only : undefined;
}

/** At any depth, since a field that describes an image may lie in the linked media record. */
export function hasFieldAnywhere({ children }: XmlElement, field: string): boolean {
  return children.some(
    (child) => (isSameName(child.name, field) && child.text.trim() !== '') || hasFieldAnywhere(child, field),
  );
}
