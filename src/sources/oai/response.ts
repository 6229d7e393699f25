import type { XmlElement } from '../../axiell/record.js';
import { parseXmlTree } from '../../axiell/xml-tree.js';

export interface OaiResponse extends XmlElement {
  /** Text followed its closing tag. */
  hasTrailer?: boolean;
}

const METADATA = /<((?:\w+:)?metadata)[\s>].*?(?:<\/\1>|$)/gs;
// Finds a stray XML declaration and text after the closing tag. CDATA and comments are matched first, to be left alone.
const STRAYS = /(<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$))|<\?xml\s[^<>]*>|(<\/(?:\w+:)?OAI-PMH\s*>)(.*)/gis;

/**
 * Forgives what servers add: an XML declaration that was pasted in with a record, and text after the closing tag.
 * A record that is not well-formed, or is too large, loses its metadata, so that it does not take the rest of its page
 * with it. An answer that was cut off throws a `FormatError`.
 */
export function parseResponse(xml: string): OaiResponse {
  const sound = tryParse(xml);
  if (sound) return sound;
  let hasTrailer = false;
  const tidied = xml.replace(STRAYS, (_, literal?: string, end?: string, trailer?: string) => {
    hasTrailer ||= Boolean(trailer?.trim());
    return literal ?? end ?? '';
  });
  const withoutBroken = tidied.replace(METADATA, (metadata) => (tryParse(metadata) ? metadata : ''));
  return { ...parseXmlTree(withoutBroken, 'metadata'), hasTrailer };
}

function tryParse(xml: string): XmlElement | undefined {
  try {
    return parseXmlTree(xml, 'metadata');
  } catch {
    return undefined;
  }
}
