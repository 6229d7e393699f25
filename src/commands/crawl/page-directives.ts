import { isUtf8 } from 'node:buffer';
import { Parser } from 'htmlparser2';
import type { Answered } from './fetcher.js';

/** What a page tells search engines about itself, in its headers and its HTML. */
interface PageDirectives {
  isNoindex: boolean;
  /** A canonical link to another URL. */
  foreignCanonical?: string;
  /** Empty where the page gives none. */
  title: string;
  language: string;
}

// The tags that we look for are in the page's head, so its start is enough.
const READ_BYTES = 512 * 1024;
const FOR_SEARCH_ENGINES = /^(robots|googlebot|bingbot)$/i;
const PROLOGUE = /<\?.*?\?>|<!--.*?-->/gs;
const FIRST_TAG_OF_PAGE = /^\s*<(!doctype\s+html|html|head|body|meta|title|script|link|style|div|h1|p)\b/i;

/** By how it begins, since servers give text and XML the type of HTML too. */
export function isWebPage(body: Buffer): boolean {
  return FIRST_TAG_OF_PAGE.test(String(body.subarray(0, 4096)).replace(PROLOGUE, ''));
}

export function directivesOf({ url, headers, body }: Answered): PageDirectives {
  const directives = [headers['x-robots-tag'] ?? []].flat().map((value) => {
    const [, agent = 'robots', rest = ''] = /^(?:(\w*bot\w*):)?(.*)/i.exec(value) ?? [];
    return FOR_SEARCH_ENGINES.test(agent) ? rest : '';
  });
  const canonicals = [...String(headers.link ?? '').matchAll(/<([^<>]*)>[^,<]*rel="?canonical/gi)].map(
    ([, href = '']) => href,
  );
  let base = url;
  let language = '';
  let title: string | undefined;
  let text = '';
  let openSvgs = 0;
  if (/html/i.test(String(headers['content-type'] ?? 'html'))) {
    new Parser({
      onopentag(tag, { name = '', content = '', rel = '', href, lang = '' }) {
        text = '';
        if (tag === 'html') language = lang.toLowerCase();
        if (tag === 'svg') openSvgs++;
        if (tag === 'meta' && FOR_SEARCH_ENGINES.test(name)) directives.push(content);
        if (tag === 'base' && href && URL.canParse(href, url)) base = new URL(href, url).href;
        if (tag === 'link' && /\bcanonical\b/i.test(rel) && href !== undefined) canonicals.push(href);
      },
      ontext(more) {
        text += more;
      },
      onclosetag(tag) {
        if (tag === 'svg') openSvgs--;
        // An icon may have a title of its own.
        if (tag === 'title' && openSvgs === 0) title ??= text;
      },
      // Read as UTF-8, different titles in an older encoding could come out the same.
    }).end(body.toString(isUtf8(body) ? 'utf8' : 'latin1', 0, READ_BYTES));
  }
  const resolved = canonicals.map((href) => (URL.canParse(href, base) ? new URL(href, base).href : href));
  return {
    isNoindex: directives.some((each) => /(^|[\s,])(?<!:\s?)(noindex|none)\s*(,|\s|$)/i.test(each)),
    foreignCanonical: resolved.find((href) => href !== new URL(url).href),
    title: (title ?? '').replace(/\s+/g, ' ').trim(),
    language,
  };
}
