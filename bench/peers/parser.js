// Streams an export through the parser that the service uses, and does nothing with it.
import { createReadStream } from 'node:fs';
import { SaxesParser } from 'saxes';

const parser = new SaxesParser({ xmlns: false });
for (const event of ['opentag', 'text', 'closetag']) parser.on(event, () => {});
for await (const text of createReadStream(process.argv[2], { encoding: 'utf8', highWaterMark: 48 * 1024 }))
  parser.write(text);
parser.close();
