import { SaxesParser } from 'saxes';
import { MAX_DEPTH } from '../../axiell/record.js';
import { SITEMAP_NAMESPACE } from '../../domain/limits.js';
import { decodeText } from '../../platform/encoding.js';
import { messageOf } from '../../platform/errors.js';

export interface SitemapEntry {
  loc?: string;
  lastmod?: string;
  images: number;
}

export interface ReadSitemap {
  kind: 'sitemapindex' | 'urlset';
  namespace: string;
  entries: SitemapEntry[];
}

const ENTRY_NAMES = { sitemapindex: 'sitemap', urlset: 'url' };

/** Reads anyone's index or URL set, or says why it is none. It takes any namespace, since Axiell's service writes none. */
export function readSitemap(bytes: Buffer): ReadSitemap | { fault: string } {
  // The protocol also has a form with a URL on each line.
  if (/^\ufeff?https?:\/\//.test(String(bytes.subarray(0, 20)))) {
    const lines = decodeText(bytes)
      .split('\n')
      .map((line) => line.trim());
    return {
      kind: 'urlset',
      namespace: SITEMAP_NAMESPACE,
      entries: lines.filter(Boolean).map((loc) => ({ loc, images: 0 })),
    };
  }
  const parser = new SaxesParser({ xmlns: true });
  let sitemap: ReadSitemap | undefined;
  let entry: SitemapEntry | undefined;
  let depth = 0;
  let text = '';
  parser.on('opentag', ({ local, uri }) => {
    text = '';
    if (++depth > MAX_DEPTH) throw new Error(`its elements are nested over ${MAX_DEPTH} deep`);
    if (!sitemap) {
      if (local !== 'sitemapindex' && local !== 'urlset')
        throw new Error(`it begins with <${local}>, not <urlset> or <sitemapindex>`);
      sitemap = { kind: local, namespace: uri, entries: [] };
    } else if (depth === 2) {
      entry = local === ENTRY_NAMES[sitemap.kind] ? { images: 0 } : undefined;
      if (entry) sitemap.entries.push(entry);
      else if (uri === sitemap.namespace) throw new Error(`<${local}> does not belong in <${sitemap.kind}>`);
    } else if (depth === 3 && entry && local === 'image') entry.images++;
  });
  const addText = (more: string): void => {
    text += more;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', ({ local }) => {
    // A copy, because a slice would keep the whole document in memory.
    if (depth-- === 3 && entry && (local === 'loc' || local === 'lastmod'))
      entry[local] = Buffer.from(text.trim()).toString();
  });
  try {
    parser.write(decodeText(bytes)).close();
  } catch (error) {
    return { fault: messageOf(error).replace(/^(\d+):\d+: (.*?)\.?$/s, '$2 on line $1') };
  }
  return sitemap ?? { fault: 'it is empty' };
}
