import { parseXmlTree } from '../../axiell/xml-tree.js';
import { FormatError } from '../../platform/errors.js';
import { numberOf, type Row } from './queries.js';

/** One `<field tag occ lang>` of the XML that Axiell keeps in the `data` column. */
export interface StoredValue {
  tag: string;
  occurrence: number;
  language?: string;
  /** The translation that stands in for those that are missing. */
  isInvariant?: boolean;
  text: string;
  /** It is from a field that is closed to the public. */
  isHidden?: boolean;
}

export interface StoredRecord {
  priref: number;
  values: StoredValue[];
  /** The tags whose value lies in another record that may not or cannot be read. */
  unknownTags: Set<string>;
}

/** Undefined if the row's `data` holds no record. */
export function parseStoredRecord(row: Row): StoredRecord | undefined {
  try {
    const record = typeof row.data === 'string' ? parseXmlTree(row.data) : undefined;
    if (record?.name !== 'record') return undefined;
    const values = record.children.map(({ attributes: { tag = '', occ, lang, invariant = '' }, text }) => ({
      tag,
      occurrence: Number(occ) || 1,
      language: lang || undefined,
      isInvariant: /^(true|1)$/i.test(invariant),
      text,
    }));
    return { priref: numberOf(row), values, unknownTags: new Set() };
  } catch (error) {
    if (error instanceof FormatError) return undefined;
    throw error;
  }
}
