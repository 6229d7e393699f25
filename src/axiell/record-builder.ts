import { escapeXml } from '../platform/escape.js';
import { groupBy } from '../platform/group-by.js';
import { replaceIllegalCharacters } from '../platform/xml-characters.js';
import type { FieldDefinition } from './common-fields.js';
import { isAmong, isSameName } from './fields.js';
import { type AdlibRecord, toRecord, type XmlElement } from './record.js';
import { withoutRtf } from './rtf.js';

/** One value, from a source that has fields but no Adlib XML. */
export interface FieldValue {
  field: Omit<FieldDefinition, 'tag' | 'translatedNames'>;
  occurrence: number;
  text: string;
  language?: string;
  isInvariant?: boolean;
}

export function element(
  name: string,
  content: string | XmlElement[],
  attributes: Record<string, string> = {},
): XmlElement {
  const children = typeof content === 'string' ? [] : content;
  const text = typeof content === 'string' ? content : children.map((child) => child.text).join('');
  return { name: xmlName(name), attributes, children, text };
}

/** A heading, tag or column name as an element's name: what XML does not allow becomes `_`. */
export function xmlName(name: string): string {
  const legal = name.trim().replace(/[^\w.\-\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0388-\u1fff\u3041-\ud7a3]/g, '_');
  return /^[\d.-]|^$/.test(legal) ? `_${legal}` : legal;
}

export function buildRecord(
  priref: number | undefined,
  modification: string | undefined,
  fields: XmlElement[],
): AdlibRecord {
  const attributes = { ...(priref && { priref: String(priref) }), ...(modification && { modification }) };
  const record = element('record', fields, attributes);
  return { ...toRecord(record, replaceIllegalCharacters(serialise(record))), priref };
}

/** Lays values out as grouped Adlib XML does: a wrapper for each occurrence of a group. */
export function groupFields(values: FieldValue[]): XmlElement[] {
  const occurrences = groupBy(
    values.toSorted((a, b) => a.occurrence - b.occurrence),
    ({ field, occurrence }) => `${field.name} ${occurrence}`,
  );
  const wrappers = groupBy([...occurrences.values()], ([{ field, occurrence }]) =>
    field.group ? `${field.group} ${occurrence}` : '',
  );
  return [...wrappers.values()].flatMap((members) => {
    const { group } = members[0][0].field;
    return group ? element(group, members.map(toField)) : withGapsMarked(members);
  });
}

/** Outside a group only its position ties a role to a maker, so one that follows a missing occurrence says which it is. */
function withGapsMarked(occurrences: [FieldValue, ...FieldValue[]][]): XmlElement[] {
  const counts = new Map<string, number>();
  return occurrences.map((translations) => {
    const [{ field, occurrence }] = translations;
    const position = (counts.get(field.name) ?? 0) + 1;
    counts.set(field.name, position);
    const written = toField(translations);
    return occurrence > position ? { ...written, attributes: { occurrence: String(occurrence) } } : written;
  });
}

/** An occurrence has one value, or one for each language. */
function toField(translations: [FieldValue, ...FieldValue[]]): XmlElement {
  const [{ field, text, language }] = translations;
  if (field.isEnumeration && text !== '') {
    const labels = field.options?.find(({ code }) => code === text)?.labels ?? [];
    const labelled = labels.flatMap((label, at) => (label ? element('value', label, { lang: String(at) }) : []));
    return element(field.name, [element('value', text, { lang: 'neutral' }), ...labelled]);
  }
  if (!language && translations.length === 1) return element(field.name, withoutRtf(text));
  return element(
    field.name,
    translations.map(({ text, language = '', isInvariant }) =>
      element('value', withoutRtf(text), { lang: language, ...(isInvariant && { invariant: 'true' }) }),
    ),
  );
}

function serialise({ name, attributes, children, text }: XmlElement): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeXml(value)}"`);
  return `<${name}${written.join('')}>${contentOf(children, text)}</${name}>`;
}

/** An element's own text is what lies between that of its children. Where all of it is indentation, it is left out. */
function contentOf(children: XmlElement[], text: string): string {
  if (children.length === 0) return escapeXml(text);
  const between: string[] = [];
  let at = 0;
  for (const child of children) {
    const start = text.indexOf(child.text, at);
    between.push(text.slice(at, start));
    at = start + child.text.length;
  }
  between.push(text.slice(at));
  if (between.every((own) => own === '' || (own.includes('\n') && own.trim() === '')))
    return children.map(serialise).join('');
  return between.map((own, next) => escapeXml(own) + (children[next] ? serialise(children[next]) : '')).join('');
}

/**
 * The fields that a tag or heading fills: the one that it stands for, and one of its own name if a rule uses that.
 * What is unknown keeps its name.
 */
export function fieldsFor(
  written: string,
  known: FieldDefinition | undefined,
  ruleFields: string[],
): FieldValue['field'][] {
  const asWritten = { name: xmlName(written) };
  if (!known) return [asWritten];
  const isRuleName = isAmong(asWritten.name, ruleFields) && !isSameName(known.name, asWritten.name);
  return isRuleName ? [known, asWritten] : [known];
}

/** A tag that begins with a digit is written with `_` in front, as its element is. */
export function isTag(field: string): boolean {
  return /^(_\d.|..)$/.test(field);
}
