import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { createDecoder } from '../../adlib/encoding.js';
import { FormatError } from '../../adlib/format-error.js';

const GZIP_MAGIC = 0x1f8b;
// Text of 128 kB or more would go to V8's large-object space, which is collected late.
const CHUNK_BYTES = 48 * 1024;
// A copy that reserves the file's size first leaves zeros where it has not written yet.
const UNWRITTEN = '\0'.repeat(32);

/** Streams a file as text, gzipped or not and in any encoding. */
export async function* readText(file: string, encoding: string | undefined): AsyncGenerator<string> {
  let decoder: ReturnType<typeof createDecoder> | undefined;
  for await (const chunk of readBytes(file)) {
    decoder ??= createDecoder(chunk, encoding);
    const text = decoder.write(chunk);
    if (text.includes(UNWRITTEN) && !text.startsWith('PK')) throw new FormatError('a part of it has not been written');
    yield text;
  }
  yield decoder?.end() ?? '';
}

async function* readBytes(file: string): AsyncGenerator<Buffer> {
  const handle = await open(file);
  try {
    const { buffer } = await handle.read(Buffer.alloc(2), 0, 2, 0);
    const bytes = handle.createReadStream({ start: 0, highWaterMark: CHUNK_BYTES });
    // A failure of either stream surfaces where the last one is read.
    yield* buffer.readUInt16BE() === GZIP_MAGIC
      ? pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
      : bytes;
  } finally {
    await handle.close();
  }
}
