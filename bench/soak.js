import { randomInt } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { collectionWithPages, exportFile, serve } from './collections.js';
import { download, GZIP, memoryOf, quantile } from './measure.js';

const MINUTES = Number(process.env.SITEMAPPER_BENCH_MINUTES ?? 10);
const ANY = [200, 304, 404, 503];

/** Every kind of request at once, with a reload of the export twice a minute. */
export async function soak(scope, report) {
  const { url, consoleUrl, index, sets, pid } = await serve(scope, await collectionWithPages());
  const anyNumber = () => randomInt(1, 100_000);
  const anyBlock = () => 1 + 80 * randomInt(1250);

  async function hangUp() {
    const socket = connect(new URL(url).port, '127.0.0.1').on('error', () => {});
    socket.write(`GET /sitemapper/collect/sitemap/${anyNumber()} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
    await sleep(randomInt(500));
    socket.destroy();
  }
  const clients = [
    [0, () => download(`${url}/details/collect/${anyNumber()}`, {}, [200, 404])],
    [20, () => download(sets[randomInt(sets.length)], randomInt(4) ? GZIP : {})],
    [50, () => download(`${index}/sitemap/${anyNumber()}`, GZIP, ANY)],
    [2, () => download(index, { 'if-none-match': '*', 'user-agent': `Googlebot ${anyNumber()}` }, [304])],
    [10, (lower = anyBlock()) => download(`${url}/browse/collect/${lower}-${lower + 79}`)],
    [10, () => download(`${url}/nothing-${anyNumber()}`, {}, [404])],
    [0, hangUp],
    [3000, () => Promise.all([download(`${consoleUrl}/`), download(`${consoleUrl}/metrics`)])],
    [30_000, async () => utimesSync(exportFile('full-100000'), new Date(), new Date())],
  ];

  const endsAt = performance.now() + MINUTES * 60_000;
  const memory = [];
  let requests = 0;
  await Promise.all(
    [...clients, [1000, async () => memory.push(memoryOf(pid, 'VmRSS'))]].map(async ([pauseMs, act]) => {
      for (; performance.now() < endsAt; requests++) await act().then(() => sleep(pauseMs));
    }),
  );
  const fifths = [0, 1, 2, 3, 4].map((at) =>
    quantile(memory.slice((memory.length * at) / 5, (memory.length * (at + 1)) / 5), 0.5),
  );
  const details = `${fifths.map((each) => each.toFixed(0)).join(', ')} MB; about ${requests.toLocaleString('en')} requests`;
  report(
    `${MINUTES} minutes of mixed load: memory, last fifth beside the second`,
    fifths[4] / fifths[1],
    { atMost: 1.1 },
    details,
  );
}
