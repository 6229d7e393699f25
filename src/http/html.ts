import { escapeXml } from '../model/escape.js';
import { indexUrl, rootIndexUrl } from '../model/links.js';
import { rootIndexed, type Settings } from '../settings/settings.js';

export const HTML = 'text/html; charset=utf-8';

export function frontPage(settings: Settings): string {
  const { publicUrl, hasPublicUrl, databases } = settings;
  const rows = databases.filter(({ announce }) => announce).map(({ name }) => row(name, indexUrl(publicUrl, name)));
  if (rootIndexed(settings).length > 0) rows.push(row('All on this site', rootIndexUrl(publicUrl)));
  rows.push(row('robots.txt', `${publicUrl}/robots.txt`));
  const advice = hasPublicUrl
    ? 'Submit these sitemaps to Google Search Console and Bing Webmaster Tools, so that the records can be found.'
    : 'These addresses work on this machine only. Set PublicUrl in mapper.xml before you submit them to a search engine.';
  return page(publicUrl, 'Sitemaps of the collection', `<p>${advice}</p>\n<dl>\n${rows.join('\n')}\n</dl>`);
}

export function messagePage(publicUrl: string, title: string, message: string): string {
  return page(publicUrl, title, `<p>${escapeXml(message)}</p>`);
}

function row(label: string, url: string): string {
  return `<div><dt>${escapeXml(label)}</dt><dd><a href="${escapeXml(url)}">${escapeXml(url)}</a></dd></div>`;
}

function page(publicUrl: string, title: string, content: string): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeXml(title)}</title>
<link rel="stylesheet" href="${escapeXml(publicUrl)}/sitemapper.css">
</head>
<body>
<main>
<h1>${escapeXml(title)}</h1>
${content}
</main>
</body>
</html>
`;
}
