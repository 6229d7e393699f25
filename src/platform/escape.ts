const XML_ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

/** Safe as text and in attributes, in XML and in HTML. */
export function escapeXml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => XML_ENTITIES[character] ?? character);
}

/** Percent-encodes what RFC 3986 forbids in a path or query, and leaves existing escapes alone. */
export function percentEncode(text: string): string {
  return text.replace(/%(?![0-9a-f]{2})|[^\w%\-.~!$&'()*+,;=:@/?#]/giu, encodeURIComponent);
}

/** Keeps text on one log line, with nothing in it that a terminal would obey. */
export function escapeControls(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, unicodeEscape);
}

/** Keeps JSON from ending the `script` element that it stands in. */
export function escapeForScript(json: string): string {
  return json.replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
