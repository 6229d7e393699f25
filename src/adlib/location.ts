export interface Location {
  /** The .inf file, with its separators as they were written. */
  path: string;
  dataset?: string;
}

/** Reads Axiell's `folder+database>dataset`. */
export function parseLocation(text: string): Location {
  const [database = '', ...rest] = text.split('>');
  const path = database.trim().replaceAll('+', '\\');
  return { path: /\.inf$/i.test(path) ? path : `${path}.inf`, dataset: rest.join('>').trim() || undefined };
}
