import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { createDecoder } from '../../platform/encoding.js';
import { FormatError } from '../../platform/errors.js';
import { Share } from '../../platform/files/share.js';
import type { FileSourceSettings } from '../../settings/source-settings.js';

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
// Text of 128 kB or more would go to V8's large-object space, which is collected late.
const CHUNK_BYTES = 48 * 1024;
// A copy that reserves the file's size first leaves zeros where it has not written yet.
const UNWRITTEN = '\0'.repeat(32);

/** Streams a file as text, gzipped or not and in any encoding. */
export async function* readText(file: string, { path, encoding }: FileSourceSettings): AsyncGenerator<string> {
  let decoder: ReturnType<typeof createDecoder> | undefined;
  for await (const chunk of readBytes(file, Share.at(path))) {
    decoder ??= createDecoder(chunk, encoding);
    const text = decoder.write(chunk);
    if (text.includes(UNWRITTEN) && !text.startsWith('PK')) throw new FormatError('a part of it has not been written');
    yield text;
  }
  yield decoder?.end() ?? '';
}

async function* readBytes(file: string, share: Share): AsyncGenerator<Buffer> {
  const isGzipped = (await share.call('readPart', file, 0, GZIP_MAGIC.length)).equals(GZIP_MAGIC);
  // As a stream, the next part is read while this one is parsed.
  const parts = Readable.from(share.parts(file), { highWaterMark: 1 });
  // A failure of either stream surfaces where the last one is read.
  for await (const bytes of isGzipped ? pipeline(parts, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : parts) {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  }
}
