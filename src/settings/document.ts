import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { suggest } from '../platform/wording.js';
import { replaceIllegalCharacters } from '../platform/xml-characters.js';
import type { Problems, Spot } from './problems.js';
import { repairMarkup } from './repair.js';
import { ROOT, VOCABULARY } from './vocabulary.js';

/** An element's text or an attribute's value, as written. */
export interface Value extends Spot {
  text: string;
}

/** A known element, with its own name and its attributes' names spelled as the vocabulary has them. */
export interface Element extends Value {
  name: string;
  attributes: Record<string, Value | undefined>;
  children: Element[];
}

export function childrenOf(parent: Element | undefined, ...names: string[]): Element[] {
  return parent?.children.filter(({ name }) => names.includes(name)) ?? [];
}

export function childOf(parent: Element | undefined, name: string): Element | undefined {
  return childrenOf(parent, name)[0];
}

/** Parses mapper.xml and holds it against the vocabulary. What is unknown is reported and left out. */
export function parseDocument(text: string, problems: Problems): Element {
  const parser = new SaxesParser({ xmlns: false });
  // An unknown element stands here as undefined, and takes its content with it.
  const open: (Element | undefined)[] = [];
  let root: Element | undefined;
  let line = 1;

  parser.on('opentagstart', () => {
    // The parser has read one character past the name, which may be a line break.
    line = parser.column === 0 ? parser.line - 1 : parser.line;
  });
  parser.on('opentag', (tag) => {
    const parent = open.at(-1);
    const element = parent || open.length === 0 ? toElement(tag, line, parent, problems) : undefined;
    if (element) parent?.children.push(element);
    if (open.length === 0) root = element;
    open.push(element);
  });
  parser.on('closetag', () => {
    const element = open.pop();
    if (element?.text.trim() && !VOCABULARY[element.name]?.hasText) {
      problems.error(element, `has text in it, which means nothing there. ${contentCure(element.name)}`);
    }
  });
  const addText = (more: string): void => {
    const element = open.at(-1);
    if (element) element.text += more;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('error', ({ message }) => {
    problems.error(
      { line: parser.line, label: open.at(-1)?.label ?? 'The file' },
      `is not well-formed XML here: ${message.replace(/^\d+:\d+: /, '')} Check the angle brackets, and that attribute values have straight quotes.`,
    );
    throw problems.toError();
  });

  parser.write(repairMarkup(replaceIllegalCharacters(text), problems)).close();
  if (!root) throw problems.toError();
  return root;
}

function toElement(
  tag: SaxesTagPlain,
  line: number,
  parent: Element | undefined,
  problems: Problems,
): Element | undefined {
  const allowed = parent ? (VOCABULARY[parent.name]?.children ?? []) : [ROOT];
  const name = spelled(tag.name, allowed);
  if (!name) return problems.error({ line, label: `<${tag.name}>` }, misplaced(tag.name, parent, allowed));

  const shape = VOCABULARY[name] ?? {};
  const element: Element = { name, line, label: `<${name}>`, text: '', attributes: {}, children: [] };
  const twin = childOf(parent, name);
  if (twin && !shape.repeats) problems.error(element, `is already given on line ${twin.line}. Keep one of them.`);

  for (const [written, text] of Object.entries(tag.attributes)) {
    if (/^(xmlns$|xmlns:|xsi:|xml:)/.test(written)) continue;
    const attribute = spelled(written, shape.attributes ?? []);
    const value: Value = { line, label: `<${name} ${attribute ?? written}>`, text };
    if (!attribute) problems.error(value, `is not a known attribute. ${suggest(written, shape.attributes ?? [])}`);
    else if (element.attributes[attribute]) problems.error(value, 'is given twice. Keep one of them.');
    else element.attributes[attribute] = value;
  }
  return element;
}

function spelled(written: string, names: string[]): string | undefined {
  return names.find((name) => name.toLowerCase() === written.toLowerCase());
}

function misplaced(written: string, parent: Element | undefined, allowed: string[]): string {
  if (!parent) return `cannot be the outermost element. A mapper.xml begins with <${ROOT}>.`;
  const homes = Object.keys(VOCABULARY).filter((name) => spelled(written, VOCABULARY[name]?.children ?? []));
  if (homes.length === 0) return `is not a known setting. ${suggest(written, allowed)}`;
  return `does not belong in ${parent.label}. Move it into <${homes[0]}>.`;
}

function contentCure(name: string): string {
  const { attributes = [], children = [] } = VOCABULARY[name] ?? {};
  const parts = [...attributes.map((attribute) => `${attribute}="…"`), ...children.map((child) => `<${child}>`)];
  return `It takes ${parts.join(', ')}.`;
}
