// Values, places of keeping, donors and owners, staff, addresses and file paths, by the words in their names.
const PRIVATE_NAME =
  /(^|[._])(valuation|insurance|price|location|owner|depositor|donor|loans?|condition|input|edit|record_access|address|e?-?mail|phone|identifier_url)([._]|$)|^acquisition([._]source|$)/i;

/** Whether a field or group is of a kind that the built-in stylesheets never show. */
export function isPrivateName(name: string): boolean {
  return PRIVATE_NAME.test(name);
}

export function isFilePath(text: string): boolean {
  return /^([a-z]:\\|[a-z]:\/\w|\\\\\w|\.\.?[\\/]|file:\/)|^[^\\\n]*\\[^\\\n]+\.[a-z]\w{2,3}$/i.test(text);
}
