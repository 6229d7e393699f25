import { createHash } from 'node:crypto';

/** A short hash of JSON values, fit for an ETag or a file name. */
export function fingerprint(...inputs: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 24);
}

/** 48 bits of a text's hash: enough to see that it changed, and small in a catalogue row. */
export function digestOf(text: string): number {
  return createHash('sha1').update(text).digest().readIntBE(0, 6);
}
