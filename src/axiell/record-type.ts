import type { ShownValues } from './shown-values.js';

/** The types of schema.org that a record can have. */
export type RecordType =
  | 'ArchiveComponent'
  | 'Article'
  | 'Book'
  | 'CreativeWork'
  | 'Manuscript'
  | 'Map'
  | 'Movie'
  | 'Photograph'
  | 'VisualArtwork';

const BOOK_FIELDS = ['author.name', 'corporate_author', 'isbn', 'year_of_publication'];
// An object can be an "item" too.
const ARCHIVAL_LEVEL =
  /^(sub-? ?)*(fonds|series?|série|reeks|file|dossier|archief|archive|bestand|rubriek|record group)$/i;

/**
 * Matches the record's kind in English, Dutch, German or French, or its Dublin Core type. These are tried before
 * `source.title` makes a record an article.
 */
const PUBLICATIONS: [type: RecordType, names: RegExp][] = [
  ['Movie', /^((feature |speel|spiel)?film|movie|motion picture|moving ?image|video|documenta(ry|ire))$/i],
  ['Article', /^((journal )?article|(tijdschrift)?artikel|aufsatz)$/i],
];
const OBJECTS: [type: RecordType, names: RegExp][] = [
  [
    'Photograph',
    /^(photo|foto)(graph|grafie|graphie)?s?$|^(negati(ve|ef|v)|daguerreotyp\w+|ambrotyp\w+|glasnegatief)$|gelatine?[ -]?(silver|zilver)|albumi?[en]+ ?(print|druk)/i,
  ],
  ['Map', /^(map|landkaart|plattegrond|landkarte|carte géographique)$/i],
  ['Book', /^(book|boek|buch|livre)$/i],
  ['Manuscript', /^(manuscript|handschrift|manuscrit)$/i],
  [
    'VisualArtwork',
    /^(painting|schilderij|gemälde|peinture|drawing|tekening|zeichnung|dessin|print|prent|druckgrafik|estampe|sculpture|beeldhouwwerk|skulptur|poster|affiche|plakat|watercolou?r|aquarell?e?)$/i,
  ],
];

/** Goes by the record's English terms where it has them, and reads hidden fields too. */
export function typeOf(shown: ShownValues): RecordType {
  const record = shown.inLanguage('en');
  const texts = (...fields: string[]): string[] =>
    fields.flatMap((field) => record.unfiltered(field).map(({ text }) => text));
  // In Dutch a "map" is a folder.
  const isDutch = shown.language.startsWith('nl');
  const kinds = texts('object_name', 'material_type', 'record_type').filter(
    (kind) => !(isDutch && /^map$/i.test(kind)),
  );
  const among = (types: [RecordType, RegExp][]): RecordType | undefined =>
    types.find(([, pattern]) => kinds.some((kind) => pattern.test(kind)))?.[0];

  const isArchival = texts('record_type').some((level) => ARCHIVAL_LEVEL.test(level));
  if (isArchival || texts('description_level', 'system_of_arrangement').length > 0) return 'ArchiveComponent';
  return (
    among(PUBLICATIONS) ??
    (texts('source.title').length > 0 ? 'Article' : undefined) ??
    among(OBJECTS) ??
    (texts(...BOOK_FIELDS).length > 0 ? 'Book' : undefined) ??
    'CreativeWork'
  );
}
