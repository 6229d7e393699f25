import { span } from '../test/support/files.js';
import { listedCollection, serve } from './collections.js';
import { crawlAll } from './crawl.js';
import { download, GZIP, memoryOf, quantile, timeOf } from './measure.js';

const STARTS = 1_000_000;
const FLOODING_CLIENTS = 32;

/** Crawls again and again while others ask for a million made-up starts. A crawler's 503 fails the run. */
export async function starts(scope, report) {
  const { index, sets, pid } = await serve(scope, await listedCollection(10_000_000));
  const timeCrawl = () => timeOf(() => crawlAll(sets, GZIP));
  const alone = await timeCrawl();

  let asked = 0;
  const flooding = span(1, FLOODING_CLIENTS).map(async () => {
    while (asked < STARTS) await download(`${index}/sitemap/${2 + 10 * asked++}`, GZIP, [200, 503]);
  });
  const times = [];
  async function keepCrawling() {
    while (asked < STARTS) times.push(await timeCrawl());
  }
  await Promise.all([keepCrawling(), ...flooding]);
  report(
    'A crawl beside 1,000,000 made-up starts: times as long as alone',
    quantile(times, 0.5) / alone,
    {},
    `${times.length} crawls; ${memoryOf(pid, 'VmHWM').toFixed(0)} MB`,
  );
}
