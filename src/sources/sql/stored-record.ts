import { FormatError } from '../../adlib/format-error.js';
import type { Inf } from '../../adlib/inf.js';
import { parseXmlTree } from '../../adlib/xml-tree.js';

/** One `<field tag occ lang>` of the XML that Axiell keeps in the `data` column. */
export interface StoredValue {
  tag: string;
  occurrence: number;
  language?: string;
  text: string;
}

/** Undefined if the column holds no record. */
export function parseStoredRecord(data: unknown): StoredValue[] | undefined {
  try {
    const record = typeof data === 'string' ? parseXmlTree(data) : undefined;
    if (record?.name !== 'record') return undefined;
    return record.children.map(({ attributes: { tag = '', occ, lang }, text }) => ({
      tag,
      occurrence: Number(occ) || 1,
      language: lang || undefined,
      text,
    }));
  } catch (error) {
    if (error instanceof FormatError) return undefined;
    throw error;
  }
}

/**
 * SQL bypasses Axiell's record rights, and which role the public has is not known. So a record counts as restricted
 * if it lists anyone at all. An owner alone is no restriction.
 */
export function isRestricted(values: StoredValue[], rights: Inf['rights']): boolean {
  if (!rights.isOn) return false;
  if (rights.defaultAccess === 'none' || rights.defaultAccess === 'unknown' || rights.usersTag === '') return true;
  return values.some(({ tag, text }) => tag === rights.usersTag && text.trim() !== '');
}
