import { MAX_DEPTH } from '../axiell/record.js';
import { lineBreaksOf } from '../platform/xml-characters.js';
import type { Problems } from './problems.js';

const TOKEN =
  /<!--[\s\S]*?(?:-->|$)|<\?[\s\S]*?(?:\?>|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<(\/?)([^\s<>/!?]+)(?![^\s<>/!?])(?:"[^"<]*"|'[^'<]*'|[^<>"'])*>|[^<]+|</g;
const BARE_AMPERSAND = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)/g;
const DEEP_LINK = /^(RedirectUrl|BaseUrl)$/i;

/**
 * Turns mapper.xml as people type it into XML that a strict parser takes, with every line where it was.
 * A wrong or missing closing tag is reported and mended, so that the rest of the file can be checked too.
 */
export function repairMarkup(text: string, problems: Problems): string {
  const open: { name: string; line: number; hasChildren?: true }[] = [];
  let line = 1;

  function close(name: string): string {
    const at = open.findLastIndex((element) => element.name.toLowerCase() === name.toLowerCase());
    const innermost = open.at(-1);
    if (at >= 0) return `${closeFrom(at + 1)}</${open.pop()?.name}>`;
    if (!innermost || innermost.hasChildren) {
      problems.error(
        { line, label: `</${name}>` },
        `closes nothing. Remove it, or add the <${name}> that it belongs to.`,
      );
      return '';
    }
    const report = DEEP_LINK.test(name) && DEEP_LINK.test(innermost.name) ? 'warn' : 'error';
    problems[report](
      { line, label: `<${innermost.name}>` },
      `is closed with </${name}>. Close it with </${innermost.name}>.`,
    );
    return `</${open.pop()?.name}>`;
  }

  function closeFrom(depth: number): string {
    const unclosed = open.splice(depth).reverse();
    for (const { name, line } of unclosed)
      problems.error({ line, label: `<${name}>` }, `is never closed. Add </${name}>.`);
    return unclosed.map(({ name }) => `</${name}>`).join('');
  }

  function mend(token: string, slash?: string, name?: string): string {
    if (token.startsWith('<![CDATA[')) return token;
    const [opening, closing] = token.startsWith('<?') ? ['<?', '?>'] : ['<!--', '-->'];
    if (token.startsWith(opening) && (!token.endsWith(closing) || hasRunOn(token))) {
      problems.error(
        { line, label: opening },
        `is never closed, so it would hide the settings after it. End it with ${closing}.`,
      );
      throw problems.toError();
    }
    // Dropping comments and the declaration forgives `--` inside the one and a blank line before the other.
    if (/^<[!?]./s.test(token)) return lineBreaksOf(token);
    if (name && slash) return close(name) + lineBreaksOf(token);
    const parent = open.at(-1);
    if (name && parent) parent.hasChildren = true;
    if (name && !token.endsWith('/>') && open.push({ name, line }) > MAX_DEPTH) {
      problems.error({ line, label: `<${name}>` }, `lies over ${MAX_DEPTH} elements deep. Check that each is closed.`);
      throw problems.toError();
    }
    return token.replace(BARE_AMPERSAND, '&amp;');
  }

  const mended = text.replace(/\r\n?/g, '\n').replace(TOKEN, (token, slash, name) => {
    const result = mend(token, slash, name);
    line += lineBreaksOf(token).length;
    return result;
  });
  return mended + closeFrom(0);
}

/** A comment whose end is mistyped runs on to the end of the next one, and would swallow any rule between them. */
function hasRunOn(token: string): boolean {
  const nextOpening = Math.max(
    ...(token.startsWith('<?') ? ['<?'] : ['<!-', '<--']).map((opening) => token.lastIndexOf(opening)),
  );
  return /<\/?[a-z]/i.test(token.slice(0, nextOpening));
}
