import type { Concern } from './health.js';

// Nobody may ask for the same thing again, and then no success would ever clear it.
const LIFE_MS = 15 * 60_000;

/** The last way in which one kind of request failed, until one succeeds. */
export class Trouble {
  private last?: { message: string; subject: unknown; at: number };

  constructor(
    private readonly topic: Concern['topic'],
    private readonly onNews: () => void,
  ) {}

  /** With a `subject`, such as a record, only a success for that one clears it. The first subject stays the example. */
  note(message: string, subject?: unknown): void {
    const kept = subject !== undefined && this.concerns.length > 0 ? this.last : undefined;
    this.last = { message, subject, ...kept, at: performance.now() };
    this.onNews();
  }

  clear(subject?: unknown): void {
    if (!this.last || this.last.subject !== subject) return;
    this.last = undefined;
    this.onNews();
  }

  get concerns(): Concern[] {
    const { last, topic } = this;
    return last && performance.now() - last.at < LIFE_MS ? [{ level: 'problem', topic, message: last.message }] : [];
  }
}
