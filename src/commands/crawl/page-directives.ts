import { Parser } from 'htmlparser2';
import type { Answered } from './fetcher.js';

/** What a page tells search engines about itself, in its headers and its HTML. */
interface PageDirectives {
  isNoindex: boolean;
  /** A canonical link to another URL. */
  foreignCanonical?: string;
}

// These marks stand in the head.
const READ_BYTES = 512 * 1024;
const FOR_SEARCH_ENGINES = /^(robots|googlebot|bingbot)$/i;

export function directivesOf({ url, headers, body }: Answered): PageDirectives {
  const directives = [headers['x-robots-tag'] ?? []].flat().map((value) => {
    const [, agent = 'robots', rest = ''] = /^(?:(\w*bot\w*):)?(.*)/i.exec(value) ?? [];
    return FOR_SEARCH_ENGINES.test(agent) ? rest : '';
  });
  const canonicals = [...String(headers.link ?? '').matchAll(/<([^<>]*)>[^,<]*rel="?canonical/gi)].map(
    ([, href = '']) => href,
  );
  let base = url;
  if (/html/i.test(String(headers['content-type'] ?? 'html'))) {
    new Parser({
      onopentag(tag, { name = '', content = '', rel = '', href }) {
        if (tag === 'meta' && FOR_SEARCH_ENGINES.test(name)) directives.push(content);
        if (tag === 'base' && href && URL.canParse(href, url)) base = new URL(href, url).href;
        if (tag === 'link' && /\bcanonical\b/i.test(rel) && href !== undefined) canonicals.push(href);
      },
    }).end(body.subarray(0, READ_BYTES).toString());
  }
  const resolved = canonicals.map((href) => (URL.canParse(href, base) ? new URL(href, base).href : href));
  return {
    isNoindex: directives.some((each) => /(^|[\s,])(?<!:\s?)(noindex|none)\s*(,|\s|$)/i.test(each)),
    foreignCanonical: resolved.find((href) => href !== new URL(url).href),
  };
}
