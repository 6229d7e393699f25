import Validator from '@adobe/structured-data-validator';
import WebAutoExtractor from '@marbec/web-auto-extractor';
import { DomUtils, parseDocument } from 'htmlparser2';
import t from 'tap';
import { imageRightsIn } from '#dist/axiell/image-rights.js';
import { parseXmlResponse } from '#dist/axiell/xml-records.js';
import { licenceNameOf } from '#dist/domain/licences.js';
import { parseSettings } from '#dist/settings/load.js';
import { plainLayout } from '#dist/sources/sql/plain-layout.js';
import { databaseXml, exportXml, mapperXml, record } from '../../support/files.js';
import { startSite } from '../../support/site.js';

const BY = 'https://creativecommons.org/licenses/by/4.0/';
const [KEPT, ASK, REST] = ['kept', 'ask', 'rest'].map((name) => `https://museum.example/${name}`);
const LICENCES = `<Licence url="${KEPT}" field="rights" equals="kept" acquire="${ASK}"/>
  <Licence url="${BY}" field="rights" equals="open"/>`;
const imagesXml = (inside) => `<Images field="image" url="https://i.example/{0}" credit="by">${inside}</Images>`;
const fields = (values) =>
  Object.entries(values)
    .flatMap(([name, value]) => [value].flat().map((each) => `<${name}>${each}</${name}>`))
    .join('');
const group = (values) => `<Reproduction>${fields(values)}</Reproduction>`;

function settingsWith(inside) {
  const xml = mapperXml([databaseXml(imagesXml(inside))]);
  return parseSettings(xml, { file: 'mapper.xml', environment: {}, port: 80 }).settings.databases[0].images;
}

/** A line for each picture. */
function rightsIn(element, settings) {
  return [...imageRightsIn(element, settings, 'en')].map(([image, { credit = '-', licence = '-' }]) =>
    [image, credit, licence.url ?? licence].join(' '),
  );
}

const elementOf = (xml) => parseXmlResponse(exportXml([record(1, xml)])).records[0].element;

t.test('a credit or licence belongs to its own picture, or to none', async (t) => {
  const settings = settingsWith(`${LICENCES}<Licence url="${REST}"/>`);
  const linked = (values) => `<priref>9</priref>${fields({ reference_number: 'a', ...values })}`;
  for (const [name, xml, ...expected] of [
    [
      'grouped',
      group({ image: 'a', by: 'Ann', rights: 'OPEN' }) + group({ image: 'b' }) + group({ image: 'c', rights: 'kept' }),
      `a Ann ${BY}`,
      `b - ${REST}`,
      `c - ${KEPT}`,
    ],
    ['a group without a picture', group({ by: 'Ann', rights: 'open' }) + group({ image: 'a' }), `a - ${REST}`],
    [
      'by position',
      fields({ image: ['a', '', 'c'], by: ['', 'Bob', 'Cy'], rights: ['open', 'open', 'kept'] }),
      `a - ${BY}`,
      `c Cy ${KEPT}`,
    ],
    [
      'with occurrences left out',
      fields({ image: ['a', 'b'], by: 'Ann', rights: 'kept' }),
      'a - unclear',
      'b - unclear',
    ],
    ['where no value would fit anyway', fields({ image: ['a', 'b'], rights: 'other' }), `a - ${REST}`, `b - ${REST}`],
    ['two in one group', group({ image: ['a', 'b'], by: 'Ann', rights: 'open' }), 'a - unclear', 'b - unclear'],
    ['in a linked record', group({ image: linked({ by: 'Ann', rights: 'open' }) }), `a Ann ${BY}`],
    [
      "before the record's own",
      group({ image: 'a', by: 'Ann', rights: 'open' }) + fields({ by: 'Painter', rights: 'kept' }),
      `a Ann ${BY}`,
    ],
    ["empty beside the record's own", group({ image: 'a', rights: '' }) + fields({ rights: 'open' }), `a - ${REST}`],
    [
      'named twice',
      group({ image: 'a', by: 'Ann', rights: 'open' }) + group({ image: 'a', by: 'Bob', rights: 'kept' }),
      'a Ann; Bob unclear',
    ],
    [
      'only the name of a linked person',
      group({ image: 'a', by: fields({ priref: 4, name: 'Ann', address: 'Quay 1' }) }),
      `a Ann ${REST}`,
    ],
    ['no file path', group({ image: 'a', by: 'M:\\scans\\ann.txt' }), `a - ${REST}`],
  ])
    t.strictSame(rightsIn(elementOf(xml), settings), expected, name);
});

t.test('there is no default licence, and one may go by a field of the record', async (t) => {
  const settings = settingsWith(`<Licence url="${BY}" field="free" per="record"/>`);
  const pictures = group({ image: 'a' }) + group({ image: 'b' });
  t.strictSame(rightsIn(elementOf(pictures), settings), ['a - -', 'b - -']);
  t.strictSame(rightsIn(elementOf(`${pictures}<free>x</free>`), settings), [`a - ${BY}`, `b - ${BY}`]);
});

t.test("in an SQL view, a picture's credit and licence are those in its row", async (t) => {
  const imageRights = settingsWith(`${LICENCES}<Licence url="${REST}"/>`);
  const rows = [
    { image: 'a', by: 'Ann', rights: 'open' },
    { image: 'b', by: 'Ann', rights: null },
    { image: 'c', by: null, rights: 'kept' },
  ].map((row) => ({ sitemapper_number: 1, ...row }));
  const layout = plainLayout({}, { ruleFields: [], summary: { naming: [] }, imageRights }, true);
  const [{ element }] = await layout.toRecords(rows, 'all');
  t.strictSame(rightsIn(element, imageRights), [`a Ann ${BY}`, `b Ann ${REST}`, `c - ${KEPT}`]);
});

t.test('or those at its position, where the columns are arrays', async (t) => {
  const imageRights = settingsWith(`${LICENCES}<Licence url="${REST}"/>`);
  const layout = plainLayout({}, { ruleFields: [], summary: { naming: [] }, imageRights }, true);
  const rightsOf = async (row) =>
    rightsIn((await layout.toRecords([{ sitemapper_number: 1, ...row }], 'all'))[0].element, imageRights);
  t.strictSame(await rightsOf({ image: ['a', null, 'c'], by: ['Ann', 'Bob', null], rights: 'open' }), [
    `a Ann ${BY}`,
    `c - ${BY}`,
  ]);
  t.strictSame(await rightsOf({ image: ['a', 'b'], by: 'Ann', rights: ['kept'] }), ['a Ann unclear', 'b Ann unclear']);
});

t.test('a licence from Creative Commons is called by its name', async (t) => {
  t.strictSame(
    ['licenses/by-nc-sa/3.0/nl/', 'publicdomain/zero/1.0/deed.nl', 'publicdomain/mark/1.0/', 'about/'].map((path) =>
      licenceNameOf(`https://creativecommons.org/${path}`),
    ),
    ['CC BY-NC-SA 3.0', 'CC0 1.0', 'Public Domain Mark 1.0', undefined],
  );
});

t.test('on the page', async (t) => {
  const HOSTILE = 'Ann "&amp;" &lt;/script {0}';
  const site = await startSite(t, {
    more: `<Language>nl</Language>${imagesXml(`<Exclude field="closed"/>${LICENCES}`)}`,
    records: [
      record(
        1,
        `<title>Boten</title>${[
          { image: 'secret', by: 'Hidden', rights: 'open', closed: 'x' },
          { image: 'a', by: HOSTILE, rights: 'open' },
          { image: 'b' },
          { image: 'c', rights: 'kept' },
        ]
          .map(group)
          .join('')}`,
      ),
      record(2, group({ image: 'd' })),
    ],
  });
  const credit = 'Ann "&" </script {0}';
  const html = await site.body('/details/collect/1');
  const within = (name, node) => DomUtils.getElementsByTagName(name, node);
  const figures = within('figure', parseDocument(html));
  const extract = (page) => new WebAutoExtractor({ addLocation: true }).parse(page);

  t.test('each picture has its own caption, and an alt text that names the record', async (t) => {
    t.strictSame(
      figures.map((figure) => [within('img', figure)[0].attribs.alt, DomUtils.textContent(figure)]),
      [
        ['Boten', `Beeld: ${credit} · CC BY 4.0`],
        ['Boten – Afbeelding 2 van 3', ''],
        ['Boten – Afbeelding 3 van 3', 'Gebruiksvoorwaarden · Afbeelding aanvragen'],
      ],
    );
    t.strictSame(
      within('a', within('figcaption', figures)).map(({ attribs }) => attribs.href),
      [BY, KEPT, ASK],
    );
    t.notMatch(html, /secret|Hidden|srcset/);
  });

  t.test("those with a credit or a licence are ImageObjects that Adobe's validator passes", async (t) => {
    const data = extract(html);
    t.strictSame(
      data.jsonld.ImageObject.map((each) => [each.contentUrl, each.creditText, each.license, each.acquireLicensePage]),
      [
        ['https://i.example/a', credit, BY, undefined],
        ['https://i.example/c', undefined, KEPT, ASK],
      ],
    );
    const errorsIn = async (found) =>
      (await new Validator().validate(found)).filter(({ severity }) => severity === 'ERROR');
    t.strictSame(await errorsIn(data), []);
    t.match(await errorsIn(extract(html.replaceAll('"license"', '"other"'))), { length: 1 }, 'it can say no');
    t.notMatch(await site.body('/details/collect/2'), /ImageObject|figcaption/);
  });
});
