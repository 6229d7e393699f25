import path from 'node:path';
import SaxonJS from 'saxon-js';
import { recordDocument } from '#dist/axiell/record.js';
import { parseXmlResponse } from '#dist/axiell/xml-records.js';
import { createEditions } from '#dist/catalogue/editions.js';
import { catalogueFile } from '#dist/catalogue/files.js';
import { CatalogueReader } from '#dist/catalogue/reader.js';
import { ListUrls } from '#dist/publish/lists/list-urls.js';
import { Mentions } from '#dist/publish/pages/mentions.js';
import { pageInputOf } from '#dist/publish/pages/page-input.js';
import { relativesOf } from '#dist/publish/pages/relatives.js';
import { siteOf } from '#dist/publish/pages/site.js';
import { viewOf } from '#dist/publish/pages/view/record-view.js';
import { loadBuiltin } from '#dist/publish/xslt/stylesheet.js';
import { loadSettings } from '#dist/settings/load.js';
import { span } from '../test/support/files.js';
import { collectionWithPages, serve } from './collections.js';
import { download, interleaved, perSecond, ROUNDS, timeOf } from './measure.js';

const PAGES_A_ROUND = 1000;
const CLIENTS = 8;
// V8 takes this long to finish optimising Saxon, in each thread.
const WARM_UP_ROUNDS = 12;

export async function pages(scope, report) {
  const folder = await collectionWithPages();
  const { url } = await serve(scope, folder);
  const { settings } = await loadSettings({ file: path.join(folder, 'mapper.xml'), environment: {}, port: 80 });
  const catalogue = CatalogueReader.tryOpen(catalogueFile(settings.stateDir, 'collect'));
  scope.teardown(() => catalogue.close());
  const unasked = JSON.parse(catalogue.listed.columnsBetween(1, 100_000)[0]);

  // The peer gets its input ready-made, so that only the stylesheet is timed.
  const { compiled } = await (await loadBuiltin('page', createEditions(settings.stateDir, Date.now))).current();
  const stylesheetInternal = JSON.parse(compiled.program);
  const [database] = settings.databases;
  const [version] = database.versions;
  const lists = new ListUrls(settings.publicUrl, database, version);
  const inputs = unasked.slice(0, PAGES_A_ROUND).map((priref) => {
    const urls = catalogue.urlsOf(database, priref);
    const relatives = relativesOf(priref, new Mentions(catalogue, database, version), lists);
    const subject = { priref, urls, version, xml: catalogue.xml(priref), images: [], relatives };
    const { xml, parameters, view } = pageInputOf(siteOf(settings), database, subject, compiled);
    const [{ element }] = parseXmlResponse(recordDocument(xml)).records;
    const viewJson = JSON.stringify(viewOf(element, { ...view, fields: database.fields }));
    return { sourceText: recordDocument(xml), stylesheetParams: { ...parameters, viewJson } };
  });

  function transformAll() {
    for (const input of inputs) SaxonJS.transform({ stylesheetInternal, destination: 'serialized', ...input });
  }
  function fetchAll() {
    const numbers = unasked.splice(0, PAGES_A_ROUND);
    return Promise.all(
      span(1, CLIENTS).map(async () => {
        while (numbers.length > 0) await download(`${url}/details/collect/${numbers.pop()}`);
      }),
    );
  }
  const measurements = [fetchAll, transformAll].map(
    (work) => async () => (PAGES_A_ROUND * 1000) / (await timeOf(work)),
  );
  await interleaved(WARM_UP_ROUNDS, measurements);
  const [ours, peer] = await interleaved(ROUNDS, measurements);
  report(
    "A new record page: share of the stylesheet's rate in a loop",
    ours / peer,
    { atLeast: 0.7 },
    `${perSecond(ours)} beside ${perSecond(peer)}`,
  );
}
