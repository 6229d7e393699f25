import { FormatError } from '../platform/errors.js';

// A parser takes all that follows a bare &, or a section that is not closed, for a part of it, and complains where
// that ends: perhaps a million lines on. So once it has failed, the text is searched for where the trouble began.

/** XML with a mistake in it, which waiting will not mend. */
export class MalformedXml extends FormatError {}

interface Fault {
  /** Its index in the text. */
  at: number;
  reason: string;
}

export interface Place {
  line: number;
  column: number;
}

const SECTIONS: Record<string, { end: string; reason: string }> = {
  '<!--': { end: '--', reason: 'a comment is not closed by -->, or has -- in it' },
  '<![CDATA[': { end: ']]>', reason: 'a CDATA section is not closed by ]]>' },
  '<?': { end: '?>', reason: 'a <? is not closed by ?>' },
  '<!DOCTYPE': { end: '>', reason: 'the DOCTYPE is not closed' },
};
// An & at the very end may be a reference that was cut off.
const BARE_AMPERSAND = /&(?!#?[\w.:-]+;|#?\w*$)/;
const TAG = /<(?<slash>\/?)(?<name>[^\s<>/&]+)(?:[^<>"']*(?:"[^<"]*"|'[^<']*')){0,1000}[^<>"']*(?<last>>|["'][^<]*<)?/;
const MARKUP = new RegExp(String.raw`<!--|<!\[CDATA\[|<\?|<!DOCTYPE|${TAG.source}|&#?[\w.:-]*;?`, 'g');
const END_OF_RECORDS = /<\/(record|adlibXML)>/i;

/** The first mistake in text that begins at a tag and ends where the parser gave up. `around` are open before it. */
export function findFault(text: string, around: string[]): Fault | undefined {
  const open = around.map((name) => ({ name, at: -1 }));
  const ampersandIn = (from: number, to: number): Fault | undefined => {
    // Two characters more show whether the text ends there.
    const at = text.slice(from, to + 2).search(BARE_AMPERSAND);
    return at < 0 || from + at >= to ? undefined : { at: from + at, reason: 'a bare & has to be written as &amp;' };
  };
  let unclosedRecord: Fault | undefined;
  const markup = new RegExp(MARKUP);
  for (let found = markup.exec(text); found; found = markup.exec(text)) {
    const { 0: token, index: at, groups: { slash, name, last } = {} } = found;
    const section = SECTIONS[token];
    if (section) {
      const sectionEnd = text.indexOf(section.end, markup.lastIndex);
      const inside = text.slice(markup.lastIndex, sectionEnd < 0 ? undefined : sectionEnd);
      const fault = { at, reason: section.reason };
      // Without the end of a record in it, the file may merely have been cut off here.
      if (sectionEnd < 0) return END_OF_RECORDS.test(inside) ? fault : unclosedRecord;
      if (token === '<!--' ? /[^>]/.test(text.charAt(sectionEnd + 2)) : hasSwallowedRecords(inside)) return fault;
      markup.lastIndex = sectionEnd + section.end.length;
      continue;
    }
    if (last && last !== '>') return { at, reason: `a quote in <${name}> is not closed, or has a < in it` };
    const ampersand = ampersandIn(at, markup.lastIndex);
    if (ampersand) return ampersand;
    if (!name || !last || token.endsWith('/>')) continue;

    const parent = open.at(-1);
    const unclosed = parent && parent.at >= 0 ? { at: parent.at, reason: `<${parent.name}> is not closed` } : undefined;
    if (!slash) {
      if (name === 'record' && parent?.name === name) unclosedRecord ??= unclosed;
      open.push({ name, at });
    } else if (name === parent?.name) open.pop();
    else if (unclosed && open.some((each) => each.name === name)) return unclosed;
    else return parent && { at, reason: `</${name}> stands where </${parent.name}> should` };
  }
  return unclosedRecord;
}

/**
 * A CDATA section that is not closed ends with the next one. That can be well-formed, and give one record another's
 * publish field.
 */
export function hasSwallowedRecords(section: string): boolean {
  return section.includes('<![CDATA[') && END_OF_RECORDS.test(section);
}

/** Where one is after reading `text` from `place`. */
export function placeAfter({ line, column }: Place, text: string): Place {
  const lines = text.split(/\r\n|\n|\r/);
  return { line: line + lines.length - 1, column: (lines.length > 1 ? 0 : column) + (lines.at(-1)?.length ?? 0) };
}
