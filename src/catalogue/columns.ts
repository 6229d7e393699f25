/** The numbers of a window's listed records, and their dates, with NaN for none. */
export interface Columns {
  prirefs: Int32Array;
  lastmods: Float64Array;
}

const BYTES_A_RECORD = Float64Array.BYTES_PER_ELEMENT + Int32Array.BYTES_PER_ELEMENT;

/** From two JSON arrays. Reading this costs next to nothing, where the rows took half of a URL set's time. */
export function pack([prirefsJson, lastmodsJson]: [string, string]): Buffer {
  const prirefs: number[] = JSON.parse(prirefsJson);
  const lastmods: (number | null)[] = JSON.parse(lastmodsJson);
  const bytes = Buffer.alloc(prirefs.length * BYTES_A_RECORD);
  const columns = unpack(bytes);
  columns.prirefs.set(prirefs);
  columns.lastmods.set(lastmods.map((lastmod) => lastmod ?? Number.NaN));
  return bytes;
}

export function unpack({ buffer, byteOffset, length }: Buffer): Columns {
  const count = length / BYTES_A_RECORD;
  const lastmods = new Float64Array(buffer, byteOffset, count);
  return { lastmods, prirefs: new Int32Array(buffer, byteOffset + lastmods.byteLength, count) };
}
