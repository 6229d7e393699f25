import t from 'tap';
import { Collection } from '../support/collection.js';
import { writeSettled } from '../support/export-stand-in.js';
import { databaseXml, exportXml } from '../support/files.js';
import { startOai } from '../support/oai-stand-in.js';
import { startSite } from '../support/site.js';
import { numbersOf } from '../support/sitemaps.js';
import { startWebApi } from '../support/webapi-stand-in.js';

// These go through the service, because it is its refresh thread that has a limit on memory.

const MILLIONS = 3_500_000;
const ELEMENTS = '<a/>'.repeat(MILLIONS);

async function expectOnlyTheHugeOneLeftOut(t, site) {
  const [database] = site.service().databases;
  await database.refreshing.ask('refresh');
  t.strictSame(numbersOf(await site.body('/sitemapper/collect/sitemap/1')), [1, 3]);
  t.match(site.logged(), /1 record cannot be read.*: 2\./);
}

for (const [name, content] of Object.entries({
  'export.xml': exportXml([1, `<record>${ELEMENTS}<priref>2</priref></record>`, 3]),
  'export.dat': `%0 1\n**\n${'TI\n'.repeat(MILLIONS)}%0 2\n**\n%0 3\n**\n`,
  'export.csv': `priref;title\n1;a\n2;${'a$'.repeat(MILLIONS)}\n3;a\n`,
})) {
  t.test(`a record with millions of values in ${name} is unreadable, and the others load`, async (t) => {
    const site = await startSite(t, { threads: true, records: [], databases: [databaseXml('', 'collect', 'absent')] });
    writeSettled(site, `absent/${name}`, content);
    await expectOnlyTheHugeOneLeftOut(t, site);
  });
}

for (const [name, start] of Object.entries({ 'a WebAPI': startWebApi, 'an OAI-PMH server': startOai })) {
  t.test(`so is one from ${name}`, async (t) => {
    const collection = new Collection({ now: Date.now() }, []);
    const standIn = await start(t, collection);
    const rule = '<Publish><Exclude field="embargo" equals="x"/></Publish>';
    const site = await startSite(t, { threads: true, databases: [`<Name>collect</Name>${standIn.source()}${rule}`] });
    for (const priref of [1, 2, 3]) collection.save(priref, { embargo: priref === 2 ? ELEMENTS : 'no' });
    await expectOnlyTheHugeOneLeftOut(t, site);
  });
}
