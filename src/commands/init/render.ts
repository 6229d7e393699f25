import { create, fragment } from 'xmlbuilder2';
import type { Node, Setting } from './plan.js';

type Builder = ReturnType<typeof create>;

/** The text of a mapper.xml, with comments that explain it. */
export function renderSettings(what: string, top: Node[], databases: Node[][]): string {
  const document = create({ version: '1.0', encoding: 'UTF-8' });
  addComment(
    document,
    `Made by "sitemapper init" from ${what}. Try it with "sitemapper check". Edits apply without a restart.`,
  );
  const root = document.ele('SiteMapParameters');
  addNodes(root, top);
  const list = root.ele('databaseLocationList');
  for (const nodes of databases) addNodes(list.ele('DatabaseLocation'), nodes);
  // A Location reads better with its own `>`, which XML allows except after `]]`.
  return `${document.end({ prettyPrint: true }).replace(/(?<!\]\])&gt;/g, '>')}\n`;
}

function addNodes(parent: Builder, nodes: Node[]): Builder {
  for (const node of nodes) {
    if ('name' in node) addSetting(parent, node);
    else {
      addComment(parent, node.comment);
      if (node.example) addComment(parent, addNodes(fragment(), [node.example]).end());
    }
  }
  return parent;
}

function addSetting(parent: Builder, { name, text, attributes = {}, children = [] }: Setting): void {
  const element = parent.ele(name);
  for (const [key, value] of Object.entries(attributes)) if (value !== undefined) element.att(key, literal(value));
  if (text !== undefined) element.txt(literal(text));
  addNodes(element, children);
}

/** The text may come from a record, so it must neither end the comment nor seem to begin the next. */
function addComment(parent: Builder, text: string): void {
  parent.com(` ${text.replace(/(-|<!)(?=-)/g, '$1 ').replace(/[\p{Cc}\ufffe\uffff]+/gu, ' ')} `);
}

/** xmlbuilder2 leaves whatever looks like an entity as it is, such as the `&copy;` in a URL's query. */
function literal(text: string): string {
  return text.replaceAll('&', '&amp;');
}
