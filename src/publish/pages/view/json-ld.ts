import type { XmlElement } from '../../../axiell/record.js';
import { NAMING_FIELDS, ShownValues } from '../../../axiell/shown-values.js';
import type { Heading } from '../../../domain/shown-fields.js';
import { escapeForScript } from '../../../platform/escape.js';
import { type Row, textsUnder } from './rows.js';

export interface Subject {
  type: string;
  name: string;
  url: string;
  images: string[];
  holder?: string;
  sameAs?: string;
  rows: Row[];
  record: ShownValues;
}

/** schema.org data that is safe inside a `script` element. */
export function jsonLdOf({ type, name, url, images, holder, sameAs, rows, record }: Subject): string {
  const texts = (heading: Heading): string[] => textsUnder(rows, heading);
  const named = (kind: string, names: string[]): object[] => names.map((each) => ({ '@type': kind, name: each }));
  const textsIn = (...fields: string[]): string[] =>
    fields.flatMap((field) => record.of(field).map(({ text }) => text));
  const makers = [
    ...named('Person', [...new Set(textsIn('creator', 'author.name'))]),
    ...named('Organization', textsIn('corporate_author')),
  ];
  const isBook = type === 'Book';
  const period = texts('Date')[0]?.split('–') ?? [];
  const isIso = period.every((date) => /^\d{4}(-\d\d){0,2}$/.test(date));
  const properties = {
    '@context': 'https://schema.org',
    '@type': type,
    '@id': url,
    url,
    name,
    description: texts('Description')[0],
    image: images,
    [isBook ? 'author' : 'creator']: makers,
    // A date has to be one point in time.
    [isBook ? 'datePublished' : 'dateCreated']: isIso && period.length === 1 ? period[0] : undefined,
    temporal: isIso && period.length === 1 ? undefined : texts('Date')[0],
    locationCreated: isBook ? undefined : named('Place', texts('Place')),
    publisher: named('Organization', texts('Publisher')),
    material: texts('Material'),
    artform: type === 'VisualArtwork' ? texts('Object name')[0] : undefined,
    keywords: texts('Subject'),
    isbn: isBook ? texts('ISBN')[0] : undefined,
    identifier: texts('Object number')[0] ?? texts('Shelf mark')[0],
    copyrightNotice: texts('Rights')[0],
    [type === 'ArchiveComponent' ? 'holdingArchive' : 'provider']: holder && {
      '@type': type === 'ArchiveComponent' ? 'ArchiveOrganization' : 'Organization',
      name: holder,
    },
    sameAs,
  };
  const json = JSON.stringify(properties, (_, value) =>
    Array.isArray(value) && value.length === 0 ? undefined : value,
  );
  return escapeForScript(json);
}

const BOOK_FIELDS = ['author.name', 'corporate_author', 'isbn', 'year_of_publication'];

/** By the object's name in English, Dutch, German or French, or by its Dublin Core type. */
const TYPES_BY_NAME: [type: string, names: RegExp][] = [
  ['Photograph', /^(photo|foto)(graph|grafie|graphie)?s?$|^(negati(ve|ef|v)|daguerreotyp\w+)$/i],
  ['Map', /^(map|landkaart|plattegrond|landkarte|carte géographique)$/i],
  ['Book', /^(book|boek|buch|livre)$/i],
  ['Manuscript', /^(manuscript|handschrift|manuscrit)$/i],
  [
    'VisualArtwork',
    /^(painting|schilderij|gemälde|peinture|drawing|tekening|zeichnung|dessin|print|prent|druckgrafik|estampe|sculpture|beeldhouwwerk|skulptur|poster|affiche|plakat|watercolou?r|aquarell?e?)$/i,
  ],
];

/** The schema.org type that fits a record. */
export function schemaTypeOf(record: XmlElement): string {
  const values = new ShownValues(record, [...NAMING_FIELDS, ...BOOK_FIELDS, 'description_level'], 'en');
  if (values.of('description_level').length > 0) return 'ArchiveComponent';
  if (BOOK_FIELDS.some((field) => values.of(field).length > 0)) return 'Book';
  const names = values.of('object_name');
  return TYPES_BY_NAME.find(([, pattern]) => names.some(({ text }) => pattern.test(text)))?.[0] ?? 'CreativeWork';
}
