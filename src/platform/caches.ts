import { LRUCache } from 'lru-cache';

/** Keeps the latest results, up to a number of bytes. Callers that come together share one making. */
export class SharedCache<T extends object> {
  private readonly made: LRUCache<string, T>;
  private readonly making = new Map<string, Promise<T | undefined>>();

  constructor({ maxBytes, bytesOf, lifeMs }: { maxBytes: number; bytesOf(value: T): number; lifeMs?: number }) {
    // The key and the bookkeeping take room too.
    const sizeCalculation = (value: T): number => bytesOf(value) + 300;
    this.made = new LRUCache({ maxSize: maxBytes, sizeCalculation, ttl: lifeMs });
  }

  /** Neither a failure nor undefined is kept. */
  get<Made extends T | undefined>(key: string, make: () => Promise<Made>): T | Promise<Made> {
    const known = this.made.get(key) ?? (this.making.get(key) as Promise<Made> | undefined);
    if (known) return known;
    const pending = make()
      .then((value) => {
        this.made.set(key, value);
        return value;
      })
      .finally(() => this.making.delete(key));
    this.making.set(key, pending);
    return pending;
  }
}

/** For a pure function that every request calls, mostly with what the one before it did. */
export function rememberLast<Input, Output>(compute: (input: Input) => Output): (input: Input) => Output {
  let last: { input: Input; output: Output } | undefined;
  return (input) => {
    if (!last || last.input !== input) last = { input, output: compute(input) };
    return last.output;
  };
}
