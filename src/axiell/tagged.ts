import { FormatError } from '../platform/errors.js';
import { MAX_RECORD_CHARACTERS, MAX_RECORD_ELEMENTS } from './record.js';

export type TaggedRecord = { tag: string; value: string }[];

const FIELD_LINE = /^(\S\S)(?: (.*))?$/s;
const CONTINUATION = '   ';

export function looksTagged(head: string): boolean {
  return FIELD_LINE.test(head.trimStart().split(/[\r\n]/, 1)[0] ?? '') && /^(%0 \d|\*\*\s*$)/m.test(head);
}

/** Streams the records of an Adlib tagged file (.dat). Real ones leave out the last `**`. */
export async function* readTaggedRecords(texts: AsyncIterable<string>): AsyncGenerator<TaggedRecord[]> {
  let record: TaggedRecord = [];
  let number: string | undefined;
  let size = 0;
  let lineNumber = 0;
  let unfinished = '';

  function read(line: string): TaggedRecord[] {
    lineNumber++;
    size += line.length;
    const last = record.at(-1);
    if (line.trimEnd() === '**') return finish();
    if (line.trim() === '') return [];
    if (line.startsWith(CONTINUATION) && last) {
      last.value += `\n${line.slice(CONTINUATION.length)}`;
      return [];
    }
    const [, tag, value = ''] = FIELD_LINE.exec(line) ?? [];
    if (!tag) throw new FormatError(`line ${lineNumber} is neither a field, a continuation nor **`);
    // Without this, one record's publish field could pass for the other's.
    if (tag === '%0' && (number ?? value) !== value) {
      throw new FormatError(`line ${lineNumber} begins a record, and the one before it has no **`);
    }
    // Past the limit the record will count as unreadable, and only its number is still wanted.
    if (record.length <= MAX_RECORD_ELEMENTS + 1 || (tag === '%0' && number === undefined)) record.push({ tag, value });
    if (tag === '%0') number = value;
    return [];
  }

  function finish(): TaggedRecord[] {
    const finished = record;
    record = [];
    number = undefined;
    size = 0;
    return finished.length > 0 ? [finished] : [];
  }

  for await (const text of texts) {
    // A closing CR stays behind, because its LF may come with the next chunk.
    const lines = (unfinished + text).split(/\r\n|\n|\r(?!$)/);
    unfinished = lines.pop() ?? '';
    yield lines.flatMap(read);
    if (size + unfinished.length > MAX_RECORD_CHARACTERS)
      throw new FormatError(`the record at line ${lineNumber} is over 16 MB long`);
  }
  // DOS programs end a file with Ctrl+Z.
  yield [...read(unfinished.replace('\x1a', '').replace(/\r$/, '')), ...finish()];
}
