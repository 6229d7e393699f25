// The values that [MS-TDS] builds on. Numbers are little-endian, and text is UTF-16.

function integer(size, value) {
  const bytes = Buffer.alloc(8);
  bytes.writeBigInt64LE(BigInt(value));
  return bytes.subarray(0, size);
}

export const uint16 = (value) => integer(2, value);
export const uint32 = (value) => integer(4, value);
export const uint64 = (value) => integer(8, value);
export const utf16 = (text) => Buffer.from(text, 'utf16le');

/** Joins buffers, single bytes, and lists of those. */
export function join(...parts) {
  return Buffer.concat(parts.flat(Infinity).map((part) => (typeof part === 'number' ? Buffer.of(part) : part)));
}

/** B_VARCHAR and US_VARCHAR: text after its number of characters, in one byte or in two. */
export const shortText = (text) => join(text.length, utf16(text));
export const longText = (text) => join(uint16(text.length), utf16(text));

/** Reads a message from front to back. */
export class Cursor {
  constructor(bytes, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  get isAtEnd() {
    return this.at >= this.bytes.length;
  }

  take(length) {
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  number(size) {
    return this.take(size).readUIntLE(0, size);
  }

  shortText() {
    return this.take(2 * this.number(1)).toString('utf16le');
  }
}
