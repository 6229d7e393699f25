import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { FormatError } from '../adlib/format-error.js';
import type { AdlibRecord } from '../adlib/record.js';
import { readXmlRecords } from '../adlib/xml-records.js';
import { hasCode, messageOf, SitemapperError } from '../model/errors.js';
import { fingerprint } from '../model/fingerprint.js';
import { unreachable } from '../settings/find-file.js';
import type { FileSourceSettings } from '../settings/settings.js';
import { listExportFiles } from './export-files.js';
import type { Source } from './source.js';

const GZIP_MAGIC = 0x1f8b;
const CHUNK_BYTES = 128 * 1024;

/** Adlib XML exports and saved WebAPI responses: one file, or the files in a folder. */
export function createFileSource(settings: FileSourceSettings): Source {
  return {
    async look() {
      const files = await listExportFiles(settings);
      const version = fingerprint(files);
      return {
        version,
        async *records() {
          for (const file of files) yield* readExport(file.path);
          // A file that is overwritten in place can read as half old, half new and still be well-formed.
          if (fingerprint(await listExportFiles(settings)) !== version) {
            throw new SitemapperError(
              'unreachable',
              `${settings.path} changed while it was read. It will be read again.`,
            );
          }
        },
      };
    },
  };
}

async function* readExport(file: string): AsyncGenerator<AdlibRecord[]> {
  let total = 0;
  let hasNumbers = false;
  try {
    for await (const records of readXmlRecords(readBytes(file))) {
      total += records.length;
      hasNumbers ||= records.some(({ priref }) => priref !== undefined);
      yield records;
    }
  } catch (error) {
    const isDamaged = error instanceof FormatError || hasCode(error, 'Z_BUF_ERROR') || hasCode(error, 'Z_DATA_ERROR');
    if (!isDamaged) throw unreachable(file, error);
    throw new SitemapperError(
      'bad-input',
      `${file} is not a whole Adlib XML file: ${messageOf(error)}. If it is still being written, wait; otherwise export it again as XML.`,
    );
  }
  if (total > 0 && !hasNumbers) {
    throw new SitemapperError(
      'bad-input',
      `No record in ${file} has a record number. Export it again with the priref field.`,
    );
  }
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
