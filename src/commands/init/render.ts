import { escapeXml } from '../../platform/escape.js';
import type { Node, Setting } from './plan.js';

const INDENT = '  ';

export function renderSettings(what: string, top: Node[], databases: Node[][]): string {
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    ...linesOf({
      comment: `Made by "sitemapper init" from ${what}. Try it with "sitemapper check". Edits apply without a restart.`,
    }),
    '<SiteMapParameters>',
    ...indented([
      ...top.flatMap(linesOf),
      '',
      '<databaseLocationList>',
      ...indented(
        databases.flatMap((nodes) => [
          '<DatabaseLocation>',
          ...indented(nodes.flatMap(linesOf)),
          '</DatabaseLocation>',
        ]),
      ),
      '</databaseLocationList>',
    ]),
    '</SiteMapParameters>',
  ];
  return `${lines.join('\n')}\n`;
}

function linesOf(node: Node): string[] {
  if ('name' in node) return elementOf(node);
  const example = node.example
    ? [
        elementOf(node.example)
          .map((line) => line.trim())
          .join(''),
      ]
    : [];
  // Two hyphens would end the comment, and the text may come from a record.
  return [node.comment, ...example].map(
    (text) => `<!-- ${text.replace(/-(?=-)/g, '- ').replace(/\p{Cc}+/gu, ' ')} -->`,
  );
}

function elementOf({ name, text, attributes = {}, children }: Setting): string[] {
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escaped(value)}"`,
  );
  const start = `<${name}${written.join('')}`;
  if (children) return [`${start}>`, ...indented(children.flatMap(elementOf)), `</${name}>`];
  return [text === undefined ? `${start}/>` : `${start}>${escaped(text)}</${name}>`];
}

/** A Location reads better with its own `>`. */
function escaped(text: string): string {
  return escapeXml(text)
    .replace(/(?<!\]\])&gt;/g, '>')
    .replaceAll('&apos;', "'");
}

function indented(lines: string[]): string[] {
  return lines.map((line) => line && INDENT + line);
}
