import { SITEMAP_NAMESPACE } from '../../domain/limits.js';
import type { EntryLayout } from '../../domain/url-entries.js';

export function documentStart(root: 'urlset' | 'sitemapindex', layout?: EntryLayout): string {
  const namespaces = [
    `xmlns="${SITEMAP_NAMESPACE}"`,
    ...(layout?.versions ? ['xmlns:xhtml="http://www.w3.org/1999/xhtml"'] : []),
    ...(layout?.imageLink ? ['xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'] : []),
  ];
  return `<?xml version="1.0" encoding="UTF-8"?>\n<${root} ${namespaces.join(' ')}>\n`;
}
