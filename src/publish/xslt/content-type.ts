const MEDIA_TYPES: Record<string, string> = {
  html: 'text/html',
  xhtml: 'text/html',
  xml: 'application/xml',
  text: 'text/plain',
  json: 'application/json',
};
const HTML_START = /^\s*(?:<[?!][^>]*>\s*)*<html[\s>]/i;

/** Follows `xsl:output`. Without a method, XSLT takes a result that begins with `html` for HTML. */
export function contentTypeOf(output: Record<string, string | undefined>, body: string): string {
  const declared = /^\s*([\w.+-]+\/[\w.+-]+)/.exec(output['media-type'] ?? '')?.[1];
  const method = output.method ?? (HTML_START.test(body) ? 'html' : 'xml');
  return `${declared ?? MEDIA_TYPES[method] ?? 'text/plain'}; charset=utf-8`;
}
