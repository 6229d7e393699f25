import { exportXml, mapperXml, PUBLIC_URL, record, span } from '../support/files.js';

// What a release was run on when it was recorded. A change here calls for recording every release again.

/** The sources' paths and addresses are part of a catalogue's fingerprint, so they are the same on every machine. */
export const FOLDER = '/sitemapper-release';
export const PORTS = { webapi: 18_431, oai: 18_432 };
export const RULES = '<Publish><Require field="web" equals="x"/><Exclude field="embargo"/></Publish>';

/** Every tenth is not for the web, and every seventh is under embargo. */
export function fieldsOf(priref) {
  const picture = (name, more = '') => `<Media><image>${name}.jpg</image>${more}</Media>`;
  return [
    `<title>Object ${priref}</title>`,
    priref % 10 === 0 ? '' : '<web>x</web>',
    priref % 7 === 0 ? '<embargo>x</embargo>' : '',
    picture(`front-${priref}`),
    priref % 4 === 0 ? picture(`back-${priref}`, '<hidden>x</hidden>') : '',
  ].join('');
}

export const recordsOf = (numbers, fields = fieldsOf) =>
  numbers.map((priref) => record(priref, fields(priref), '2024-01-31T12:00:00'));

/** The exports that each database was given, one after the other. The last two end with something held. */
export const EXPORTS = {
  collect: [recordsOf(span(1, 100))],
  shrunk: [recordsOf(span(1, 200)), recordsOf(span(1, 20))],
  vanished: [
    recordsOf(span(1, 120), (priref) => `<web>x</web>${priref > 5 ? '<embargo>x</embargo>' : ''}`),
    recordsOf(span(1, 120), () => '<web>x</web>'),
  ],
};

export const exportsAt = (step) =>
  Object.entries(EXPORTS).map(([name, steps]) => [`${name}.xml`, exportXml(steps[step] ?? steps.at(-1))]);

/** `access` goes into the sources that are servers. Format 1 knew neither pictures nor languages. */
export function settingsXml({ folder = FOLDER, ports = PORTS, access = '', format = 2 } = {}) {
  const fromExport = (name) => `<Name>${name}</Name><Source type="file" path="${folder}/${name}.xml"/>${RULES}`;
  const extras = `
    <RedirectUrl lang="en">${PUBLIC_URL}/object/{0}</RedirectUrl>
    <RedirectUrl lang="nl">${PUBLIC_URL}/nl/object?id={0}</RedirectUrl>
    <Images field="image" url="https://images.example/{0}"><Exclude field="hidden"/></Images>`;
  return mapperXml([
    `${fromExport('collect')}<Dataset name="a" lower="1" upper="90"/><PageSize>40</PageSize>${format > 1 ? extras : ''}`,
    `${fromExport('shrunk')}<RedirectUrl>https://ais.example/{0}</RedirectUrl>`,
    fromExport('vanished'),
    `<Name>live</Name><Source type="webapi" url="http://127.0.0.1:${ports.webapi}/wwwopac.ashx" database="collect" retries="0" ${access}/>${RULES}`,
    `<Name>harvest</Name><Source type="oai" url="http://127.0.0.1:${ports.oai}/oai.ashx" prefix="oai_adlib" retries="0" ${access}/>${RULES}`,
  ]);
}

/** A certificate that cannot be read keeps a source from being dialled at all. */
export const AWAY = `ca="${FOLDER}/none.pem"`;

const NAMES = ['collect', 'shrunk', 'vanished', 'live', 'harvest'];

export const SITEMAP_PATHS = [
  ...NAMES.flatMap((name) => [`/sitemapper/${name}`, `/sitemapper/${name}/sitemap/1`]),
  '/SiteMapper.ashx/COLLECT/',
  '/sitemapper.ashx/collect/sitemap/0',
  '/sitemapper/collect/sitemap/41',
  '/sitemapper/collect/sitemap/45',
  '/sitemapper/collect/sitemap/91',
  '/sitemapper/other',
  '/sitemap.xml',
  '/sitemap-collect-81.xml',
  '/robots.txt',
];

export const RECORD_PATHS = NAMES.flatMap((name) =>
  [1, 7, 10, 99, 151, 9999].map((priref) => `/details/${name}/${priref}`),
);

export const OTHER_PATHS = [
  '/',
  '/object/1',
  '/nl/object?from=list&id=1',
  '/object/7',
  '/browse/collect',
  '/browse/collect/1-80',
  '/browse/collect/161-240',
  '/sitemap.xml.gz',
  '/sitemap-collect-1.xml.gz',
  '/sitemapper.css',
  '/healthz',
  '/readyz',
  '/nothing',
];

const fileSource = (more = '') => `<Name>a</Name><Source type="file" path="${FOLDER}/export.xml" ${more}/>`;

/** Between them, they use every setting that a catalogue's fingerprints are made from. */
export const FINGERPRINTED = {
  export: fileSource(),
  'export with options': `${fileSource('pick="newest" number="Nr" occurrences="~" encoding="cp850" maxAge="3"')}${RULES}`,
  'all public': `${fileSource()}<Publish all="true"/><Browse>false</Browse><PageSize>1000</PageSize>`,
  legacy: String.raw`<Name>a</Name><Location>\\files\axiell\data+collect>intern</Location><BaseUrl>https://ais.example/d?priref=</BaseUrl>`,
  datasets: `${fileSource()}<Dataset name="a" lower="1" upper="9"/><Dataset lower="20" upper="30"/>`,
  webapi: `<Name>a</Name><Source type="webapi" url="https://api.example/wwwopac.ashx" database="collect" search="pointer 12 sort title" dates="yyyymmdd" user="u" password="p"/>${RULES}`,
  oai: '<Name>a</Name><Source type="oai" url="https://api.example/oai.ashx" set="web" prefix="oai_adlib" token="t"/>',
  sql: `<Name>a</Name><Location>${FOLDER}/collect</Location><Source type="sql" url="mssql://u@host\\adlib/museum" table="t" rights="ignore"/>${RULES}`,
  view: '<Name>a</Name><Source type="sql" url="postgres://u@host:5433/museum" table="web" number="id" date="changed"/><Publish all="true"/>',
  languages: `${fileSource()}<RedirectUrl lang="nl">${PUBLIC_URL}/nl/{0}</RedirectUrl><RedirectUrl lang="en">${PUBLIC_URL}/en/{0}</RedirectUrl><Fields><Hide field="object_name"/></Fields>`,
  'picture server': `${fileSource()}<Images field="image" url="https://images.example/{0}?w=800" root="Images"><Require field="shown"/><Exclude field="rights" equals="no" per="record"/></Images>`,
  'picture folder': `${fileSource()}<Images field="image" path="${FOLDER}/pictures"/><StyleSheet>builtin:es-document</StyleSheet>`,
};
