import type { XmlElement } from '../../../axiell/record.js';
import { NAMING_FIELDS, ShownValues } from '../../../axiell/shown-values.js';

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
