import { escapeXml } from '../../platform/escape.js';

export const HTML = 'text/html; charset=utf-8';

/** HTML that is known to be safe. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | undefined | false | Part[];

/** A template whose values are escaped, unless they are markup themselves. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(literals.map((literal, at) => literal + toText(parts[at])).join(''));
}

function toText(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(toText).join('\n');
  return part === undefined || part === false ? '' : escapeXml(String(part));
}
