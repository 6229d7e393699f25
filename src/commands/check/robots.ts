import { readFile } from 'node:fs/promises';
import { indexUrl, originOf } from '../../domain/links.js';
import { planRobots } from '../../publish/robots/plan.js';
import { agentKeptFrom, closedPathWarnings, parseRobots } from '../../publish/robots/rules.js';
import { updateRobots } from '../../publish/robots/update.js';
import type { DatabaseSettings, Settings } from '../../settings/settings.js';
import { type Fetcher, isOk } from '../crawl/fetcher.js';
import { about, type Finding } from './finding.js';
import { whyNotWritable } from './storage.js';

const { ok, warning, problem } = about('robots');

/** The robots.txt that the service would keep for a database, as it would be once updated. `urls` are one record's. */
export async function checkRobotsFile(
  database: DatabaseSettings,
  settings: Settings,
  urls: string[],
): Promise<Finding[]> {
  const { own, others } = planRobots({ ...settings, databases: [database] });
  const findings: Finding[] = [];
  for (const plan of [own, ...others]) {
    const reason = await whyNotWritable(plan.file, 'file');
    const recordExamples = plan.recordExamples.length > 0 ? urls : [];
    const closed = closedPathWarnings(
      { ...plan, recordExamples },
      updateRobots(await readFile(plan.file).catch(() => undefined), plan),
    );
    if (reason)
      findings.push(
        problem(
          `${plan.file} cannot be written (${reason}). Let the service write to it and its folder, or set <RobotsFile>.`,
        ),
      );
    else if (closed.length === 0)
      findings.push(ok(`${plan.file} can be written, and blocks nothing of this database.`));
    findings.push(...closed.map((line) => problem(line)));
  }
  return findings;
}

/** Where crawlers read another robots.txt than the one that we serve: on the records' host, or above our path. */
export async function checkRecordHost(
  database: DatabaseSettings,
  settings: Settings,
  [link = '']: string[],
  fetcher: Fetcher,
): Promise<Finding[]> {
  const { publicUrl, hasRobotsFile } = settings;
  const origin = originOf(database.deepLink);
  if (publicUrl === origin) return [];
  const index = indexUrl(publicUrl, database.name);
  const fetched = await fetcher.follow(`${origin}/robots.txt`);
  const robots = parseRobots(origin, isOk(fetched) ? fetched.body : Buffer.alloc(0));
  const agent = agentKeptFrom(link, robots);
  const blocked = agent
    ? [
        problem(
          `${origin}/robots.txt forbids record pages such as ${link} (User-agent: ${agent}). Have the Disallow line that matches removed.`,
        ),
      ]
    : [];

  if ('status' in fetched && fetched.status >= 500)
    blocked.push(
      problem(
        `${origin}/robots.txt answers ${fetched.status}, and Google does not crawl a site while that lasts. Have it answer 200 or 404.`,
      ),
    );

  const isSameHost = new URL(publicUrl).origin === origin;
  const spellings = [index, indexUrl(publicUrl, database.name, 'sitemapper.ashx')].map((url) => url.toLowerCase());
  if (robots.getSitemaps().some((named) => spellings.includes(named.toLowerCase())))
    return [...blocked, ok(`${origin}/robots.txt names this sitemap.`)];
  if (database.robotsFile || (isSameHost && hasRobotsFile)) return blocked;
  if (isSameHost)
    return [
      ...blocked,
      warning(
        `Crawlers read ${origin}/robots.txt, which does not name this sitemap. Point <RobotsFile> at that file, or add to it: Sitemap: ${index}`,
      ),
    ];
  return [
    ...blocked,
    warning(
      `The records are on ${origin} and the sitemap is not, so search engines ignore it until you do one of these:`,
      waysToCount(origin, index, publicUrl),
    ),
  ];
}

function waysToCount(origin: string, index: string, publicUrl: string): string[] {
  return [
    "1. Have the sitemap named in that site's robots.txt. A request to send to its hosting provider:",
    `     Please add this line to ${origin}/robots.txt, and leave the rest as it is:`,
    `     Sitemap: ${index}`,
    '     It lets search engines find the pages of our collection, and changes nothing else.',
    `2. Verify both ${origin} and ${new URL(publicUrl).origin} in one Google Search Console account, and submit the sitemap there.`,
    "3. List this service's own pages, which link on to that site: rename <RedirectUrl> to <CatalogueUrl>.",
  ];
}
