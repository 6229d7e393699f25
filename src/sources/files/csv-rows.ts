import { numberIn } from './flat-records.js';

// One stray quote or delimiter still gives a CSV file, with one record's tick on another's text. These tell such rows.

export interface Headings {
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

export const LINE_BREAK = /\r\n|\n|\r/;

const isEmpty = (cell: string | undefined): boolean => cell?.trim() === '';

/**
 * A quote that was not meant to open a cell takes the next rows into it.
 * They show as lines with a record number in its place.
 */
export function hasSwallowedRows(values: string[], { delimiter, cells, numberAt, isSpaced }: Headings): boolean {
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
export function isMisaligned(values: string[], { cells, usualWidth }: Headings, lastExcluding: number): boolean {
  // A stray line break cuts a row short.
  if (values.length <= lastExcluding || !values.slice(cells.length).every(isEmpty)) return true;
  if (lastExcluding < 0 || values.length === cells.length || values.length === usualWidth) return false;
  // A program that leaves out empty cells at the end leaves out all of them.
  return values.length > cells.length || isEmpty(values.at(-1));
}
