import { type Directive, isRule, readLine, splitFile, tokenOf } from './lines.js';

/** RFC 9309 lets a crawler stop reading here, and Google does. */
export const MAX_ROBOTS_BYTES = 500 * 1024;

/** Why a crawler may not fetch a URL. */
export interface Ban {
  /** Whose group it is in: the crawler's own, or `*`. */
  agent: string;
  /** The value of the `Disallow` line. */
  path: string;
  /** The agent that the line seems to be written for, where two groups have run into one. */
  writtenFor?: string;
}

interface Rule {
  allows: boolean;
  path: string;
  pattern: string;
  under: Heading;
}

/** Adjacent `User-agent` lines. Headings with no rule between them are one group, and share their `rules`. */
interface Heading {
  agents: string[];
  rules: Rule[];
  crawlDelay?: number;
}

/** One site's robots.txt, read as RFC 9309 requires and with Google's leniencies. */
export class RobotsRules {
  readonly sitemaps: string[] = [];
  private readonly headings = new Map<string, Heading[]>();

  constructor(bytes: Buffer = Buffer.alloc(0)) {
    let heading: Heading | undefined;
    let previous: Directive | undefined;
    for (const line of splitFile(bytes.subarray(0, MAX_ROBOTS_BYTES)).lines.map(readLine)) {
      const { field, value } = line;
      if (field === 'user-agent') {
        if (!heading || previous?.field !== field)
          heading = { agents: [], rules: heading?.rules.length === 0 ? heading.rules : [] };
        this.addAgent(value, heading);
      } else if (field === 'sitemap' && value) this.sitemaps.push(asUtf8(value));
      else if (field === 'crawl-delay' && heading && Number(value) >= 0) heading.crawlDelay = Number(value);
      else if (isRule(line) && heading) heading.rules.push(...rulesOf(line, heading));
      previous = line;
    }
  }

  hasGroupFor(agent: string): boolean {
    return this.headings.has(tokenOf(agent));
  }

  /** The longest rule that matches decides, and `Allow` wins a tie (2.2.2). */
  banOn(url: string, crawler: string): Ban | undefined {
    const { pathname, href, protocol } = new URL(url);
    if (pathname === '/robots.txt') return undefined;
    // `search` would lose a question mark that has nothing after it.
    const target = comparable(href.slice(href.indexOf('/', `${protocol}//`.length)).replace(/#.*/, ''), /[*$]/g);
    const agent = this.hasGroupFor(crawler) ? crawler : '*';
    const headings = this.headings.get(tokenOf(agent)) ?? [];
    let best: Rule | undefined;
    for (const rules of new Set(headings.map((heading) => heading.rules))) {
      for (const rule of rules) if (weightOf(rule) > weightOf(best) && matches(rule.pattern, target)) best = rule;
    }
    if (!best || best.allows) return undefined;
    return { agent, path: best.path, writtenFor: headings.includes(best.under) ? undefined : best.under.agents[0] };
  }

  /** The seconds that are asked of any crawler. The standard has no such line, so it counts only for its own heading. */
  get crawlDelay(): number | undefined {
    return this.headings.get('*')?.findLast(({ crawlDelay }) => crawlDelay !== undefined)?.crawlDelay;
  }

  private addAgent(agent: string, heading: Heading): void {
    heading.agents.push(asUtf8(agent));
    const headings = this.headings.get(tokenOf(agent)) ?? [];
    headings.push(heading);
    this.headings.set(tokenOf(agent), headings);
  }
}

function rulesOf({ field, value }: Directive, under: Heading): Rule[] {
  const allows = field === 'allow';
  // To Google, allowing a folder's index page allows the folder's own address too.
  const folder = allows ? /^(.*\/)index\.htm[^/]*$/s.exec(value)?.[1] : undefined;
  return [value, ...(folder ? [`${folder}$`] : [])].map((path) => ({
    allows,
    path: asUtf8(path),
    pattern: comparable(path, /[\x80-\xff]|\$(?!$)/g),
    under,
  }));
}

/** Longer rules weigh more, and `Allow` wins a tie. An empty rule weighs nothing, so it never decides. */
function weightOf(rule: Rule | undefined): number {
  return rule?.pattern ? rule.pattern.length + (rule.allows ? 0.5 : 0) : 0;
}

/** One spelling for each path: escapes in upper case, and none for a character that needs none (2.2.2, 2.2.3). */
function comparable(path: string, toEscape: RegExp): string {
  return path
    .replace(toEscape, (byte) => `%${byte.charCodeAt(0).toString(16)}`)
    .replace(/%([\da-f]{2})/gi, (escaped, hex: string) => {
      const character = String.fromCharCode(Number.parseInt(hex, 16));
      return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
    });
}

/** Not by a regular expression, which a pattern with many stars could keep busy for ever. */
function matches(pattern: string, path: string): boolean {
  // A path has no `$` of its own by now, so one can mark its end.
  const text = `${path}$`;
  const [first = '', ...rest] = pattern.split('*');
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const piece of rest) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return true;
}

function asUtf8(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString();
}
