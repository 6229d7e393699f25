import type { z } from 'zod';

/**
 * Undefined unless the text is JSON that fits the schema. The value is returned as it was written and not as zod's
 * copy, because fingerprints depend on the order of its keys.
 */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return schema.safeParse(value).success ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}
