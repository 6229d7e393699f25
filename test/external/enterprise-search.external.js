import t from 'tap';
import { run, textAt } from '../support/command.js';
import { databaseXml, exportXml, record, span, stylesheet } from '../support/files.js';
import { locsOf } from '../support/sitemaps.js';
import { nextSecond, until } from '../support/waiting.js';
import { serve } from './serve.js';

const numberIn = (url) => Number(url.split('/').at(-1));

/** It ignores lastmod, sends the time of its own last visit, skips on 304, and deletes only on 404. */
function createCrawler(indexUrl, header) {
  const documents = new Map();
  async function cycle() {
    const listed = (await Promise.all(locsOf(await textAt(indexUrl)).map(textAt))).flatMap(locsOf);
    const downloaded = [];
    for (const url of new Set([...listed, ...documents.keys()])) {
      const known = documents.get(url);
      const visitedAt = new Date().toUTCString();
      const response = await fetch(url, { headers: known && { [header]: known.visitedAt } });
      const xml = await response.text();
      if (response.status === 404) documents.delete(url);
      else if (response.status === 304) documents.set(url, { ...known, visitedAt });
      else if (response.status === 200) {
        documents.set(url, { xml, visitedAt });
        downloaded.push(numberIn(url));
      }
    }
    return downloaded.sort((a, b) => a - b);
  }
  const valuesOf = (element) =>
    Object.fromEntries(
      [...documents].map(([url, { xml }]) => [numberIn(url), new RegExp(`<${element}>([^<]*)`).exec(xml)?.[1]]),
    );
  return { cycle, valuesOf };
}

const sheet = (edition) =>
  stylesheet(
    `<xsl:import href="builtin:es-document"/><xsl:template name="extra"><extra_edition>${edition}</extra_edition></xsl:template>`,
    '1.0',
    'xmlns="http://smartsite.nl/namespaces/documentdata/1.0"',
  );

for (const header of ['If-Modified-Since', 'If-Not-Modified-Since']) {
  t.test(`a crawler that sends ${header} ends equal to the source, and downloads only what changed`, async (t) => {
    const source = new Map(
      span(1, 30).map((priref) => [
        priref,
        { title: `Object ${priref}`, web: priref % 10 ? 'x' : '', modified: '2020-01-01T00:00:00' },
      ]),
    );
    const exported = () =>
      exportXml(
        [...source].map(([priref, { title, web, modified }]) =>
          record(priref, `<title>${title}</title><web>${web}</web>`, modified),
        ),
      );
    const publicTitles = () =>
      Object.fromEntries([...source].filter(([, { web }]) => web).map(([priref, { title }]) => [priref, title]));
    const shared = '<Publish><Require field="web"/></Publish><Refresh>3600</Refresh><PageSize>10</PageSize>';
    const site = await serve(
      t,
      [
        databaseXml(shared),
        databaseXml(`${shared}<StyleSheet>own.xslt</StyleSheet><Announce>false</Announce>`, 'intranet'),
      ],
      { files: { 'export.xml': exported(), 'own.xslt': sheet('first') } },
    );
    function save(priref, changes) {
      source.set(priref, { ...source.get(priref), ...changes, modified: new Date().toISOString().slice(0, 19) });
      site.write('export.xml', exported());
    }
    const refresh = async () => t.match(await run(['refresh'], { cwd: site.folder }), { status: 0 });
    const crawler = createCrawler(`${site.url}/sitemapper/intranet`, header);
    async function cycle() {
      // A change counts from the end of its second, and would be downloaded twice.
      await nextSecond();
      return crawler.cycle();
    }

    t.equal((await cycle()).length, 27, 'first cycle');
    t.strictSame(crawler.valuesOf('doc_title'), publicTitles());

    save(2, { title: 'Edited' });
    save(3, { web: '' });
    save(10, { web: 'x' });
    source.delete(4);
    save(31, { title: 'New', web: 'x' });
    await refresh();
    const refreshedTitles = publicTitles();
    save(5, { title: 'Edited just before the visit' });
    t.strictSame(await cycle(), [2, 10, 31], 'second cycle');
    t.strictSame(crawler.valuesOf('doc_title'), refreshedTitles);

    await refresh();
    t.strictSame(await cycle(), [5], 'third cycle: the edit is older than the last visit, and still arrives');
    t.strictSame(crawler.valuesOf('doc_title'), publicTitles());

    site.write('own.xslt', sheet('second'));
    save(6, { web: '' });
    await refresh();
    await until(async () => (await textAt(`${site.url}/details/intranet/1`)).includes('second'));
    t.strictSame(await cycle(), Object.keys(publicTitles()).map(Number), 'a new stylesheet changes every document');
    t.strictSame(crawler.valuesOf('doc_title'), publicTitles());
    t.strictSame([...new Set(Object.values(crawler.valuesOf('extra_edition')))], ['second']);
    t.strictSame(await cycle(), [], 'and then there is nothing to download');
  });
}
