import { kindOf, type Maker } from '../../../axiell/makers.js';
import { firstPeriodIn } from '../../../axiell/periods.js';
import type { RecordType } from '../../../axiell/record-type.js';
import type { ShownValues } from '../../../axiell/shown-values.js';
import { termsIn } from '../../../axiell/term-uris.js';
import { normaliseUrl } from '../../../domain/links.js';
import type { Heading } from '../../../domain/shown-fields.js';
import { escapeForScript } from '../../../platform/escape.js';
import { HANDLE_FIELDS, type Row, textsUnder } from './rows.js';

interface Link {
  name: string;
  url: string;
}

export interface Subject extends Link {
  type: RecordType;
  images: string[];
  holder?: string;
  catalogueUrl?: string;
  rows: Row[];
  record: ShownValues;
  makers: Maker[];
  parents: Link[];
  parts: Link[];
}

const SUBJECT_FIELDS = [
  'content.subject',
  'content.person.name',
  'keyword.contents',
  'association.subject',
  'content.motif.general',
  'geographical_keyword',
];
const TERM_FIELDS = ['object_category', 'material', 'technique', 'content.genre'];

/** The record as schema.org data. */
export function jsonLdOf(subject: Subject): string {
  const { type, name, url, images, holder, catalogueUrl, rows, record, parts } = subject;
  const texts = (heading: Heading): string[] => textsUnder(rows, heading);
  const placeUris = new Map(termsIn(record, 'production.place').map(({ text, uri }) => [text, uri]));
  const definedTerms = (fields: string[]): object[] =>
    fields
      .flatMap((field) => termsIn(record, field))
      .flatMap(({ text, uri }) => (uri ? { '@type': 'DefinedTerm', '@id': uri, name: text } : []));
  const isPublication = type === 'Book' || type === 'Article';
  const isArchival = type === 'ArchiveComponent';
  const period = firstPeriodIn(record);
  const handles = HANDLE_FIELDS.flatMap((field) => record.of(field)).flatMap(({ text }) => normaliseUrl(text) ?? []);
  const sameAs = [...new Set([catalogueUrl ?? [], handles].flat())];
  return scriptOf({
    '@type': type,
    '@id': url,
    url,
    name,
    description: texts('Description')[0],
    image: images,
    ...makersOf(subject, isPublication ? 'author' : 'creator'),
    // A date has to be one point in time.
    [isPublication ? 'datePublished' : 'dateCreated']: period?.exact,
    temporal: period?.exact ? undefined : period?.text,
    locationCreated: isPublication
      ? undefined
      : texts('Place').map((text) => ({ '@type': 'Place', name: text, sameAs: placeUris.get(text) })),
    publisher: texts('Publisher').map((text) => ({ '@type': 'Organization', name: text })),
    material: texts('Material'),
    artform: type === 'VisualArtwork' ? texts('Object name')[0] : undefined,
    additionalType: termsIn(record, 'object_name').flatMap(({ uri }) => uri ?? []),
    genre: texts('Genre'),
    keywords: [...texts('Subject'), ...definedTerms(TERM_FIELDS)],
    about: definedTerms(SUBJECT_FIELDS),
    isbn: type === 'Book' ? texts('ISBN')[0] : undefined,
    identifier: texts('Object number')[0] ?? texts('Shelf mark')[0],
    copyrightNotice: texts('Rights')[0],
    conditionsOfAccess: texts('Access')[0],
    isPartOf: wholesOf(subject),
    hasPart: parts.map((part) => workOf(part, type)),
    ...(type === 'Article' && { headline: name, pagination: record.of('source.pagination')[0]?.text }),
    [isArchival ? 'holdingArchive' : 'provider']: holder && {
      '@type': isArchival ? 'ArchiveOrganization' : 'Organization',
      name: holder,
    },
    sameAs: sameAs.length > 1 ? sameAs : sameAs[0],
  });
}

/** Undefined for a single step, which is no trail. */
export function breadcrumbsOf(trail: Link[]): string | undefined {
  const steps = trail.map(({ name, url }, at) => ({ '@type': 'ListItem', position: at + 1, name, item: url }));
  return steps.length > 1 ? scriptOf({ '@type': 'BreadcrumbList', itemListElement: steps }) : undefined;
}

/** Safe inside a `script` element, and without empty lists. */
function scriptOf(properties: object): string {
  const filled = Object.entries(properties).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return escapeForScript(JSON.stringify(Object.fromEntries([['@context', 'https://schema.org'], ...filled])));
}

function makersOf({ makers }: Subject, creator: string): Record<string, object[]> {
  const properties: Record<string, Map<string, object>> = {};
  for (const maker of makers.filter(({ isUnknown, share }) => !isUnknown && share !== 'none')) {
    const { share, text, name, qualifier, role } = maker;
    const property = share === 'model' ? 'isBasedOn' : share === 'creator' ? creator : share;
    // "Workshop of Varrow" is not Varrow, so it gets neither her type nor her URI.
    const agent = qualifier
      ? { name: role ? text.slice(0, -` (${role})`.length) : text, description: role }
      : { '@type': kindOf(maker), name, description: role, sameAs: maker.uri() };
    properties[property] ??= new Map();
    properties[property].set(text, share === 'model' ? { '@type': 'CreativeWork', description: text } : agent);
  }
  return Object.fromEntries(Object.entries(properties).map(([property, agents]) => [property, [...agents.values()]]));
}

function wholesOf({ type, record, parents }: Subject): object[] {
  const numbered = ['volume', 'issue'].some((part) => record.of(`source.${part}`).length > 0);
  const hosts = record.of('source.title').map(({ text }) => ({
    '@type': numbered ? 'Periodical' : 'CreativeWork',
    name: text,
  }));
  return [...parents.map((parent) => workOf(parent, type)), ...hosts];
}

/** All that is known of a relative's type is that the relatives of an archival record are archival too. */
function workOf({ name, url }: Link, ownType: RecordType): object {
  return { '@type': ownType === 'ArchiveComponent' ? ownType : 'CreativeWork', '@id': url, url, name };
}
