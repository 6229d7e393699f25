import { decodeText } from '../../platform/encoding.js';
import { isRule, isUtf16, readLine, splitFile, splitLines, tokenOf } from './lines.js';
import type { RobotsPlan } from './plan.js';
import { MAX_ROBOTS_BYTES, RobotsRules } from './rules.js';

interface Block {
  name: string;
  /** What we write between its markers. Anything else there is the owner's. */
  ours: RegExp;
}

const SITEMAPS: Block = { name: 'sitemapper', ours: /^Sitemap:.*\r?\n?/gm };
const ALLOWS: Block = { name: 'sitemapper paths', ours: /^Allow:.*\r?\n?/gm };
// Only a whole group is removed: half of one would join its agents or its rule to the group beside it.
const TRAINING: Block = {
  name: 'sitemapper AI training',
  ours: /^(User-agent: [\w-]+[\r\n]+)+Disallow: \/[\r\n]+/gm,
};
const NEW_FILE = Buffer.from('User-agent: *\nDisallow:\n\n');
const LINE_END = /\r\n|\r|\n/;

/** The file with our marked blocks up to date and every other byte as it was. One in UTF-16 becomes UTF-8. */
export function updateRobots(existing: Buffer | undefined, plan: RobotsPlan): Buffer {
  const readable = existing && isUtf16(existing) ? Buffer.from(decodeText(existing)) : existing;
  const { bom, lines: found } = splitFile(readable ?? NEW_FILE);
  const lineEnd = LINE_END.exec(found[0] ?? '')?.[0] ?? '\n';
  const toBytes = (lines: string[]): Buffer => Buffer.from(bom + lines.join(''), 'latin1');

  function insert(lines: string[], at: number, { name }: Block, content: string[]): string[] {
    if (content.length === 0) return lines;
    const block = [`# BEGIN ${name}`, ...content, `# END ${name}`].map((line) => line + lineEnd);
    return splitLines(lines.toSpliced(at, 0, lacksLineEnd(lines[at - 1]) ? lineEnd : '', ...block).join(''));
  }

  function withAllows(lines: string[]): string[] {
    const robots = new RobotsRules(toBytes(lines));
    const closed = plan.sitemapPaths.filter(({ example }) => robots.banOn(example, '*'));
    const allows = closed.map(({ pattern }) => `Allow: ${pattern}`);
    return insert(lines, firstRuleForEveryone(lines), ALLOWS, allows);
  }

  function withSitemaps(all: string[]): string[] {
    const { lines, at } = without(SITEMAPS, all);
    const sitemaps = plan.indexUrls.map((url) => `Sitemap: ${url}`);
    return insert(lines, at ?? lines.length, SITEMAPS, sitemaps);
  }

  function withTraining(lines: string[]): string[] {
    const robots = new RobotsRules(toBytes(lines));
    const agents = plan.unwantedAgents.filter((agent) => !robots.hasGroupFor(agent));
    if (agents.length === 0) return lines;
    const group = [...agents.map((agent) => `User-agent: ${agent}`), 'Disallow: /', ''];
    const result = endingAs(lines, insert(lines, startOfGroups(lines), TRAINING, group));
    // It must not push the owner's last lines beyond what crawlers read.
    return toBytes(result).length > MAX_ROBOTS_BYTES ? lines : result;
  }

  // The training block comes off first and goes on last, so that the rest is the same with it and without.
  const owners = without(ALLOWS, endingAs(found, without(TRAINING, found).lines)).lines;
  return toBytes(withTraining(withSitemaps(withAllows(owners))));
}

/** Takes a block out and tells where it stood. Lines of another kind that the owner put inside it stay. */
function without({ name, ours }: Block, all: string[]): { lines: string[]; at?: number } {
  let lines: string[] = [];
  let at: number | undefined;
  let beginAt: number | undefined;
  for (const line of all) {
    if (line.trim() === `# BEGIN ${name}`) beginAt = lines.length;
    // A marker that has lost its partner is just a comment: what follows it may be the owner's.
    if (line.trim() === `# END ${name}` && beginAt !== undefined) {
      const inside = lines.splice(beginAt).slice(1).join('');
      lines = lines.concat(splitLines(inside.replace(ours, '')));
      at ??= beginAt;
      beginAt = undefined;
    } else {
      lines.push(line);
    }
  }
  return { lines, at };
}

/** Lines put before a group's first rule join that group, and cannot split the User-agent lines that head it. */
function firstRuleForEveryone(lines: string[]): number {
  const directives = lines.map(readLine);
  const groupAt = directives.findIndex(({ field, value }) => field === 'user-agent' && tokenOf(value) === '*');
  return directives.findIndex((directive, at) => at > groupAt && isRule(directive));
}

/**
 * The one place where a new group is always safe. Lower down it could follow agents that have no rule yet, who would
 * share its `Disallow`. Higher up it would adopt the rules that have no group.
 */
function startOfGroups(lines: string[]): number {
  const at = lines.findIndex((line) => readLine(line).field === 'user-agent');
  return at < 0 ? lines.length : at;
}

function lacksLineEnd(line: string | undefined): boolean {
  return line !== undefined && !LINE_END.test(line);
}

/** A file that had no line end after its last line gets none. */
function endingAs(before: string[], after: string[]): string[] {
  const last = after.at(-1);
  return last && lacksLineEnd(before.at(-1)) ? after.with(-1, last.replace(LINE_END, '')) : after;
}
