// Writes an export of any size to standard output, by repeating the sample's objects under shuffled numbers.
import { readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const count = Number(process.argv[2]);
if (!Number.isInteger(count) || count < 1) throw new Error('Usage: node bench/make-export.js <records> > export.xml');

const objects = readFileSync(new URL('../sample/collect.xml', import.meta.url), 'utf8').match(/<record .*/g);
// Stepping by a prime visits every number once, out of order as real exports are.
const STEP = count % 7919 === 0 ? 7907 : 7919;

function* lines() {
  yield '<adlibXML><recordList>\n';
  for (let at = 0; at < count; at++) {
    const priref = ((at * STEP) % count) + 1;
    yield `${objects[at % objects.length].replace(/(?<=priref="|<priref>)\d+/g, priref)}\n`;
  }
  yield '</recordList></adlibXML>\n';
}

await pipeline(lines, process.stdout);
