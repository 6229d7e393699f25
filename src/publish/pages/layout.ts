import { html, Markup } from './markup.js';
import type { Site } from './site.js';
import { wordsIn } from './words.js';

export interface Page {
  title: string;
  language: string;
  head?: Markup;
  content: Markup;
}

/** The same frame as builtin:page has. */
export function layOut(
  { publicUrl, name, logo, museum, theme }: Site,
  { title, language, head, content }: Page,
): string {
  return html`<!DOCTYPE html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name ? `${title} | ${name}` : title}</title>
${head}
<link rel="stylesheet" href="${publicUrl}/sitemapper.css">
${theme && html`<style>${new Markup(theme)}</style>`}
</head>
<body>
<header><a class="site" href="${publicUrl}/">${logo && html`<img src="${logo}" alt="">`}<span>${name ?? wordsIn(language)('Collection')}</span></a></header>
<main>
${content}
</main>
${museum && html`<footer><a href="${museum.url}">${museum.label}</a></footer>`}
</body>
</html>
`.text;
}

export function messagePage(site: Site, title: string, message: string): string {
  return layOut(site, { title, language: 'en', content: html`<h1>${title}</h1>\n<p>${message}</p>` });
}
