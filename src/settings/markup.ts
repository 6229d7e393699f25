import { XMLParser } from 'fast-xml-parser';
import { SyntaxValidator } from 'fast-xml-validator';
import { MAX_DEPTH } from '../axiell/record.js';
import { messageOf } from '../platform/errors.js';
import { lineBreaksOf, replaceIllegalCharacters } from '../platform/xml-characters.js';
import type { Position, Problems } from './problems.js';

/** An element, with its names as they were typed. */
export interface Element {
  name: string;
  line: number;
  text: string;
  attributes: [name: string, value: string][];
  children: Element[];
}

/** Whether an element of the one name may hold one of the other. */
type MayHold = (parent: string, child: string) => boolean;

/** With `preserveOrder`, a node has its content under its own name, and its attributes under `:@`. */
type ParsedNode = Record<string, ParsedNode[]> & {
  '#text'?: string;
  ':@'?: Record<string, string>;
  [POSITION]?: { startIndex: number };
};

const POSITION: unique symbol = XMLParser.getMetaDataSymbol() as never;
const parser = new XMLParser({
  preserveOrder: true,
  captureMetaData: true,
  ignoreAttributes: [/^(xmlns$|xmlns:|xsi:|xml:)/],
  attributeNamePrefix: '',
  parseTagValue: false,
  trimValues: false,
  // For `&#233;`. HTML's named entities never arrive, because their & has been escaped.
  htmlEntities: true,
});
const validator = new SyntaxValidator({ multipleRoots: false, invalidCharSequence: { tagValue: true } });

const SYNTAX_CURE = 'Check the angle brackets, and that each attribute value has a straight quote at both ends.';

/** The outermost element of a mapper.xml as people type it. */
export function parseMarkup(typed: string, mayHold: MayHold, problems: Problems): Element {
  const xml = new Repair(mayHold, problems).of(replaceIllegalCharacters(typed).replace(/\r\n?/g, '\n'));
  let line = 1;
  let counted = 0;

  function toElements(nodes: ParsedNode[]): Element[] {
    return nodes.flatMap((node) => {
      const name = Object.keys(node).find((key) => key !== ':@' && key !== '#text');
      if (name === undefined) return [];
      const start = node[POSITION]?.startIndex ?? counted;
      line += lineBreaksOf(xml.slice(counted, start)).length;
      counted = start;
      const content = node[name] ?? [];
      const text = content.map((child) => child['#text'] ?? '').join('');
      return { name, line, text, attributes: Object.entries(node[':@'] ?? {}), children: toElements(content) };
    });
  }

  try {
    // The parser alone passes over what it cannot read, such as equals=x, and that would change a rule.
    validator.validate(xml);
    return toElements(parser.parse(xml))[0] as Element;
  } catch (error) {
    const { line = 1, code = '' } = error as { line?: number; code?: string };
    // The validator's own words would quote the piece, which may be part of a password.
    const reason = code.includes('Attr') ? 'an attribute is given twice, or not as name="value".' : messageOf(error);
    return problems.stop({ line, label: 'The file' }, `is not well-formed XML here: ${reason} ${SYNTAX_CURE}`);
  }
}

const TOKEN = new RegExp(
  [
    /<!--[\s\S]*?(?:-->|$)/,
    /<\?[\s\S]*?(?:\?>|$)/,
    /<!\[CDATA\[[\s\S]*?\]\]>/,
    /<!DOCTYPE[^<>[]*(?:\[[^\]]*\]\s*)?>/,
    /<(\/?)([^\s<>/!?]+)(?![^\s<>/!?])(?:"[^"<]*"|'[^'<]*'|[^<>"'])*>/,
    /[^<]+|</,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
/** A start tag, up to the first attribute that is not whole. */
const SOUND_START = /^<([\w:.-]+)(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*')(?=\s|\/?>))*(?:\s+(?=[^\s<]))?/;
const BARE_AMPERSAND = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)/g;
const DEEP_LINK = /^(RedirectUrl|BaseUrl)$/i;

interface Tag {
  name: string;
  line: number;
  /** The closing tags that are put before it. */
  before: string[];
  children: Tag[];
}

/**
 * Turns mapper.xml as people type it into XML that a strict parser takes, with every line where it was.
 * A wrong or missing closing tag is reported and mended, so that the rest of the file can be checked too.
 */
class Repair {
  private readonly pieces: (string | string[])[] = [];
  private readonly open: Tag[] = [];
  private line = 1;

  constructor(
    private readonly mayHold: MayHold,
    private readonly problems: Problems,
  ) {}

  of(text: string): string {
    for (const { 0: token, 1: slash, 2: name, index } of text.matchAll(TOKEN)) {
      if (name && slash) this.close(name, token);
      else if (name) this.start(name, token);
      else if (token.startsWith('<!--') || token.startsWith('<?')) this.dropComment(token);
      else if (token.startsWith('<![CDATA[') && this.open.length > 0) this.pieces.push(token);
      else if (token.startsWith('<!DOCTYPE') && this.open.length === 0) this.pieces.push(lineBreaksOf(token));
      else if (token.startsWith('<')) this.refuseTag(text.slice(index));
      else this.pieces.push(token.replace(BARE_AMPERSAND, '&amp;'));
      this.line += lineBreaksOf(token).length;
    }
    this.closeFrom(0);
    return this.pieces.flat().join('');
  }

  private start(name: string, token: string): void {
    const tag: Tag = { name, line: this.line, before: [], children: [] };
    this.open.at(-1)?.children.push(tag);
    if (!token.endsWith('/>') && this.open.push(tag) > MAX_DEPTH)
      this.problems.stop(this.here(`<${name}>`), `lies over ${MAX_DEPTH} elements deep. Check that each is closed.`);
    // XML 1.0, 3.3.3: a tab or line break in an attribute is a space. The parser would keep it.
    const spaced = token.replace(/"[^"]*"|'[^']*'/g, (value) => value.replace(/[\t\n]/g, ' ') + lineBreaksOf(value));
    this.pieces.push(tag.before, spaced.replace(BARE_AMPERSAND, '&amp;'));
  }

  private close(name: string, token: string): void {
    const depth = this.open.findLastIndex((tag) => tag.name.toLowerCase() === name.toLowerCase());
    const innermost = this.open.at(-1);
    if (depth >= 0) {
      this.closeFrom(depth + 1);
      this.pieces.push(`</${this.open.pop()?.name}>`);
    } else if (innermost?.children.length === 0) {
      // Axiell's manual mixes up RedirectUrl and BaseUrl in one element's tags, so that is only a warning.
      const report = DEEP_LINK.test(name) && DEEP_LINK.test(innermost.name) ? 'warn' : 'error';
      this.problems[report](
        this.here(`<${innermost.name}>`),
        `is closed with </${name}>. Close it with </${innermost.name}>.`,
      );
      this.pieces.push(`</${this.open.pop()?.name}>`);
    } else {
      this.problems.error(
        this.here(`</${name}>`),
        `closes nothing. Remove it, or add the <${name}> that it belongs to.`,
      );
    }
    this.pieces.push(lineBreaksOf(token));
  }

  /** An element that was left open ends before the first setting that belongs further out, so that those are not blamed. */
  private closeFrom(depth: number): void {
    while (this.open.length > depth) {
      const { name, line, children } = this.open.pop() as Tag;
      this.problems.error({ line, label: `<${name}>` }, `is never closed. Add </${name}>.`);
      const firstOutside = children.findIndex(
        (child) => !this.mayHold(name, child.name) && this.open.some((outer) => this.mayHold(outer.name, child.name)),
      );
      const outside = firstOutside < 0 ? [] : children.slice(firstOutside);
      (outside[0]?.before ?? this.pieces).push(`</${name}>`);
      for (const tag of outside) this.open.at(-1)?.children.push(tag);
    }
  }

  /** Comments and the XML declaration are dropped, so `--` in a comment or a blank first line does no harm. */
  private dropComment(token: string): void {
    const [opening, closing, nextOpenings] = token.startsWith('<?')
      ? ['<?', '?>', ['<?']]
      : ['<!--', '-->', ['<!-', '<--']];
    // A comment whose end is mistyped runs on to the end of the next one, and would swallow any rule between them.
    const beforeNext = token.slice(0, Math.max(...nextOpenings.map((next) => token.lastIndexOf(next))));
    if (!token.endsWith(closing) || /<\/?[a-z]/i.test(beforeNext))
      this.problems.stop(
        this.here(opening),
        `is never closed, so it would hide the settings after it. End it with ${closing}.`,
      );
    this.pieces.push(lineBreaksOf(token));
  }

  /** After a missing quote, a parser reads on to the next quote and blames that line. */
  private refuseTag(rest: string): never {
    const [sound = '', name] = SOUND_START.exec(rest) ?? [];
    return this.problems.stop(
      { line: this.line + lineBreaksOf(sound).length, label: name ? `<${name}>` : 'The file' },
      `is not well-formed XML here. ${SYNTAX_CURE}`,
    );
  }

  private here(label: string): Position {
    return { line: this.line, label };
  }
}
