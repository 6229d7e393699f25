import { readFileSync } from 'node:fs';
import t from 'tap';
import { namesIn, partsOf, VOCABULARY } from '#dist/settings/document.js';
import { parseSettings } from '#dist/settings/load.js';

const read = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
const [SETTINGS, SOURCES] = [read('settings.md'), read('sources.md')];
const codeIn = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);

/** The rows of the first table under a heading. */
function rowsUnder(page, heading) {
  const [, table] = /^(\|.*?)\n(?!\|)/ms.exec(page.split(`# ${heading}\n`)[1]);
  return table
    .split('\n')
    .slice(2)
    .map((row) => ({ row, cells: row.split('|').slice(1, -1) }));
}

const shapeAt = (...names) => names.reduce((shape, name) => partsOf(shape)[name], VOCABULARY);
const DATABASE = ['databaseLocationList', 'DatabaseLocation'];
const SECTIONS = {
  SiteMapParameters: VOCABULARY,
  DatabaseLocation: shapeAt(...DATABASE),
  ...Object.fromEntries(
    namesIn(shapeAt(...DATABASE))
      .children.map((name) => [name, shapeAt(...DATABASE, name)])
      .filter(([, shape]) => namesIn(shape).children.length > 0),
  ),
};
// The schema knows `per` in Publish only to say where it belongs.
const attributesOf = (shape) => namesIn(shape).attributes.filter((name) => !partsOf(shape)[name].not);
const defaultOf = (shape) => (typeof shape.default === 'string' ? [shape.default] : []);

for (const [parent, shape] of Object.entries(SECTIONS)) {
  t.test(`docs/settings.md has what the schema has in ${parent}, and nothing else`, async (t) => {
    const documented = rowsUnder(SETTINGS, `In \`${parent}\``).flatMap(({ row, cells }) =>
      codeIn(cells[0]).map((code) => {
        const [name, ...attributes] = code.replaceAll('=""', '').split(' ');
        return { name, attributes, repeats: row.includes('Repeats'), defaults: codeIn(cells[2]) };
      }),
    );
    t.strictSame(documented.map(({ name }) => name).sort(), namesIn(shape).children.sort());
    for (const { name, attributes, repeats, defaults } of documented) {
      const element = partsOf(shape)[name];
      t.strictSame(attributes.sort(), element.oneOf ? ['type'] : attributesOf(element).sort(), `attributes of ${name}`);
      t.equal(repeats, element.type === 'array', `whether ${name} repeats`);
      if (element.oneOf) continue;
      const missing = Object.values(partsOf(element))
        .flatMap(defaultOf)
        .filter((value) => !defaults.includes(value));
      t.strictSame(missing, [], `defaults of ${name}`);
    }
  });
}

const SOURCE_HEADINGS = {
  file: ['Exports'],
  webapi: ['Axiell WebAPI', 'Logins and networks'],
  oai: ['OAI-PMH', 'Logins and networks'],
  sql: ['SQL'],
};
for (const shape of shapeAt(...DATABASE, 'Source').oneOf) {
  const { type, ...attributes } = partsOf(shape);
  t.test(`docs/sources.md has the attributes of type="${type.const}", and no others`, async (t) => {
    const documented = SOURCE_HEADINGS[type.const]
      .flatMap((heading) => rowsUnder(SOURCES, heading))
      .flatMap(({ row, cells }) => codeIn(cells[0]).map((name) => ({ name, row })));
    t.strictSame(documented.map(({ name }) => name).sort(), Object.keys(attributes).sort());
    for (const { name, row } of documented)
      for (const value of defaultOf(attributes[name]))
        t.ok(row.split(/[\s`.:]+/).includes(value), `${name} is ${value} by default`);
  });
}

t.test('the example in docs/settings.md loads', async (t) => {
  const [, example] = /```xml\n(.*?)```/s.exec(SETTINGS);
  t.strictSame(parseSettings(example, { file: 'mapper.xml', environment: {}, port: 80 }).warnings, []);
});
