import { SaxesParser } from 'saxes';

/** The `{ loc, lastmod }` entries of an index or URL set, read by a parser that refuses anything ill-formed. */
export function entriesOf(xml) {
  const parser = new SaxesParser({ xmlns: true });
  const entries = [];
  let text = '';
  parser.on('opentag', ({ local, uri }) => {
    if (uri !== 'http://www.sitemaps.org/schemas/sitemap/0.9') throw new Error(`<${local}> is no sitemap element`);
    if (local === 'url' || local === 'sitemap') entries.push({});
    text = '';
  });
  parser.on('text', (more) => {
    text += more;
  });
  parser.on('closetag', ({ local }) => {
    if (local === 'loc' || local === 'lastmod') entries.at(-1)[local] = text;
  });
  parser.write(String(xml)).close();
  return entries;
}

export const locsOf = (xml) => entriesOf(xml).map(({ loc }) => loc);
export const numbersOf = (xml) => locsOf(xml).map((loc) => Number(/(\d+)\D*$/.exec(loc)[1]));
