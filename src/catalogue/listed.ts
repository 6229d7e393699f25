import type { Database } from 'better-sqlite3';
import type { ListedNumbers, Window } from '../domain/windows.js';
import { escapeXml } from '../platform/escape.js';
import { HELD } from './schema.js';

export interface ListedRecords extends ListedNumbers {
  countBetween(first: number, last: number): number;
  /** Two JSON arrays, of numbers and of their dates: far quicker to get out of SQLite than rows. */
  columnsBetween(first: number, last: number): [prirefs: string, lastmods: string];
  columnsOf(window: Window): Columns;
  /** Their addresses as a URL set has them, each path followed by a space. Undefined if one of them has none. */
  pathsBetween(first: number, last: number): string | undefined;
  pathsOf(window: Window): Buffer | undefined;
  /** For the records that have any, with spaces between them. */
  imagesBetween(first: number, last: number): [priref: number, images: string][];
  /** The same by record number, escaped as a URL set has them. */
  escapedImagesBetween(first: number, last: number): Map<number, string>;
}

/** The queries over the records that the sitemaps list. */
export function listedRecords(db: Database): ListedRecords {
  const between = `FROM records WHERE priref BETWEEN ? AND ? AND status >= ${HELD}`;
  const first = db
    .prepare<[number], number>(
      `SELECT priref FROM records WHERE priref >= ? AND status >= ${HELD} ORDER BY priref LIMIT 1`,
    )
    .pluck();
  const count = db.prepare<[number, number], number>(`SELECT count(*) ${between}`).pluck();
  const columns = db
    .prepare<[number, number], [string, string]>(
      `SELECT json_group_array(priref), json_group_array(lastmod) ${between}`,
    )
    .raw();
  const images = db
    .prepare<[number, number], [number, string]>(
      'SELECT priref, images FROM summaries WHERE priref BETWEEN ? AND ? AND images IS NOT NULL',
    )
    .raw();
  const imageColumns = db
    .prepare<[number, number], [string, string | null]>(
      `SELECT json_group_array(priref), group_concat(images, char(10))
        FROM summaries WHERE priref BETWEEN ? AND ? AND images IS NOT NULL`,
    )
    .raw();
  const packed = db.prepare<[number], Buffer>('SELECT packed FROM url_set_columns WHERE start = ?').pluck();
  const paths = db
    .prepare<[number, number], string | null>(
      `SELECT iif(count(address) = count(*), group_concat(address, ' '), NULL) ${between}`,
    )
    .pluck();
  const packedPaths = db.prepare<[number], Buffer | null>('SELECT paths FROM url_set_columns WHERE start = ?').pluck();
  const columnsBetween = (from: number, to: number): [string, string] => columns.get(from, to) ?? ['[]', '[]'];
  return {
    firstFrom: (priref) => first.get(priref),
    countBetween: (from, to) => count.get(from, to) ?? 0,
    columnsBetween,
    columnsOf: (window) => unpack(packed.get(window.start) ?? pack(columnsBetween(window.first, window.last))),
    pathsBetween(from, to) {
      const all = paths.get(from, to);
      return all ? `${escapeXml(all)} ` : undefined;
    },
    pathsOf: (window) => packedPaths.get(window.start) ?? undefined,
    imagesBetween: (from, to) => images.all(from, to),
    escapedImagesBetween(from, to) {
      const [prirefs = '[]', names] = imageColumns.get(from, to) ?? [];
      const lines = escapeXml(names ?? '').split('\n');
      const byNumber = new Map<number, string>();
      for (const priref of JSON.parse(prirefs)) byNumber.set(priref, lines[byNumber.size] ?? '');
      return byNumber;
    },
  };
}

/** The numbers of a window's listed records, and their dates, with NaN for none. */
export interface Columns {
  prirefs: Int32Array;
  lastmods: Float64Array;
}

const BYTES_A_RECORD = Float64Array.BYTES_PER_ELEMENT + Int32Array.BYTES_PER_ELEMENT;

/** Packs the JSON arrays of `columnsBetween`. Reading rows in their place would take half of a URL set's time. */
export function pack([prirefsJson, lastmodsJson]: [string, string]): Buffer {
  const prirefs: number[] = JSON.parse(prirefsJson);
  const lastmods: (number | null)[] = JSON.parse(lastmodsJson);
  const bytes = Buffer.alloc(prirefs.length * BYTES_A_RECORD);
  const columns = unpack(bytes);
  columns.prirefs.set(prirefs);
  columns.lastmods.set(lastmods.map((lastmod) => lastmod ?? Number.NaN));
  return bytes;
}

function unpack({ buffer, byteOffset, length }: Buffer): Columns {
  const count = length / BYTES_A_RECORD;
  const lastmods = new Float64Array(buffer, byteOffset, count);
  return { lastmods, prirefs: new Int32Array(buffer, byteOffset + lastmods.byteLength, count) };
}
