import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { AdlibRecord } from '../../axiell/record.js';
import { looksTagged } from '../../axiell/tagged.js';
import { MalformedXml } from '../../axiell/xml-faults.js';
import { readXmlRecords } from '../../axiell/xml-records.js';
import { createDecoder } from '../../platform/encoding.js';
import { FormatError, hasCode, messageOf, SitemapperError } from '../../platform/errors.js';
import { Share, unreachable } from '../../platform/files/share.js';
import type { FileSourceSettings } from '../../settings/source-settings.js';
import { Ending } from '../source.js';
import { readCsvExport } from './csv-export.js';
import { JSON_CURE } from './export-files.js';
import { type FieldNaming, type FlatRow, readTaggedExport, toFlatRecords } from './flat-records.js';

const HEAD_CHARACTERS = 32 * 1024;
const TAIL_CHARACTERS = 200;
const JSON_START = /^\s*(\{\s*["}]|\[\s*[{["\]])/;

export function isNamedXml(file: string): boolean {
  return /\.xml(\.gz)?$/i.test(file);
}

/** Streams one export of any format, gzipped or not. It throws, perhaps after the last record, if it is damaged. */
export async function* readExport(
  file: string,
  settings: FileSourceSettings,
  naming: FieldNaming,
): AsyncGenerator<AdlibRecord[], Ending> {
  let format = 'export';
  const texts = new Reading(file, settings);
  let total = 0;
  let hasNumbers = false;
  try {
    const head = await readHead(readText(file, settings));
    if (head.trim() === '') throw new FormatError('it is empty');
    format = formatOf(file, head);
    const readRows = (reading: Reading): AsyncIterable<FlatRow[]> =>
      format === 'CSV file'
        ? readCsvExport(file, { head, texts: reading, isLineEnded: () => reading.isLineEnded }, settings, naming)
        : readTaggedExport(file, reading, naming);
    const batches =
      format === 'Adlib XML file'
        ? readXmlRecords(texts)
        : toFlatRecords(readRows(texts), () => readRows(new Reading(file, settings)));
    for await (const records of batches) {
      total += records.length;
      hasNumbers ||= records.some(({ priref }) => priref !== undefined);
      yield records;
    }
  } catch (error) {
    if (error instanceof SitemapperError) throw error;
    if (error instanceof MalformedXml)
      throw new SitemapperError(
        'bad-input',
        `${file} is not well-formed XML: ${error.message}.`,
        'Mend it there, or export it again.',
      );
    const isDamaged = error instanceof FormatError || hasCode(error, 'Z_BUF_ERROR') || hasCode(error, 'Z_DATA_ERROR');
    if (!isDamaged) throw unreachable(file, error);
    throw new SitemapperError(
      'bad-input',
      `${file} is not a whole ${format}: ${messageOf(error)}.`,
      'If it is still being written, wait; otherwise export it again.',
    );
  }
  if (total > 0 && !hasNumbers) {
    throw new SitemapperError(
      'bad-input',
      `No record in ${file} has a record number.`,
      'Export it again with the priref field (%0).',
    );
  }
  if (format === 'Adlib XML file' || /[\r\n]\*\*\s*.?$/.test(texts.tail)) return Ending.Record;
  return !texts.isLineEnded ? Ending.MidLine : format === 'CSV file' ? Ending.Record : Ending.Line;
}

/** One pass through a file's text, which remembers how that ended. */
class Reading implements AsyncIterable<string> {
  tail = '';

  constructor(
    private readonly file: string,
    private readonly settings: FileSourceSettings,
  ) {}

  get isLineEnded(): boolean {
    return /[\r\n]$/.test(this.tail);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    for await (const text of readText(this.file, this.settings)) {
      this.tail = (this.tail + text.slice(-TAIL_CHARACTERS)).slice(-TAIL_CHARACTERS);
      yield text;
    }
  }
}

function formatOf(file: string, head: string): string {
  if (head.startsWith('PK\x03\x04'))
    throw new SitemapperError(
      'bad-input',
      `${file} is a zip file or an Excel workbook.`,
      'Unpack it, or save it as CSV.',
    );
  if (JSON_START.test(head)) throw new SitemapperError('bad-input', `${file} is JSON, which is not read.`, JSON_CURE);
  if (isNamedXml(file) || head.trimStart().startsWith('<')) return 'Adlib XML file';
  return /\.dat(\.gz)?$/i.test(file) || looksTagged(head) ? 'tagged file' : 'CSV file';
}

async function readHead(texts: AsyncIterable<string>): Promise<string> {
  let head = '';
  for await (const text of texts) {
    head += text;
    if (head.length >= HEAD_CHARACTERS) break;
  }
  return head;
}

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
// Text of 128 kB or more would go to V8's large-object space, which is collected late.
const CHUNK_BYTES = 48 * 1024;
// A copy that reserves the file's size first leaves zeros where it has not written yet.
const UNWRITTEN = '\0'.repeat(32);

/** Streams a file as text, gzipped or not and in any encoding. */
async function* readText(file: string, { path, encoding }: FileSourceSettings): AsyncGenerator<string> {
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
