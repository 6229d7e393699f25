import { VERSION } from '../../../platform/version.js';
import { counted } from '../../../platform/wording.js';
import { html, type Markup } from '../../../publish/pages/markup.js';
import type { Host } from '../../../runtime/host.js';
import { databaseCard, isTroubled } from './database.js';
import { indexNowSection } from './index-now.js';
import { messages, type PageRequest, timeOf } from './parts.js';
import { submitSection } from './submit.js';
import { visitsSection } from './visits.js';

/** The script keeps the parts that are marked `data-live` up to date. */
export function consolePage(host: Host, request: PageRequest): string {
  const { service } = host;
  const { name, publicUrl } = service.site;
  return html`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sitemapper console${name && ` | ${name}`}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="sitemapper.css">
<link rel="stylesheet" href="console.css">
<script type="module" src="console.js"></script>
</head>
<body data-edition="${host.appliedAt}">
<header><span class="site">Sitemapper</span><a href="${publicUrl}/">${name ?? new URL(publicUrl).host}</a></header>
<main>
<p class="message problem" id="offline" role="alert" hidden><strong>Problem</strong> The service does not answer. What follows is how it was.</p>
<div id="summary" data-live>${summary(host)}</div>
<div class="databases">${service.databases.map((database, at) => databaseCard(service, database, `database-${at}`, request))}</div>
${submitSection(service.settings)}
${visitsSection(service)}
${indexNowSection(service)}
</main>
<footer>Sitemapper ${VERSION} · <a href="metrics">Metrics</a></footer>
</body>
</html>
`.text;
}

function summary({ service, options, refusal, concerns, appliedAt }: Host): Markup {
  const troubled = service.databases.filter(isTroubled).length;
  const heading = refusal
    ? 'The edit to the settings is not in use'
    : troubled > 0
      ? `${counted(troubled, 'database')} ${troubled === 1 ? 'needs' : 'need'} attention`
      : service.databases.every(({ isReady }) => isReady)
        ? 'Every database is being served'
        : 'Loading';
  return html`<h1>${heading}</h1>
<p class="byline">Settings from ${options.file}, applied ${timeOf(appliedAt)}. ${refusal ? 'Those stay in use until the file is mended.' : 'An edit applies by itself.'}</p>
${messages(concerns)}`;
}
