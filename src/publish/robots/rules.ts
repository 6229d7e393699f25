import { createRequire } from 'node:module';
import type { RobotsPlan } from './plan.js';

// The package's own types describe an export that it does not have.
const robotsParser: (url: string, text: string) => RobotsRules = createRequire(import.meta.url)('robots-parser');

export interface RobotsRules {
  isDisallowed(url: string, agent: string): boolean | undefined;
  getSitemaps(): string[];
  /** In seconds. */
  getCrawlDelay(agent: string): number | undefined;
}

// A crawler with a group of its own ignores `*`.
const AGENTS = ['*', 'Googlebot', 'Bingbot'];

/** Judges URLs of one site by its robots.txt (RFC 9309). */
export function parseRobots(origin: string, bytes: Buffer): RobotsRules {
  return robotsParser(`${origin}/robots.txt`, bytes.toString().replace(/^\ufeff/, ''));
}

/** The first of the agents that matter to which the URL is forbidden. */
export function agentKeptFrom(url: string, robots: RobotsRules): string | undefined {
  return AGENTS.find((agent) => robots.isDisallowed(url, agent));
}

/** What the owner's rules keep closed after our update. Opening it is the owner's decision. */
export function closedPathWarnings(
  { file, origin, sitemapPaths, recordExamples }: RobotsPlan,
  bytes: Buffer,
): string[] {
  const robots = parseRobots(origin, bytes);
  function warnOf(urls: string[], what: string): string[] {
    const url = urls.find((candidate) => agentKeptFrom(candidate, robots));
    return url
      ? [
          `${file} forbids ${what} such as ${url} (User-agent: ${agentKeptFrom(url, robots)}). If they are meant to be found, remove the Disallow line that matches.`,
        ]
      : [];
  }
  return [
    ...warnOf(
      sitemapPaths.map(({ example }) => example),
      'sitemaps',
    ),
    ...recordExamples.flatMap((url) => warnOf([url], 'record pages')),
  ];
}
