// These keep memory flat, and lie far above what real records hold.
export const MAX_RECORD_CHARACTERS = 16_000_000;
/** A record with more counts as unreadable. An element takes some hundred bytes of memory, however short it is. */
export const MAX_RECORD_ELEMENTS = 400_000;
export const MAX_DEPTH = 100;
export const MAX_INF_BYTES = 32 * 1024 * 1024;

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  /** All the text inside, that of the children included. */
  text: string;
}

/** A record as every source delivers it: Adlib XML with field names, grouped or unstructured. */
export interface AdlibRecord {
  /** Absent if the record has no usable number. */
  priref?: number;
  /** As the source wrote it. */
  modification?: string;
  isDeleted: boolean;
  /** Axiell's record rights keep it from the public. */
  isRestricted?: boolean;
  /** The source has the record but could not give it. Only its number is known. */
  isUnreadable?: boolean;
  element: XmlElement;
  /** The `record` element, well-formed on its own. */
  xml: string;
}

/** What an element adds to the text of its parent. A paragraph or a break in a rich text parts its words. */
export function textForParent({ name, text }: XmlElement): string {
  return name.length <= 3 && /^(p|br|li|div|h[1-6])$/i.test(name) ? `\n${text}\n` : text;
}

export function toRecord(element: XmlElement, xml: string): AdlibRecord {
  const { priref, modification, deleted } = element.attributes;
  const numberIn = ({ name, text }: XmlElement): number | undefined =>
    name === 'priref' ? parsePriref(text) : undefined;
  return {
    priref: parsePriref(priref ?? '') ?? element.children.map(numberIn).find(Boolean),
    modification,
    isDeleted: saysDeleted(deleted),
    element,
    xml,
  };
}

/** Any value but a plain no, since a record that is wrongly taken for a live one would be published. */
export function saysDeleted(attribute = ''): boolean {
  return !/^\s*(false|no|0|)\s*$/i.test(attribute);
}

export function unreadableRecord(priref: number | undefined): AdlibRecord {
  return {
    priref,
    isDeleted: false,
    isUnreadable: true,
    element: { name: 'record', attributes: {}, children: [], text: '' },
    xml: '',
  };
}

export function parsePriref(text: string): number | undefined {
  return /^\s*\d{1,15}\s*$/.test(text) && Number(text) > 0 ? Number(text) : undefined;
}

/** The document that a stylesheet gets for one record. */
export function recordDocument(xml: string): string {
  return `<adlibXML><recordList>${xml}</recordList></adlibXML>`;
}
