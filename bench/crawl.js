// Fetches every URL set of an index once, one at a time and gzipped, and prints how long they took.
import { once } from 'node:events';
import { get } from 'node:http';
import { buffer } from 'node:stream/consumers';

const index = process.argv[2];
if (!index) throw new Error('Usage: node bench/crawl.js <index URL>');

const times = [];
for (const [, url] of (await (await fetch(index)).text()).matchAll(/<loc>([^<]+)/g)) {
  const startedAt = performance.now();
  const [response] = await once(get(url, { headers: { 'accept-encoding': 'gzip' } }), 'response');
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}`);
  await buffer(response);
  times.push(performance.now() - startedAt);
}
times.sort((a, b) => a - b);
console.log(
  `${times.length} URL sets: median ${times[times.length >> 1].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms`,
);
