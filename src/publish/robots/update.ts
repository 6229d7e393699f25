import type { RobotsPlan } from './plan.js';
import { parseRobots } from './rules.js';

interface Block {
  begin: string;
  end: string;
  directive: 'Sitemap' | 'Allow';
}

const SITEMAPS: Block = { begin: '# BEGIN sitemapper', end: '# END sitemapper', directive: 'Sitemap' };
const ALLOWS: Block = { begin: '# BEGIN sitemapper paths', end: '# END sitemapper paths', directive: 'Allow' };
const NEW_FILE = 'User-agent: *\nDisallow:\n\n';
const BOM = '\xef\xbb\xbf';

/** The file with our two marked blocks up to date and every other byte as it was. */
export function updateRobots(existing: Buffer | undefined, plan: RobotsPlan): Buffer {
  // Latin-1 maps each byte to one character and back, whatever the file's encoding is.
  const text = existing?.toString('latin1') ?? NEW_FILE;
  const bom = text.startsWith(BOM) ? BOM : '';
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
  const toBytes = (lines: string[]): Buffer => Buffer.from(bom + lines.join(''), 'latin1');

  function insert(lines: string[], at: number, { begin, end, directive }: Block, values: string[]): string[] {
    if (values.length === 0) return lines;
    const block = [begin, ...values.map((value) => `${directive}: ${value}`), end].map((line) => line + lineEnd);
    const isLineOpen = /[^\r\n]$/.test(lines[at - 1] ?? '');
    return lines.toSpliced(at, 0, ...(isLineOpen ? [lineEnd] : []), ...block);
  }

  const owners = without(ALLOWS, text.slice(bom.length).match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? []).lines;
  const robots = parseRobots(plan.origin, toBytes(owners));
  const closed = plan.sitemapPaths
    .filter(({ example }) => robots.isDisallowed(example, '*'))
    .map(({ pattern }) => pattern);
  const rulesAt = firstRuleForEveryone(owners);
  const { lines, at } = without(SITEMAPS, rulesAt === undefined ? owners : insert(owners, rulesAt, ALLOWS, closed));
  return toBytes(insert(lines, at ?? lines.length, SITEMAPS, plan.indexUrls));
}

/** Takes a block out and tells where it stood. Lines of another kind that the owner put inside it stay. */
function without({ begin, end, directive }: Block, all: string[]): { lines: string[]; at?: number } {
  const lines: string[] = [];
  let at: number | undefined;
  let beginAt: number | undefined;
  for (const line of all) {
    if (line.trim() === begin) beginAt = lines.length;
    // A marker that has lost its partner is just a comment: what follows it may be the owner's.
    if (line.trim() === end && beginAt !== undefined) {
      const inside = lines.splice(beginAt).slice(1);
      lines.push(...inside.filter((other) => !other.startsWith(`${directive}:`)));
      at ??= beginAt;
      beginAt = undefined;
    } else {
      lines.push(line);
    }
  }
  return { lines, at };
}

/** Lines put before a group's first rule join that group, and cannot split the User-agent lines that head it. */
function firstRuleForEveryone(lines: string[]): number | undefined {
  const groupAt = lines.findIndex((line) => /^\s*user-agent\s*:\s*\*\s*(#|$)/i.test(line));
  const ruleAt = lines.findIndex((line, at) => at > groupAt && /^\s*(dis)?allow\s*:/i.test(line));
  return groupAt >= 0 && ruleAt >= 0 ? ruleAt : undefined;
}
