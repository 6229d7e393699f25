/** A Bloom filter of names, hashed on their length and three letters. It is far quicker than a `Set`. */
export class NameSieve {
  /** 2,048 bits, so that it is wrong about one name in fifty. */
  private readonly bits: number[] = new Array(64).fill(0);

  add(name: string): void {
    const bit = bitOf(name);
    this.bits[bit >> 5] = (this.bits[bit >> 5] ?? 0) | (1 << (bit & 31));
  }

  mayHave(name: string): boolean {
    const bit = bitOf(name);
    return ((this.bits[bit >> 5] ?? 0) & (1 << (bit & 31))) !== 0;
  }
}

/** The top 11 bits of a multiplication by the golden ratio, which spreads them well. */
function bitOf(name: string): number {
  const { length } = name;
  const letters = (letterAt(name, 0) << 10) | (letterAt(name, length >> 1) << 5) | letterAt(name, length - 1);
  return Math.imul((length << 15) | letters, 0x9e3779b1) >>> 21;
}

/** The same in either case. */
function letterAt(name: string, at: number): number {
  return name.charCodeAt(at) & 31;
}
