import { isLabel, isSameName, type Occurrence, occurrencesOf, ownContent } from './fields.js';
import type { XmlElement } from './record.js';
import { shownValueOf } from './shown-values.js';

type Content = ReturnType<typeof ownContent>;

export interface ImageOccurrence {
  value: string;
  /** What the record says about this image in another field. */
  contentOf(field: string): Content;
}

export function imagesIn(record: XmlElement, imageField: string): ImageOccurrence[] {
  const images = occurrencesOf(record, imageField).own;

  /** Outside an image's group only the position tells whose a value is, and only if none was left out. */
  function contentByPosition(position: number, field: string): Content {
    // A group of the images' kind speaks for its own image, also when it has none.
    const isImage = (child: XmlElement): boolean =>
      images.some(({ holder, element }) =>
        holder === record ? element === child && !isSameName(field, imageField) : holder.name === child.name,
      );
    const rest = { ...record, children: record.children.filter((child) => !isImage(child)) };
    const { own, doubtful } = occurrencesOf(rest, field);
    const coded = own.map(({ element }) => element).filter((element) => !isLabel(element));
    const isUngrouped = [...images, ...own].every(({ holder }) => holder === record || holder === rest);
    if (coded.length === images.length && doubtful.length === 0 && (isUngrouped || images.length === 1))
      return ownContent({ ...record, children: coded.slice(position, position + 1) }, field);
    const { values, doubts } = ownContent(rest, field);
    return { values: [], isFilled: false, doubts: [...values, ...doubts] };
  }

  function contentOf({ holder, element }: Occurrence, position: number, field: string): Content {
    const near = holder === record ? [element] : [holder, element];
    const contents = [...near.map((each) => ownContent(each, field)), contentByPosition(position, field)];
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

/** At any depth, since a field that describes an image may lie in the linked media record. */
export function hasFieldAnywhere({ children }: XmlElement, field: string): boolean {
  return children.some(
    (child) => (isSameName(child.name, field) && child.text.trim() !== '') || hasFieldAnywhere(child, field),
  );
}
