const LANGUAGES = ['nl', 'de', 'fr'];

/** Our own words on the pages: the English, and then the languages above. */
const WORDS = new Map<string, string[]>(
  Object.entries({
    Title: ['Titel', 'Titel', 'Titre'],
    'Other titles': ['Andere titels', 'Weitere Titel', 'Autres titres'],
    Creator: ['Vervaardiger', 'Urheber', 'Créateur'],
    By: ['Door', 'Von', 'Par'],
    Author: ['Auteur', 'Autor', 'Auteur'],
    Date: ['Datering', 'Datierung', 'Date'],
    Description: ['Beschrijving', 'Beschreibung', 'Description'],
    Contributor: ['Medewerker', 'Mitwirkende', 'Contributeur'],
    'Object name': ['Objectnaam', 'Objektbezeichnung', 'Désignation'],
    Category: ['Categorie', 'Kategorie', 'Catégorie'],
    Genre: ['Genre', 'Gattung', 'Genre'],
    'Published in': ['Verschenen in', 'Erschienen in', 'Publié dans'],
    Level: ['Niveau', 'Verzeichnungsstufe', 'Niveau'],
    Place: ['Plaats', 'Ort', 'Lieu'],
    Publisher: ['Uitgever', 'Verlag', 'Éditeur'],
    Edition: ['Editie', 'Ausgabe', 'Édition'],
    Series: ['Reeks', 'Reihe', 'Série'],
    Pages: ['Omvang', 'Umfang', 'Pagination'],
    Material: ['Materiaal', 'Material', 'Matériau'],
    Technique: ['Techniek', 'Technik', 'Technique'],
    Dimensions: ['Afmetingen', 'Maße', 'Dimensions'],
    'Physical description': ['Fysieke beschrijving', 'Äußere Beschreibung', 'Description matérielle'],
    History: ['Geschiedenis', 'Geschichte', 'Historique'],
    Arrangement: ['Ordening', 'Ordnung', 'Classement'],
    Subject: ['Onderwerp', 'Thema', 'Sujet'],
    Collection: ['Collectie', 'Sammlung', 'Collection'],
    Institution: ['Instelling', 'Institution', 'Institution'],
    Access: ['Toegang', 'Zugang', 'Accès'],
    Rights: ['Rechten', 'Rechte', 'Droits'],
    ISBN: ['ISBN', 'ISBN', 'ISBN'],
    'Shelf mark': ['Signatuur', 'Signatur', 'Cote'],
    'Object number': ['Objectnummer', 'Inventarnummer', 'Numéro d’inventaire'],
    'Reference code': ['Inventarisnummer', 'Signatur', 'Cote'],
    'Permanent link': ['Permanente link', 'Dauerhafter Link', 'Lien permanent'],
    'Part of': ['Onderdeel van', 'Teil von', 'Fait partie de'],
    Parts: ['Onderdelen', 'Teile', 'Parties'],
    'More parts': ['Meer onderdelen', 'Weitere Teile', 'Autres parties'],
    'Record number': ['Recordnummer', 'Datensatznummer', 'Numéro de notice'],
    'Record {0}': ['Record {0}', 'Datensatz {0}', 'Notice {0}'],
    'record {0}': ['record {0}', 'Datensatz {0}', 'notice {0}'],
    'from record {0}': ['vanaf record {0}', 'ab Datensatz {0}', 'à partir de la notice {0}'],
    'Records {0}–{1}': ['Records {0}–{1}', 'Datensätze {0}–{1}', 'Notices {0}–{1}'],
    'Public records: {0}': ['Openbare records: {0}', 'Öffentliche Datensätze: {0}', 'Notices publiques : {0}'],
    'Image {0} of {1}': ['Afbeelding {0} van {1}', 'Bild {0} von {1}', 'Image {0} sur {1}'],
    'Image: {0}': ['Beeld: {0}', 'Bild: {0}', 'Image : {0}'],
    'Terms of use': ['Gebruiksvoorwaarden', 'Nutzungsbedingungen', 'Conditions d’utilisation'],
    'Request this image': ['Afbeelding aanvragen', 'Bild anfragen', 'Demander cette image'],
    'View in the catalogue': ['Bekijk in de catalogus', 'Im Katalog ansehen', 'Voir dans le catalogue'],
    'Browse the collection': ['Blader door de collectie', 'In der Sammlung stöbern', 'Parcourir la collection'],
    Language: ['Taal', 'Sprache', 'Langue'],
    Sitemaps: ['Sitemaps', 'Sitemaps', 'Plans du site'],

    'All records': ['Alle records', 'Alle Datensätze', 'Toutes les notices'],
    Makers: ['Vervaardigers', 'Urheber', 'Créateurs'],
    'All makers': ['Alle vervaardigers', 'Alle Urheber', 'Tous les créateurs'],
    'Object names': ['Objectnamen', 'Objektbezeichnungen', 'Désignations'],
    'All object names': ['Alle objectnamen', 'Alle Objektbezeichnungen', 'Toutes les désignations'],
    'First page': ['Eerste pagina', 'Erste Seite', 'Première page'],
    'Next page': ['Volgende pagina', 'Nächste Seite', 'Page suivante'],
    Search: ['Zoeken', 'Suchen', 'Rechercher'],
    'Title, maker or object number': [
      'Titel, vervaardiger of objectnummer',
      'Titel, Urheber oder Inventarnummer',
      'Titre, créateur ou numéro d’inventaire',
    ],
    'Records found: {0}': ['Gevonden records: {0}', 'Gefundene Datensätze: {0}', 'Notices trouvées : {0}'],
    'These are the first {0}. Add a word to find fewer.': [
      'Dit zijn de eerste {0}. Voeg een woord toe om er minder te vinden.',
      'Dies sind die ersten {0}. Ein weiteres Wort grenzt die Suche ein.',
      'Voici les {0} premières. Ajoutez un mot pour affiner la recherche.',
    ],
    'Nothing was found. Try fewer words, and write them in full.': [
      'Er is niets gevonden. Probeer minder woorden en schrijf ze voluit.',
      'Es wurde nichts gefunden. Versuchen Sie weniger Wörter und schreiben Sie sie aus.',
      'Aucun résultat. Essayez avec moins de mots, écrits en entier.',
    ],
    'Not all records could be searched just now.': [
      'Niet alle records konden nu worden doorzocht.',
      'Es konnten gerade nicht alle Datensätze durchsucht werden.',
      'La recherche n’a pas pu porter sur toutes les notices.',
    ],

    'Not found': ['Niet gevonden', 'Nicht gefunden', 'Page introuvable'],
    'There is nothing at this address.': [
      'Op dit adres staat niets.',
      'Unter dieser Adresse gibt es nichts.',
      'Il n’y a rien à cette adresse.',
    ],
    'There is no public record at this address.': [
      'Op dit adres staat geen openbaar record.',
      'Unter dieser Adresse gibt es keinen öffentlichen Datensatz.',
      'Il n’y a pas de notice publique à cette adresse.',
    ],
    'Not available just now': ['Nu niet beschikbaar', 'Zurzeit nicht verfügbar', 'Momentanément indisponible'],
    'Please try again later.': [
      'Probeer het later opnieuw.',
      'Bitte versuchen Sie es später noch einmal.',
      'Veuillez réessayer plus tard.',
    ],
    'Cannot be answered': ['Ongeldig verzoek', 'Ungültige Anfrage', 'Requête incorrecte'],
    'The request is not in order.': [
      'Het verzoek is niet in orde.',
      'Die Anfrage ist nicht in Ordnung.',
      'La requête n’est pas valide.',
    ],
    'Something went wrong': ['Er is iets misgegaan', 'Etwas ist schiefgegangen', 'Une erreur s’est produite'],
    'This page could not be made. The cause is in the log.': [
      'Deze pagina kon niet worden gemaakt. De oorzaak staat in het logboek.',
      'Diese Seite konnte nicht erstellt werden. Die Ursache steht im Protokoll.',
      'Cette page n’a pas pu être créée. La cause figure dans le journal.',
    ],
    'To the front page': ['Naar de startpagina', 'Zur Startseite', 'Aller à la page d’accueil'],
  }),
);

export type Say = (english: string, ...values: (string | number)[]) => string;

/** Undefined for English, and for a language that we lack. */
export function translate(english: string, language: string): string | undefined {
  return WORDS.get(english)?.[columnOf(language)];
}

/** A language that we lack gets the English. */
export function wordsIn(language: string): Say {
  const column = columnOf(language);
  return (english, ...values) => {
    const words = WORDS.get(english)?.[column] ?? english;
    return values.length === 0 ? words : words.replace(/\{(\d)\}/g, (_, at) => String(values[at]));
  };
}

function columnOf(language: string): number {
  return LANGUAGES.indexOf(language.split('-')[0] ?? '');
}
