import iconv from 'iconv-lite';
import { FormatError } from '../platform/errors.js';
import {
  AFTER_DATASETS,
  DATASET,
  type ElementType,
  ENCODINGS,
  LAYOUTS,
  type ObjectLayout,
  SIGNATURE,
} from './inf-layouts.js';

export interface InfObject {
  code: number;
  offset: number;
  /** By element number. */
  values: Map<number, string | number>;
  /** What lies before it could not be read, so its field is not known. */
  isFoundByShape?: true;
}

interface InfObjects {
  objects: InfObject[];
  /** Why reading in order had to stop, if it did. Of what follows that point, only datasets and rights are found. */
  stoppedBy?: string;
}

const HEADER_BYTES = 8;
const DATASET_MARK = Buffer.from([DATASET, 0]);
// A dataset's element count (3 to 31), its name and the zero that ends it.
// biome-ignore lint/suspicious/noControlCharactersInRegex: the format is binary
const DATASET_OPENING = /^[\x03-\x1f]\0[^\0-\x1f\x7f]+\0/;
// The type code, the element count, the role and its level.
const PUBLIC_RIGHTS = /.\0.\0\$REST\0.\0/gis;

/**
 * An .inf is a flat run of objects without lengths, so one that we do not know hides where the next begins.
 * No message quotes a text from the file: one of them is the SQL password.
 */
export function readInfObjects(bytes: Buffer): InfObjects {
  const reader = new ObjectReader(bytes, readEncoding(bytes));
  const objects: InfObject[] = [];
  while (reader.offset < bytes.length) {
    const offset = reader.offset;
    const { code, count, layout } = reader.heading();
    // A copy that reserves the file's size first leaves zeros where it has not written yet.
    if (code === 0)
      throw new FormatError(`it is cut short: it has zeros at offset ${offset}, where more should follow`);
    if (layout && count >= 0) objects.push({ code, offset, values: reader.values(layout, count) });
    if (layout && count >= 0 && count <= layout.highest) continue;

    const stoppedBy = layout
      ? `the object of type ${code} at offset ${offset} has ${count} elements, and ${layout.highest} are known`
      : `the object at offset ${offset} is of an unknown type, ${code}`;
    const rights = searchRights(bytes, reader.offset);
    const datasets = objects.some((object) => AFTER_DATASETS.includes(object.code)) ? [] : searchDatasets(reader);
    objects.push(...[...datasets, ...rights].sort((a, b) => a.offset - b.offset));
    if (!objects.some((object) => object.code === DATASET)) {
      throw new FormatError(`${stoppedBy}; no dataset was found after it`);
    }
    return { objects, stoppedBy };
  }
  return { objects };
}

function readEncoding(bytes: Buffer): string {
  if (!SIGNATURE.startsWith(bytes.toString('latin1', 0, SIGNATURE.length))) {
    throw new FormatError('it does not begin with ADL20 at offset 0, so it is not an Axiell database structure file');
  }
  if (bytes.length <= HEADER_BYTES) throw truncated(bytes);
  const encoding = ENCODINGS.get(bytes.readInt16LE(SIGNATURE.length));
  if (!encoding) throw new FormatError(`the encoding number at offset ${SIGNATURE.length} is unknown`);
  return encoding;
}

/** Finds the rest of the datasets by their shape. This can misfire, which is why the caller warns. */
function searchDatasets(reader: ObjectReader): InfObject[] {
  const { bytes } = reader;
  const datasets: InfObject[] = [];
  let offset = bytes.indexOf(DATASET_MARK, reader.offset);
  while (offset >= 0) {
    let next = offset + 1;
    if (DATASET_OPENING.test(bytes.toString('latin1', offset + 2, offset + 256))) {
      reader.offset = offset;
      const { count, layout } = reader.heading();
      const values = reader.values(layout as ObjectLayout, count);
      const [lower, upper] = [Number(values.get(2)), Number(values.get(3))];
      if (lower >= 0 && lower <= upper && upper > 0) {
        datasets.push({ code: DATASET, offset, values });
        next = reader.offset;
      }
    }
    offset = bytes.indexOf(DATASET_MARK, next);
  }
  return datasets;
}

/** Finds what is closed to the public, which would otherwise be published for lying in an unknown part. */
function searchRights(bytes: Buffer, from: number): InfObject[] {
  return [...bytes.toString('latin1', from).matchAll(PUBLIC_RIGHTS)].map(({ index, 0: found }) => ({
    code: found.charCodeAt(0),
    offset: from + index,
    values: new Map<number, string | number>().set(1, '$REST').set(2, found.charCodeAt(found.length - 2)),
    isFoundByShape: true,
  }));
}

/** An element above the object's count is absent, and reads as empty or zero. */
export function elementsOf({ values }: InfObject): { text(element: number): string; number(element: number): number } {
  return {
    text: (element) => String(values.get(element) ?? ''),
    number: (element) => Number(values.get(element) ?? 0),
  };
}

function truncated(bytes: Buffer): FormatError {
  return new FormatError(`it is cut short: it ends at offset ${bytes.length}, where more should follow`);
}

class ObjectReader {
  offset = HEADER_BYTES;

  constructor(
    readonly bytes: Buffer,
    private readonly encoding: string,
  ) {}

  heading(): { code: number; count: number; layout?: ObjectLayout } {
    const code = this.integer(2);
    return { code, count: this.integer(2), layout: LAYOUTS.get(code) };
  }

  /** `count` is the highest element number that is present, not the number of values. */
  values({ elements }: ObjectLayout, count: number): InfObject['values'] {
    return new Map(elements.filter(([number]) => number <= count).map(([number, type]) => [number, this.value(type)]));
  }

  private value(type: ElementType): string | number {
    if (type !== 'str') return this.integer(type === 'i16' ? 2 : 4);
    const end = this.bytes.indexOf(0, this.offset);
    if (end < 0) throw truncated(this.bytes);
    const text = end === this.offset ? '' : iconv.decode(this.bytes.subarray(this.offset, end), this.encoding);
    this.offset = end + 1;
    return text;
  }

  private integer(size: 2 | 4): number {
    if (this.offset + size > this.bytes.length) throw truncated(this.bytes);
    this.offset += size;
    return this.bytes.readIntLE(this.offset - size, size);
  }
}
