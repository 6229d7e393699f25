// These keep memory flat, and lie far above what real records hold.
export const MAX_RECORD_CHARACTERS = 16_000_000;
/** A record with more counts as unreadable. Each takes some hundred bytes, however short it is in the file. */
export const MAX_RECORD_ELEMENTS = 400_000;
export const MAX_DEPTH = 100;
export const MAX_INF_BYTES = 32 * 1024 * 1024;
