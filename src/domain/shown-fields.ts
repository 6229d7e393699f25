import type { Translated } from './languages.js';

/** A field on the allow-list of the built-in stylesheets. */
export interface ShownField {
  name: string;
  /** Fields with the same heading are shown together. */
  heading: string;
  labels?: Translated<string>;
  /** Its element in an enterprise-search document. */
  element?: string;
  /** It is shown with another field's value, and gets a row only with a label or element of its own. */
  isPart?: boolean;
  /** A `Show` names it. */
  isNamed?: boolean;
}

/** In the order of the page. The headings are also the English labels. */
const FIELDS_BY_HEADING = {
  Title: ['title', 'lead_word'],
  Creator: ['creator', 'author.name', 'corporate_author', 'creator.role'],
  Date: ['production.date.start', 'production.date.end', 'dating.date.start', 'dating.date.end', 'year_of_publication'],
  Description: ['description', 'content.description', 'abstract', 'label.text'],
  Contributor: ['contributor'],
  'Object name': ['object_name'],
  Category: ['object_category'],
  Genre: [],
  Level: ['description_level'],
  'Published in': [],
  Place: ['production.place', 'place_of_publication'],
  Publisher: ['publisher'],
  Edition: ['edition'],
  Series: ['series.title'],
  Pages: ['pagination'],
  Material: ['material'],
  Technique: ['technique'],
  Dimensions: ['dimension.value', 'dimension.type', 'dimension.unit'],
  'Physical description': [],
  History: [],
  Arrangement: [],
  Subject: ['content.subject', 'content.person.name', 'keyword.contents'],
  Collection: ['collection'],
  Institution: ['institution.name'],
  Access: [],
  Rights: ['copyright', 'rights'],
  ISBN: ['isbn'],
  'Shelf mark': ['shelf_mark'],
  'Object number': ['object_number'],
  'Permanent link': [],
};

export type Heading = keyof typeof FIELDS_BY_HEADING;

/** Hiding this field hides a record's parents and parts, whichever field names them. */
export const RELATIVES = 'part_of_reference';

/** Also shown by default. If a `Show` names one, it gets its own heading and element, like any added field. */
const FURTHER_FIELDS: Partial<Record<Heading, string[]>> = {
  Creator: [
    'creator.qualifier',
    'creator.uri',
    'author.qualifier',
    'author.role',
    'corporate_author.qualifier',
    'corporate_author.role',
  ],
  Date: ['production.date.start.prec', 'production.date.end.prec', 'dating.date.start.prec', 'dating.date.end.prec'],
  Genre: ['content.genre'],
  Level: ['record_type', RELATIVES],
  'Published in': ['source.title', 'source.volume', 'source.issue', 'source.publication_years', 'source.pagination'],
  Dimensions: ['dimension.part', 'dimension.free'],
  'Physical description': ['physical_description'],
  History: ['admin_history', 'creator.history'],
  Arrangement: ['system_of_arrangement'],
  Subject: ['association.subject', 'content.motif.general', 'geographical_keyword', 'PID_other_URI'],
  Access: ['access_conditions', 'access_category.notes'],
  'Permanent link': ['PID_work_URI', 'persistent_ID'],
};

const QUALIFIER = /\.(qualifier|role|prec|part)$/;
const OTHER_PART =
  /^(lead_word|dimension\.(type|unit)|source\.(?!title).*|part_of_reference)$|\.(end|uri)$|_other_URI$/;

export const DEFAULT_FIELDS: ShownField[] = Object.entries(FIELDS_BY_HEADING).flatMap(([heading, names]) =>
  [...names, ...(FURTHER_FIELDS[heading as Heading] ?? [])].map((name) => ({
    name,
    heading,
    isPart: QUALIFIER.test(name) || OTHER_PART.test(name),
  })),
);

/** Whether a `Show` that names this usual field leaves it under its usual heading. */
export function keepsHeading({ name }: ShownField): boolean {
  return Object.values<string[]>(FIELDS_BY_HEADING).some((names) => names.includes(name));
}

/** The fields that change what this one's values mean, and so are shown wherever it is. */
export function qualifiersOf(field: string): ShownField[] {
  return DEFAULT_FIELDS.filter(({ name }) => QUALIFIER.test(name) && name.replace(QUALIFIER, '') === stemOf(field));
}

/** Whether hiding the other field hides this one too, as a maker's history goes with the maker. */
export function goesWith(field: ShownField, hidden: string): boolean {
  return !field.isNamed && !keepsHeading(field) && field.name.startsWith(`${stemOf(hidden)}.`);
}

function stemOf(field: string): string {
  return field.toLowerCase().replace(/\.(name|value)$/, '');
}
