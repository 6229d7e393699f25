import { pipeline } from 'node:stream';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { isAmong, isSameName } from '../../axiell/fields.js';
import { MAX_RECORD_CHARACTERS } from '../../axiell/record.js';
import { FormatError, SitemapperError } from '../../platform/errors.js';
import { groupBy } from '../../platform/group-by.js';
import type { FileSourceSettings } from '../../settings/source-settings.js';
import { createCellReader, fieldsUnder, withParentsAmong } from './csv-columns.js';
import { type FieldNaming, type FlatRow, numberIn } from './flat-records.js';

const DELIMITERS = [';', ',', '\t', '|'];
// Headings follow the language of the interface.
const NUMBER_HEADING =
  /^(priref|record[ _.-]?(nr|no|number|nummer)\.?|datensatz-?(nr\.?|nummer)|(n°|numéro) d[e'’] ?(enregistrement|notice)|.*%0\)?)$/i;
// A spreadsheet may have a title, or Excel's `sep=;`, above the headings.
const MAX_ROWS_ABOVE = 20;
const BATCH_ROWS = 500;
const LENIENT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  ltrim: true,
  max_record_size: MAX_RECORD_CHARACTERS,
};

/** `head` is the beginning of `texts`, and `isLineEnded` tells whether they ended with a line break. */
export async function* readCsvExport(
  file: string,
  { head, texts, isLineEnded }: { head: string; texts: AsyncIterable<string>; isLineEnded(): boolean },
  { numberHeading, occurrenceMark }: FileSourceSettings,
  given: FieldNaming,
): AsyncGenerator<FlatRow[]> {
  const headings = findHeadings(file, head, numberHeading);
  const { delimiter, row, cells, numberAt } = headings;
  const naming = withParentsAmong(cells, given);
  const columns = cells.map((heading, at) => (at === numberAt || heading === '' ? [] : fieldsUnder(heading, naming)));
  const missing = naming.ruleFields.find((field) => !columns.flat().some(({ name }) => isSameName(field, name)));
  if (missing) {
    throw new SitemapperError(
      'bad-input',
      `${file} has no column for ${missing}, so the rule or link that names it cannot work.`,
      `Export that field too, or write one of these: ${columns
        .flat()
        .map(({ name }) => name)
        .join(', ')}.`,
    );
  }

  const lastExcluding = columns.findLastIndex((fields) =>
    fields.some(({ name }) => isAmong(name, naming.excludeFields)),
  );

  const fieldsIn = createCellReader(columns, occurrenceMark, naming.parentIn?.prirefs ?? []);

  function toRow(values: string[]): FlatRow {
    return {
      number: values[numberAt] ?? '',
      values: isMisaligned(values, headings, lastExcluding) ? undefined : fieldsIn(values),
    };
  }

  // The parser counts a CRLF inside a cell as two lines.
  let extraLines = 0;

  function refuseSwallowedRows(values: string[], { lines }: { lines: number }): string[] {
    if (!values.some((cell) => LINE_BREAK.test(cell))) return values;
    extraLines += values.join().split('\r\n').length - 1;
    if (!hasSwallowedRows(values, headings)) return values;
    const line = lines - extraLines - (values.join().split(LINE_BREAK).length - 1);
    throw new SitemapperError(
      'bad-input',
      `${file} has a quote on line ${line} that runs on into what looks like other records' rows.`,
      `If it is a stray one, remove it. If the cell truly has those lines, put a space after each "${delimiter}" in it.`,
    );
  }

  const batch: FlatRow[] = [];
  let lastRow = cells;
  try {
    const parser = parse({ ...LENIENT, delimiter, from: row + 2, on_record: refuseSwallowedRows });
    const rows: AsyncIterable<string[]> = pipeline(texts, parser, () => {});
    for await (lastRow of rows) {
      if (lastRow.some((cell) => cell.trim() !== '')) batch.push(toRow(lastRow));
      if (batch.length >= BATCH_ROWS) yield batch.splice(0);
    }
  } catch (error) {
    // The parser's own message quotes the record.
    throw error instanceof CsvError
      ? new FormatError(`a quote is not closed, or is out of place, by line ${Number(error.lines) - extraLines}`)
      : error;
  }
  if (lastRow.length < cells.length && !isLineEnded()) throw new FormatError('it ends in the middle of a row');
  yield batch;
}

/** The headings are the first row with a column of record numbers, cut by the delimiter that gives it most columns. */
function findHeadings(file: string, head: string, named: string | undefined): Headings {
  const isNumber = (cell: string): boolean =>
    named ? cell.toLowerCase() === named.toLowerCase() : NUMBER_HEADING.test(cell);
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const rows: string[][] = parseAtOnce(head, {
      ...LENIENT,
      delimiter,
      to: MAX_ROWS_ABOVE,
      skip_records_with_error: true,
    });
    return rows.map((cells, row) => ({ delimiter, row, cells: cells.map((cell) => cell.trim()) }));
  }).sort((a, b) => b.cells.length - a.cells.length);

  const found = candidates.find(({ cells }) => cells.some(isNumber));
  if (found) {
    const { delimiter, row, cells } = found;
    const below = candidates.filter((each) => each.delimiter === delimiter && each.row > row);
    const [usual] = [...groupBy(below, (each) => each.cells.length)].sort(([, a], [, b]) => b.length - a.length);
    const usualWidth = usual && usual[1].length > below.length / 2 ? usual[0] : cells.length;
    const isSpaced = head.includes(`${delimiter} ${cells[1]}`) || head.includes(`${delimiter} "${cells[1]}`);
    return { ...found, numberAt: cells.findIndex(isNumber), usualWidth, isSpaced };
  }
  const headings = candidates
    .find(({ row }) => row === 0)
    ?.cells.slice(0, 12)
    .join(', ')
    .slice(0, 300);
  throw new SitemapperError(
    'bad-input',
    `${file} has no column ${named ? `headed ${named}` : 'of record numbers'}; its headings are ${headings}.`,
    'Export it again with the priref field, or name that column in <Source number="…">.',
  );
}

// A stray quote or delimiter still gives valid CSV, but can put one record's publish tick on another's text. The code
// below detects such rows.

interface Headings {
  delimiter: string;
  /** Among the file's rows. */
  row: number;
  cells: string[];
  numberAt: number;
  /** How many cells the first rows mostly have: some programs end each with a delimiter. */
  usualWidth: number;
  /** Whether a space follows the delimiters, as it does in prose. */
  isSpaced: boolean;
}

const LINE_BREAK = /\r\n|\n|\r/;

const isEmpty = (cell: string | undefined): boolean => cell?.trim() === '';

/**
 * A quote that was not meant to open a cell takes the next rows into it.
 * They show as lines with a record number in its place.
 */
function hasSwallowedRows(values: string[], { delimiter, cells, numberAt, isSpaced }: Headings): boolean {
  const linesOf = (some: string[]): string[] =>
    some
      .map((cell) => (LINE_BREAK.test(cell) ? cell : cell.replaceAll(delimiter, '')))
      .join(delimiter)
      .split(LINE_BREAK);
  const ownLine = linesOf(values.slice(0, numberAt)).length - 1;
  // The parser leaves the opening quote on a cell whose closing one is out of place.
  const isMisquoted = values.some((cell) => cell.startsWith('"') && LINE_BREAK.test(cell));

  function looksLikeRow(parts: string[]): boolean {
    const isProse = !isSpaced && /^ ./.test(parts[numberAt + 1] ?? '');
    if (parts.length < 2 || isProse || numberIn(parts[numberAt] ?? '') === undefined) return false;
    const hasEveryCell = parts.length >= cells.length && parts.slice(cells.length).every(isEmpty);
    return hasEveryCell || isMisquoted || values.length < cells.length;
  }
  return linesOf(values).some((line, at) => at !== ownLine && looksLikeRow(line.split(delimiter)));
}

/** Whether no value can be trusted to stand under its heading. `lastExcluding` is an Exclude's last column. */
function isMisaligned(values: string[], { cells, usualWidth }: Headings, lastExcluding: number): boolean {
  // A stray line break cuts a row short.
  if (values.length <= lastExcluding || !values.slice(cells.length).every(isEmpty)) return true;
  if (lastExcluding < 0 || values.length === cells.length || values.length === usualWidth) return false;
  // A program that leaves out empty cells at the end leaves out all of them.
  return values.length > cells.length || isEmpty(values.at(-1));
}
