import { FormatError } from '../../platform/errors.js';
import { lineBreaksOf } from '../../platform/xml-characters.js';

// Each piece of the subset can be matched in one way only, or an unclosed one would take exponential time.
const DOCTYPE =
  /<!--[\s\S]*?(?:-->|$)|<!DOCTYPE[^[<>]*\[((?:<!--(?:(?!-->)[\s\S])*-->|"[^"]*"|'[^']*'|(?!<!--)[^[\]"'])*)\]\s*>/g;
const DECLARATION = /<!--[\s\S]*?-->|<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')\s*>/g;
const REFERENCE = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|&([^\s#&;<]+);/g;
const PREDEFINED = ['amp', 'lt', 'gt', 'quot', 'apos'];
const MAX_NESTING = 8;
const MAX_EXPANDED_CHARACTERS = 10_000_000;

/**
 * Expands the entities that a stylesheet declares in its own DOCTYPE (`&nbsp;`), which .NET does and Saxon does not.
 * Every line stays where it was, and external entities are left undefined.
 */
export function expandEntities(xml: string): string {
  const entities = new Map<string, string>();
  const body = xml.replace(/\r\n?/g, '\n').replace(DOCTYPE, (match, subset?: string) => {
    if (subset === undefined) return match;
    for (const [, name, doubleQuoted, singleQuoted] of subset.matchAll(DECLARATION)) {
      if (name && !PREDEFINED.includes(name)) entities.set(name, onOneLine(doubleQuoted ?? singleQuoted ?? ''));
    }
    return lineBreaksOf(match);
  });

  let expanded = 0;
  function expand(text: string, depth: number): string {
    return text.replace(REFERENCE, (match, name?: string) => {
      const value = name === undefined ? undefined : entities.get(name);
      if (value === undefined) return match;
      expanded += value.length + 1;
      if (depth >= MAX_NESTING || expanded > MAX_EXPANDED_CHARACTERS) {
        throw new FormatError(`the entity &${name}; expands without end`);
      }
      return expand(value, depth + 1);
    });
  }
  return entities.size > 0 ? expand(body, 0) : body;
}

/** Also makes the value's quotes harmless inside an attribute. */
function onOneLine(value: string): string {
  return value.replace(/<[^>]*>|["'\n]/g, (match) =>
    match.length > 1 ? match.replaceAll('\n', ' ') : `&#${match.charCodeAt(0)};`,
  );
}
