import { slugOf } from '../../domain/record-links.js';

// There is no standard publish field, nor a standard name for a database. These are the words that sites make such
// names and values from, in English, Dutch, German and French. They are matched against `plainWords`.

/** In lower case, without accents, and with spaces between the words. */
export function plainWords(text: string): string {
  return slugOf(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).replaceAll('-', ' ');
}

function anyOf(...languages: string[]): string {
  return `(${languages.join('|').replaceAll(' ', '|')})`;
}

const PUBLISH = anyOf(
  'publish published public',
  'publiceren publiceer gepubliceerd publiek openbaar vrijgave vrijgegeven',
  '(ver)?oe?ffentlich(en|t)? publizieren publiziert freigabe freigeben freigegeben',
  'publier publiee? publiable publique diffuser diffusee? diffusable',
);
const WEB = anyOf('web website online internet', 'webseite', 'siteweb enligne');
/** Also the name of a book's imprint or of an object's literature, so by itself it says little. */
const PUBLICATION = anyOf('publication', 'publicatie', 'veroe?ffentlichung publikation', 'diffusion');
const FILLER = anyOf(
  'to on for is ok show visible reproduction media image',
  'op naar voor de het tonen toon zichtbaar reproductie afbeelding',
  'im ins in fue?r zur auf anzeigen sichtbar reproduktion bild abbildung',
  'a sur pour le l en ligne mise site afficher',
);

export const ABOUT_PUBLISHING = new RegExp(
  String.raw`publish(?!er)|publice[er]|publiek|freigabe|${PUBLISH}\b|\b${WEB}(\b|publi|${PUBLICATION})|\ben ligne\b`,
);
export const ABOUT_PUBLICATION = new RegExp(String.raw`\b${PUBLICATION}\b`);
/** If every word of a field's name is one of these, a tick in that field publishes. */
export const PLAIN_WORD = new RegExp(String.raw`^(${WEB}?(${PUBLISH}|${PUBLICATION})?|webpublica\w+|${FILLER})$`);
export const NO_FLAG = new RegExp(
  String.raw`\b${anyOf(
    'notes? date url lref text name quality update domain year place by',
    'bijzonderheden opmerking(en)? datum tekst naam domein jaar plaats door',
    'bemerkung(en)? jahr ort von',
    'remarques? texte nom domaine annee lieu par',
  )}\b`,
);
export const RESTRICTION =
  /embargo|confidenti[ae]l|vertrouwelijk|vertraulich|sperr(vermerk|frist)|^(private?|prive|geheim)$/;
export const NEGATION = new RegExp(
  String.raw`\b(not?|non|un|niet|nicht|geen|keine?|(ne)?pas)(\b|publi|${PUBLISH}|${WEB})|\bon(gepubliceerd|zichtbaar)|\b${anyOf(
    'hide hidden exclu restrict block private suppress invisible',
    'verberg verborgen (ge)?blok uitsluit uitgesloten',
    'gesperrt sperr unsichtbar ausblend ausgeschlossen',
    'masqu cache interdi bloqu',
  )}`,
);

export const YES = new RegExp(
  `^(${anyOf('x true 1 y yes approved', 'j ja waar', 'wahr', 'oui vrai')}|${PUBLISH}|${WEB}|en ligne)$`,
);
export const NO = new RegExp(`^${anyOf('false 0 n no', 'nee neen onwaar', 'nein falsch', 'non faux')}$`);
/** A value that speaks of the staff, or of work that is not finished. */
export const NOT_YET = new RegExp(
  String.raw`\b${anyOf(
    String.raw`intern(e|al)?\b intranet staff draft pending review check wait reject withdraw closed never none unknown later test to\b`,
    String.raw`concept controle wacht afge ingetrokken gesloten besloten nooit onbekend nog\b te\b`,
    String.raw`entwurf prue?f bearbeitung abgelehnt geschlossen nie\b niemals unbekannt offen\b`,
    String.raw`brouillon attente cours refus retire ferme jamais aucun inconnu a\b`,
  )}`,
);

const PRIVATE_WORD = new RegExp(
  `^${anyOf(
    String.raw`people persons? loans? borrow\w* donors? address\w* locations? transport\w* orders? valuations? insurance`,
    String.raw`conserva\w* restaur\w* acquisit\w* users? staff contacts? entry exit despatch`,
    String.raw`personen bruikle\w+ leners? schenkers? adres\w* locaties? standplaats\w* taxaties? verzekering\w* gebruikers?`,
    String.raw`leih\w+ stifter standorte? bestellung\w* versicherung\w* erwerbung\w* benutzer kontakte?`,
    String.raw`personnes? prets? emprunt\w* donateurs? emplacements? commandes? assurances? utilisateurs?`,
  )}$`,
);

/** Whether the name of a database or dataset says that its records are about people, loans or the like. */
export function soundsPrivate(name: string): boolean {
  return plainWords(name)
    .split(/[ \d]+/)
    .some((word) => PRIVATE_WORD.test(word));
}
