import { createServer } from 'node:http';
import { listen } from './stand-in.js';

const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

/** Each entry is a URL, or the XML inside it. */
const entries = (name, all) =>
  all.map((each) => `<${name}>${each.startsWith('<') ? each : `<loc>${each}</loc>`}</${name}>`).join('');
export const urlSet = (urls, namespace = NAMESPACE) => `<urlset ${namespace}>${entries('url', urls)}</urlset>`;
export const index = (urls, namespace = NAMESPACE) =>
  `<sitemapindex ${namespace}>${entries('sitemap', urls)}</sitemapindex>`;

/**
 * Somebody else's site. `pagesAt(url)` gives its pages by path: a body, which is served with a working ETag, or a
 * function of the response. `*` stands for every other path.
 */
export async function startWebSite(t, pagesAt) {
  const site = { requests: [] };
  const server = createServer((request, response) => {
    site.requests.push(request.url);
    const page = site.pages[request.url] ?? site.pages['*'];
    if (typeof page === 'function') page(response, request);
    else if (page === undefined) response.writeHead(404).end();
    else if (request.headers['if-none-match'] === '"1"') response.writeHead(304).end();
    else
      response
        .writeHead(200, { etag: '"1"', 'content-type': /^<html/.test(page) ? 'text/html' : 'text/xml' })
        .end(page);
  });
  site.url = `http://127.0.0.1:${await listen(t, server)}`;
  site.pages = pagesAt(site.url);
  return site;
}
