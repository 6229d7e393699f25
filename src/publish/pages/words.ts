const LANGUAGES = ['nl', 'de', 'fr'];

/** Our own words on the pages: the English, and then the languages above. */
const WORDS = new Map<string, string[]>(
  Object.entries({
    Title: ['Titel', 'Titel', 'Titre'],
    'Other titles': ['Andere titels', 'Weitere Titel', 'Autres titres'],
    Creator: ['Vervaardiger', 'Urheber', 'Créateur'],
    Author: ['Auteur', 'Autor', 'Auteur'],
    Date: ['Datering', 'Datierung', 'Date'],
    Description: ['Beschrijving', 'Beschreibung', 'Description'],
    Contributor: ['Medewerker', 'Mitwirkende', 'Contributeur'],
    'Object name': ['Objectnaam', 'Objektbezeichnung', 'Désignation'],
    Category: ['Categorie', 'Kategorie', 'Catégorie'],
    Level: ['Niveau', 'Verzeichnungsstufe', 'Niveau'],
    Place: ['Plaats', 'Ort', 'Lieu'],
    Publisher: ['Uitgever', 'Verlag', 'Éditeur'],
    Edition: ['Editie', 'Ausgabe', 'Édition'],
    Series: ['Reeks', 'Reihe', 'Série'],
    Pages: ['Omvang', 'Umfang', 'Pagination'],
    Material: ['Materiaal', 'Material', 'Matériau'],
    Technique: ['Techniek', 'Technik', 'Technique'],
    Dimensions: ['Afmetingen', 'Maße', 'Dimensions'],
    Subject: ['Onderwerp', 'Thema', 'Sujet'],
    Collection: ['Collectie', 'Sammlung', 'Collection'],
    Institution: ['Instelling', 'Institution', 'Institution'],
    Rights: ['Rechten', 'Rechte', 'Droits'],
    ISBN: ['ISBN', 'ISBN', 'ISBN'],
    'Shelf mark': ['Signatuur', 'Signatur', 'Cote'],
    'Object number': ['Objectnummer', 'Inventarnummer', 'Numéro d’inventaire'],
    'Reference code': ['Inventarisnummer', 'Signatur', 'Cote'],
    'Record number': ['Recordnummer', 'Datensatznummer', 'Numéro de notice'],
    'Record {0}': ['Record {0}', 'Datensatz {0}', 'Notice {0}'],
    'Records {0}–{1}': ['Records {0}–{1}', 'Datensätze {0}–{1}', 'Notices {0}–{1}'],
    'Public records: {0}': ['Openbare records: {0}', 'Öffentliche Datensätze: {0}', 'Notices publiques : {0}'],
    'Image {0} of {1}': ['Afbeelding {0} van {1}', 'Bild {0} von {1}', 'Image {0} sur {1}'],
    'View in the catalogue': ['Bekijk in de catalogus', 'Im Katalog ansehen', 'Voir dans le catalogue'],
    'Browse the collection': ['Blader door de collectie', 'In der Sammlung stöbern', 'Parcourir la collection'],
    Language: ['Taal', 'Sprache', 'Langue'],
  }),
);

export type Say = (english: string, ...values: (string | number)[]) => string;

/** A language that we lack gets the English. */
export function wordsIn(language: string): Say {
  const column = LANGUAGES.indexOf(language.split('-')[0] ?? '');
  return (english, ...values) =>
    (WORDS.get(english)?.[column] ?? english).replace(/\{(\d)\}/g, (_, at) => String(values[at]));
}
