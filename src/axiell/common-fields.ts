// Tags and headings differ between sites. These are the ones of Axiell's standard museum application, for use
// where there is no .inf to ask. Each row: the English name, its tag, and its heading in the Dutch interface.
const COMMON_FIELDS: [name: string, tag: string, dutch: string][] = [
  ['object_number', 'IN', 'objectnummer'],
  ['title', 'TI', 'titel'],
  ['object_name', 'OB', 'objectnaam'],
  ['object_category', 'OC', 'objectcategorie'],
  ['description', 'BE', 'beschrijving'],
  ['creator', 'VV', 'vervaardiger'],
  ['production.place', 'VP', 'vervaardiging.plaats'],
  ['production.date.start', 'DS', 'vervaardiging.datum.begin'],
  ['production.date.end', 'DE', 'vervaardiging.datum.eind'],
  ['material', 'MA', 'materiaal'],
  ['technique', 'TK', 'techniek'],
  ['institution.name', 'BA', 'instelling.naam'],
  ['collection', 'CL', 'collectie'],
  ['description_level', 'gv', 'beschrijvingsniveau'],
  ['input.date', 'di', 'invoer.datum'],
  ['input.time', 'tx', 'invoer.tijd'],
  ['input.name', 'ni', 'invoer.naam'],
  ['edit.date', 'dm', 'wijziging.datum'],
  ['edit.time', 'tm', 'wijziging.tijd'],
  ['edit.name', 'nm', 'wijziging.naam'],
];

/** As much of an .inf's field as it takes to name a value and put it in its group. */
export interface FieldDefinition {
  tag: string;
  name: string;
  translatedNames: string[];
  group?: string;
  isEnumeration?: boolean;
  options?: { code: string; labels: string[] }[];
}

export const COMMON_DEFINITIONS: FieldDefinition[] = COMMON_FIELDS.map(([name, tag, dutch]) => ({
  name,
  tag,
  translatedNames: [dutch],
}));
