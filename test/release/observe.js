import { textAt } from '../support/command.js';
import { databaseXml, exportXml, makeFolder, mapperXml, record } from '../support/files.js';
import { until } from '../support/waiting.js';
import { index, startWebSite, urlSet } from '../support/web-site.js';
import { RECORD_PATHS, SITEMAP_PATHS } from './set-up.js';

// The same observations are made of a release and of today's code.

/** Sitemaps are held to the byte. Pages may be improved, so of those only the heading is. */
export async function answersAt(url, paths) {
  const answers = {};
  for (const path of paths) {
    const response = await fetch(url + path, { redirect: 'manual' });
    const { status, headers } = response;
    const text = await response.text();
    answers[path] = {
      status,
      type: headers.get('content-type'),
      location: headers.get('location'),
      validators: ['etag', 'last-modified', 'retry-after'].filter((name) => headers.has(name)),
      body: status === 200 && SITEMAP_PATHS.includes(path) ? text : null,
      heading: status === 200 && RECORD_PATHS.includes(path) ? /<h1>(.*?)<\/h1>/.exec(text)?.[1] : null,
    };
  }
  return answers;
}

/** Our own metrics, each with the names of its labels. */
export async function metricsAt(consoleUrl) {
  const lines = (await textAt(`${consoleUrl}/metrics`)).match(/^sitemapper_\S+/gm);
  return distinct(lines.map((line) => line.replace(/(?<!standing|route)="[^"]*"/g, '')));
}

export async function logFormats(files, output) {
  const requests = await until(() => files.list().includes('mapper.txt') && files.read('mapper.txt'));
  return [
    requests.split('\n')[0].replace(/\d+/g, '9'),
    ...distinct(output.stderr.match(/^\{.*\}$/gm).flatMap((line) => keysOf(JSON.parse(line)))),
  ];
}

/** The keys in the JSON of `check` and `audit`, and every command's flags and variables. */
export async function commandsOf(t, run) {
  const site = await startWebSite(t, (url) => ({
    '/robots.txt': `Sitemap: ${url}/old/collect\n`,
    '/old/collect': index([`${url}/set`]),
    '/set': urlSet([`${url}/o/1`, `${url}/o/2`, `${url}/o/2`]),
    '/o/1': '<html>',
  }));
  const more = `<RedirectUrl>${site.url}/o/{0}</RedirectUrl><Publish><Require field="web"/></Publish>`;
  const { folder: cwd } = makeFolder(t, {
    'mapper.xml': mapperXml([databaseXml(more)], `<PublicUrl>${site.url}</PublicUrl>`),
    'export.xml': exportXml([record(1, '<web>x</web>'), 2, record(3, '<web>x</web>')]),
  });
  const printed = async (...args) => (await run(args, { cwd })).stdout;
  const flagsOf = async (name) =>
    (await printed(name, '--help')).match(/(?<=^ {2})--[\w-]+|SITEMAPPER_\w+/gm).map((flag) => `${name} ${flag}`);
  const [check, audit, ...flags] = await Promise.all([
    printed('check', '--json', '--against', `${site.url}/old/collect`),
    printed('audit', site.url, '--json', '--delay', '0'),
    ...['init', 'check', 'serve', 'demo', 'refresh', 'audit'].map(flagsOf),
  ]);
  return { check: keysOf(JSON.parse(check)), audit: keysOf(JSON.parse(audit)), flags: flags.flat() };
}

/** Each value's path and type. */
function keysOf(value, path = '') {
  if (Array.isArray(value)) return distinct(value.flatMap((item) => keysOf(item, `${path}[]`)));
  if (typeof value !== 'object' || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => keysOf(item, `${path}.${key}`));
}

const distinct = (items) => [...new Set(items)].sort();
