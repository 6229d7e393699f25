import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import t from 'tap';
import { databaseXml, exportXml, record, span } from '../support/files.js';
import { serve } from './serve.js';
import { shared } from './shared.js';

// Debian's python3-scrapy is installed for Debian's own Python.
const PYTHON = process.env.SITEMAPPER_TEST_PYTHON ?? '/usr/bin/python3';
const SPIDERS = fileURLToPath(new URL('spiders.py', import.meta.url));

// Dense at the start and spread over every level, so that the lists are as deep as they can be.
const numbers = [
  ...span(1, 250),
  ...[1, 2, 3, 4].flatMap((level) => span(4, 40).map((step) => step * 80 ** level + 1)),
];
const isPublic = (priref) => priref % 7 !== 0;
const { url } = await serve(
  t,
  [
    databaseXml('<Publish><Require field="web"/></Publish><PageSize>100</PageSize>'),
    databaseXml(
      '<Publish><Require field="web"/></Publish><StyleSheet>builtin:es-document</StyleSheet><Announce>false</Announce>',
      'intranet',
    ),
  ],
  {
    files: {
      'export.xml': exportXml(
        numbers.map((priref) =>
          record(priref, `<title>Object ${priref}</title>${isPublic(priref) ? '<web>x</web>' : ''}`),
        ),
      ),
    },
  },
);
const icn = await serve(t, (publicUrl) => [
  databaseXml(
    `<RedirectUrl>${publicUrl}/object/{object_number}</RedirectUrl>`,
    'icn',
    shared('samples/records/icn-1072-unstructured.xml'),
  ),
]);
const expected = numbers
  .filter(isPublic)
  .map((priref) => `${url}/details/collect/${priref}`)
  .sort();

async function crawl(t, kind, site) {
  const { stdout, stderr } = await promisify(execFile)(PYTHON, [SPIDERS, kind, site]);
  t.notMatch(stderr, 'ERROR');
  return JSON.parse(stdout);
}

for (const kind of ['sitemaps', 'links']) {
  t.test(`Scrapy reaches exactly the public records by ${kind}`, async (t) => {
    const reached = await crawl(t, kind, url);
    t.strictSame(
      Object.keys(reached)
        .filter((page) => page.includes('/details/'))
        .sort(),
      expected,
    );
    t.strictSame([...new Set(Object.values(reached))], [200]);
  });

  t.test(`Scrapy finds all of a real collection at its object numbers by ${kind}`, async (t) => {
    const reached = await crawl(t, kind, icn.url);
    const pages = Object.keys(reached).filter((page) => /\/(object|details)\//.test(page));
    const holding = (text) => pages.filter((page) => page.includes(text)).length;
    t.strictSame([pages.length, holding('/object/'), holding('%2F')], [1072, 1072, 304]);
    t.strictSame([...new Set(Object.values(reached))], [200]);
  });
}
