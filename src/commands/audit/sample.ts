import { randomInt } from 'node:crypto';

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
