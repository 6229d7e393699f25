import type { Translated } from './languages.js';

/** A field on the allow-list of the built-in stylesheets. */
export interface ShownField {
  name: string;
  /** Fields with the same heading are shown together. */
  heading: string;
  labels?: Translated<string>;
  /** Its element in an enterprise-search document. */
  element?: string;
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
  Level: ['description_level'],
  Place: ['production.place', 'place_of_publication'],
  Publisher: ['publisher'],
  Edition: ['edition'],
  Series: ['series.title'],
  Pages: ['pagination'],
  Material: ['material'],
  Technique: ['technique'],
  Dimensions: ['dimension.value', 'dimension.type', 'dimension.unit'],
  Subject: ['content.subject', 'content.person.name', 'keyword.contents'],
  Collection: ['collection'],
  Institution: ['institution.name'],
  Rights: ['copyright', 'rights'],
  ISBN: ['isbn'],
  'Shelf mark': ['shelf_mark'],
  'Object number': ['object_number'],
};

export type Heading = keyof typeof FIELDS_BY_HEADING;

export const DEFAULT_FIELDS: ShownField[] = Object.entries(FIELDS_BY_HEADING).flatMap(([heading, names]) =>
  names.map((name) => ({ name, heading })),
);
