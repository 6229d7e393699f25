import type { AdlibRecord } from '../../axiell/record.js';
import { looksTagged } from '../../axiell/tagged.js';
import { readXmlRecords } from '../../axiell/xml-records.js';
import { FormatError, hasCode, messageOf, SitemapperError } from '../../platform/errors.js';
import { unreachable } from '../../platform/files/share.js';
import type { FileSourceSettings } from '../../settings/source-settings.js';
import { Ending } from '../source.js';
import { readCsvExport } from './csv-export.js';
import { readText } from './export-text.js';
import type { Naming } from './flat-records.js';
import { readTaggedExport } from './tagged-export.js';

const HEAD_CHARACTERS = 32 * 1024;
const TAIL_CHARACTERS = 200;

export function isNamedXml(file: string): boolean {
  return /\.xml(\.gz)?$/i.test(file);
}

/** Streams one export of any format, gzipped or not. It throws, perhaps after the last record, if it is damaged. */
export async function* readExport(
  file: string,
  settings: FileSourceSettings,
  naming: Naming,
): AsyncGenerator<AdlibRecord[], Ending> {
  let format = 'export';
  let tail = '';
  let total = 0;
  let hasNumbers = false;
  try {
    const head = await readHead(readText(file, settings));
    if (head.trim() === '') throw new FormatError('it is empty');
    const texts = watching(readText(file, settings), (text) => {
      tail = (tail + text.slice(-TAIL_CHARACTERS)).slice(-TAIL_CHARACTERS);
    });
    format = formatOf(file, head);
    const batches =
      format === 'CSV file'
        ? readCsvExport(file, { head, texts, isLineEnded: () => /[\r\n]$/.test(tail) }, settings, naming)
        : format === 'tagged file'
          ? readTaggedExport(file, texts, naming)
          : readXmlRecords(texts);
    for await (const records of batches) {
      total += records.length;
      hasNumbers ||= records.some(({ priref }) => priref !== undefined);
      yield records;
    }
  } catch (error) {
    if (error instanceof SitemapperError) throw error;
    const isDamaged = error instanceof FormatError || hasCode(error, 'Z_BUF_ERROR') || hasCode(error, 'Z_DATA_ERROR');
    if (!isDamaged) throw unreachable(file, error);
    throw new SitemapperError(
      'bad-input',
      `${file} is not a whole ${format}: ${messageOf(error)}. If it is still being written, wait; otherwise export it again.`,
    );
  }
  if (total > 0 && !hasNumbers) {
    throw new SitemapperError(
      'bad-input',
      `No record in ${file} has a record number. Export it again with the priref field (%0).`,
    );
  }
  if (format === 'Adlib XML file' || /[\r\n]\*\*\s*.?$/.test(tail)) return Ending.Record;
  return !/[\r\n]$/.test(tail) ? Ending.MidLine : format === 'CSV file' ? Ending.Record : Ending.Line;
}

async function* watching(texts: AsyncIterable<string>, see: (text: string) => void): AsyncGenerator<string> {
  for await (const text of texts) {
    see(text);
    yield text;
  }
}

function formatOf(file: string, head: string): string {
  if (head.startsWith('PK\x03\x04'))
    throw new FormatError('it is a zip file or an Excel workbook; unpack it, or save it as CSV');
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
