import { hash, randomInt } from 'node:crypto';

/** Which URLs have been seen. Ten million fit, as 56 bits of their hash: a Set alone holds too few, and strings are large. */
export class UrlMemory {
  private readonly shards = Array.from({ length: 256 }, () => new Set<number>());

  has(url: string): boolean {
    const [shard, digest] = this.placeOf(url);
    return shard.has(digest);
  }

  /** False if it was known. */
  add(url: string): boolean {
    const [shard, digest] = this.placeOf(url);
    return shard.size < shard.add(digest).size;
  }

  private placeOf(url: string): [Set<number>, number] {
    const bytes = hash('sha1', url, 'buffer');
    return [this.shards[bytes.readUInt8(6)] as Set<number>, bytes.readIntBE(0, 6)];
  }
}

/** Keeps an even sample of URLs whose number is not known beforehand. */
export class Sample {
  readonly urls: string[] = [];
  private seen = 0;

  constructor(private readonly size: number) {}

  offer(url: string): void {
    const at = this.seen < this.size ? this.seen : randomInt(this.seen + 1);
    if (at < this.size) this.urls[at] = url;
    this.seen++;
  }
}
