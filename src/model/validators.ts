/** What a conditional request is judged by; known before the response is built. */
export interface Validators {
  /** A hash of everything that the response is made from. */
  etag: string;
  /** When the last of those inputs changed here, in milliseconds; Infinity while that is not known. */
  changedAt: number;
}
