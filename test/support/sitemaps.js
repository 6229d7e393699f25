import { SaxesParser } from 'saxes';

const SITEMAP = 'http://www.sitemaps.org/schemas/sitemap/0.9';
const IMAGE = 'http://www.google.com/schemas/sitemap-image/1.1';
const XHTML = 'http://www.w3.org/1999/xhtml';

/**
 * The `{ loc, lastmod, images, alternates }` entries of an index or URL set, each with the parts that it has.
 * They are read by a parser that refuses anything ill-formed.
 */
export function entriesOf(xml) {
  const parser = new SaxesParser({ xmlns: true });
  const entries = [];
  let text = '';
  parser.on('opentag', ({ local, uri, attributes }) => {
    if (![SITEMAP, IMAGE, XHTML].includes(uri)) throw new Error(`<${local}> is no sitemap element`);
    if (local === 'url' || local === 'sitemap') entries.push({});
    const entry = entries.at(-1);
    if (uri === XHTML) entry.alternates = { ...entry.alternates, [attributes.hreflang.value]: attributes.href.value };
    text = '';
  });
  parser.on('text', (more) => {
    text += more;
  });
  parser.on('closetag', ({ local, uri }) => {
    const entry = entries.at(-1);
    if (uri === SITEMAP && (local === 'loc' || local === 'lastmod')) entry[local] = text;
    if (uri === IMAGE && local === 'loc') entry.images = [...(entry.images ?? []), text];
  });
  parser.write(String(xml)).close();
  return entries;
}

export const locsOf = (xml) => entriesOf(xml).map(({ loc }) => loc);
export const numbersOf = (xml) => locsOf(xml).map((loc) => Number(/(\d+)\D*$/.exec(loc)[1]));
