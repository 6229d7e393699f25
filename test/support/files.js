import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** A temporary folder with these files, which goes when the test ends. */
export function makeFolder(t, files = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'sitemapper-test-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const at = (name) => path.join(folder, name);
  function write(name, content) {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    at,
    write,
    read: (name) => readFileSync(at(name), 'utf8'),
    remove: (name) => rmSync(at(name), { recursive: true, maxRetries: 5 }),
    list: (name = '.') => readdirSync(at(name)).sort(),
  };
}

export const PUBLIC_URL = 'https://museum.example';

/** A mapper.xml. Each database is the XML inside its `DatabaseLocation`. */
export function mapperXml(databases, top = `<PublicUrl>${PUBLIC_URL}</PublicUrl>`) {
  const list = databases.map((inside) => `<DatabaseLocation>${inside}</DatabaseLocation>`).join('\n');
  return `<SiteMapParameters>${top}<databaseLocationList>\n${list}\n</databaseLocationList></SiteMapParameters>`;
}

export function databaseXml(more = '', name = 'collect', source = 'export.xml') {
  return `<Name>${name}</Name><Source type="file" path="${source}"/>${more}`;
}

export function record(priref, fields = `<title>Object ${priref}</title>`, modification = undefined) {
  return `<record priref="${priref}"${modification ? ` modification="${modification}"` : ''}>${fields}</record>`;
}

/** An export of records, each given as XML or by its number. */
export function exportXml(records) {
  const list = records.map((each) => (typeof each === 'number' ? record(each) : each)).join('\n');
  return `<adlibXML><recordList>${list}</recordList></adlibXML>`;
}

export function span(first, last) {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

export function stylesheet(inside, version = '1.0', attributes = '') {
  return `<xsl:stylesheet version="${version}" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" ${attributes}>${inside}</xsl:stylesheet>`;
}
