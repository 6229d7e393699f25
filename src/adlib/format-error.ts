/** Bytes that are not in the format they should be in. The caller knows the file and adds the cure. */
export class FormatError extends Error {}
