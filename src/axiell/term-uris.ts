import { normaliseUrl } from '../domain/links.js';
import { isPrivateName } from './private-fields.js';
import type { XmlElement } from './record.js';
import type { ShownValue, ShownValues } from './shown-values.js';

/** Hiding this field hides the URI inside every linked term and name. */
const TERM_URI = 'PID_other_URI';

const URI_NAME = /^(PID_other_URI|link_url|(\w+\.)?uri)$/i;
// These are other terms, with URIs of their own.
const OTHER_TERM = /broader|narrower|related|equivalent|use|relation/i;

/** A field's values, each with the address that a thesaurus such as the AAT has for it. */
export function termsIn(record: ShownValues, field: string): (ShownValue & { uri?: string })[] {
  return record
    .withCompanions(field, [`${field}.uri`, `${field}.${TERM_URI}`])
    .map(({ text, element, unfiltered }) => ({
      text,
      uri: uriOf(element, record, record.shows(TERM_URI) ? unfiltered.find(Boolean) : undefined),
    }));
}

/** `beside` is a URI that stands next to the value, and not in it. */
export function uriOf(term: XmlElement, record: ShownValues, beside: string | undefined): string | undefined {
  const inside = record.shows(TERM_URI) ? urisIn(term, 2) : [];
  return [beside ?? '', ...inside].map((text) => normaliseUrl(text.trim())).find(Boolean);
}

function urisIn({ attributes, children }: XmlElement, depth: number): string[] {
  const own = attributes['rdf:about'] ?? attributes.about ?? attributes['rdf:resource'] ?? attributes.resource;
  const deeper = (child: XmlElement): string[] =>
    depth > 1 && !OTHER_TERM.test(child.name) && !isPrivateName(child.name) ? urisIn(child, depth - 1) : [];
  return [own ?? '', ...children.flatMap((child) => (URI_NAME.test(child.name) ? child.text : deeper(child)))];
}
