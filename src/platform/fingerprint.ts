import { hash } from 'node:crypto';

/** A short hash of JSON values, fit for an ETag or a file name. */
export function fingerprint(...inputs: unknown[]): string {
  return hash('sha256', JSON.stringify(inputs)).slice(0, 24);
}

/** 48 bits of a text's hash: enough to see that it changed, and small in a catalogue row. */
export function digestOf(text: string): number {
  return hash('sha1', text, 'buffer').readIntBE(0, 6);
}
