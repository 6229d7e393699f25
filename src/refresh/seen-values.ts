import type { FieldContent } from '../domain/rules.js';
import { shortened } from '../platform/wording.js';

const MAX_VALUES = 12;
const MAX_CHARACTERS = 40;

/** The first few values of each rule's field, for messages. They may be a withheld record's, so they are never stored. */
export class SeenValues {
  private readonly byField = new Map<string, Set<string>>();

  readonly see = (field: string, { values }: FieldContent): void => {
    if (values.length === 0) return;
    const seen = this.byField.get(field) ?? new Set();
    // A copy, because a slice would keep all the text around it in memory.
    for (const value of values) if (seen.size <= MAX_VALUES && !seen.has(value)) seen.add(structuredClone(value));
    this.byField.set(field, seen);
  };

  of(field: string): string[] {
    return [...(this.byField.get(field) ?? [])];
  }

  /** A sentence, or nothing if none was seen. */
  describe(field: string): string {
    const values = this.of(field);
    const named = values.slice(0, MAX_VALUES).map((value) => `"${shortened(value, MAX_CHARACTERS)}"`);
    return values.length === 0
      ? ''
      : ` Its values are ${named.join(', ')}${values.length > MAX_VALUES ? ' and others' : ''}.`;
  }
}
