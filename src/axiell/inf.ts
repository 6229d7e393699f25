import type { Dataset, Range } from '../domain/ranges.js';
import { FormatError } from '../platform/errors.js';
import type { FieldDefinition } from './common-fields.js';
import {
  DATABASE,
  DATASET,
  FIELD,
  FIELD_NAME,
  INTERNAL_LINK,
  MERGE_PAIR,
  OPTION,
  OPTION_LABEL,
  RIGHTS,
} from './inf-layouts.js';
import { elementsOf, type InfObject, readInfObjects } from './inf-objects.js';

const STORAGES = ['undefined', 'cbf', 'sqlserver', 'oracle'] as const;
const AUTHORISATIONS = ['none', 'exclude', 'include', 'per-record'] as const;
const ACCESS_LEVELS = ['undefined', 'none', 'read', 'write', 'full'] as const;
const ENUMERATION_TYPE = 13;

export interface InfField {
  tag: string;
  name: string;
  /** In Axiell's order of languages, from Dutch on. */
  translatedNames: string[];
  group: string;
  isRepeatable: boolean;
  isMultilingual: boolean;
  isEnumeration: boolean;
  /** Where it is empty, Axiell shows the nearest ancestor's value. */
  isInheritable: boolean;
  /** The datasets that set `isInheritable` for themselves. */
  overrides: { range: Range; isInheritable: boolean }[];
  /** An enumeration's codes, with their labels from English on. */
  options: { code: string; labels: string[] }[];
  link?: {
    location: string;
    lookupTag: string;
    referenceTag: string;
    /** The linked numbers lie in a table of their own, and not under the reference tag. */
    isIndexed: boolean;
    merges: { destinationTag: string; sourceTag: string }[];
  };
}

/** A database structure file. It holds the SQL password, so it must never be logged or stored. */
export interface Inf {
  name: string;
  datasets: Dataset[];
  /** The database's own fields, without the overrides that a dataset may have. */
  fields: InfField[];
  /** The tags that hold the number of a record's parent. Empty too if some parents lie elsewhere. */
  parentTags: string[];
  restrictions: Restriction[];
  connection: {
    storage: (typeof STORAGES)[number] | 'unknown';
    server: string;
    database: string;
    /** Empty for Windows authentication. */
    user: string;
    password: string;
  };
  rights: {
    isOn: boolean;
    kind: (typeof AUTHORISATIONS)[number] | 'unknown';
    defaultAccess: (typeof ACCESS_LEVELS)[number] | 'unknown';
    usersTag: string;
    rightsTag: string;
    ownerTag: string;
  };
  /** Set for a file with parts that we do not know: fields may be missing, and datasets were found by their shape. */
  stoppedBy?: string;
}

export function parseInf(bytes: Buffer): Inf {
  const { objects, stoppedBy } = readInfObjects(bytes);
  const [database] = objects.filter(({ code }) => code === DATABASE);
  if (!database) throw new FormatError('no database is described at offset 8');
  const { text, number } = elementsOf(database);
  const fields = toFields(objects);
  return {
    name: text(1),
    datasets: objects.filter(({ code }) => code === DATASET).map(toDataset),
    fields,
    parentTags: parentTagsOf(objects, fields),
    restrictions: restrictionsIn(objects),
    connection: {
      storage: STORAGES[number(19)] ?? 'unknown',
      server: text(36),
      database: text(25),
      user: text(29),
      password: text(30),
    },
    rights: {
      isOn: number(8) !== 0 || number(9) !== 0,
      kind: AUTHORISATIONS[number(9)] ?? 'unknown',
      defaultAccess: ACCESS_LEVELS[number(33)] ?? 'unknown',
      usersTag: text(10),
      rightsTag: text(34),
      ownerTag: text(35),
    },
    stoppedBy,
  };
}

/** A field's own tag, and those that are merged in with it. */
export function tagsFilledBy({ tag, link }: InfField): string[] {
  return [tag, ...(link?.merges.map(({ destinationTag }) => destinationTag) ?? [])];
}

function toDataset(object: InfObject): Dataset {
  const { text, number } = elementsOf(object);
  const dataset = { name: text(1), lower: number(2), upper: number(3) };
  if (dataset.lower < 0 || dataset.upper < 1 || dataset.lower > dataset.upper) {
    throw new FormatError(`the dataset at offset ${object.offset} runs from ${dataset.lower} to ${dataset.upper}`);
  }
  return dataset;
}

/** A child belongs to the latest field before it; fields after the first dataset are that dataset's overrides. */
function toFields(objects: InfObject[]): InfField[] {
  const fields: InfField[] = [];
  for (const object of objects) {
    if (object.code === DATASET) break;
    const { text } = elementsOf(object);
    if (object.code === FIELD) fields.push(toField(object));
    if (object.code === FIELD_NAME) fields.at(-1)?.translatedNames.push(text(1));
    if (object.code === OPTION) fields.at(-1)?.options.push({ code: text(1), labels: [] });
    if (object.code === OPTION_LABEL) fields.at(-1)?.options.at(-1)?.labels.push(text(1));
    if (object.code === MERGE_PAIR) fields.at(-1)?.link?.merges.push({ destinationTag: text(1), sourceTag: text(2) });
  }
  let range: Range | undefined;
  for (const object of objects) {
    if (object.code === DATASET) range = toDataset(object);
    if (object.code !== FIELD || !range) continue;
    const { tag, isInheritable } = toField(object);
    fields.find((field) => field.tag === tag)?.overrides.push({ range, isInheritable });
  }
  for (const { text, number } of internalLinksIn(objects)) {
    const ends = fields.filter(({ tag }) => tag === text(3) || tag === text(4));
    for (const { link } of ends) if (link && number(17) !== 0) link.isIndexed = true;
  }
  return fields;
}

function parentTagsOf(objects: InfObject[], fields: InfField[]): string[] {
  const tags = internalLinksIn(objects)
    .filter(({ text }) => text(3) !== '')
    .map(({ text, number }) => {
      const link = fields.find(({ tag }) => tag === text(3))?.link;
      return number(17) !== 0 || link?.isIndexed ? '' : text(13) || (link?.referenceTag ?? '');
    });
  return tags.includes('') ? [] : tags;
}

function internalLinksIn(objects: InfObject[]): ReturnType<typeof elementsOf>[] {
  return objects.filter(({ code }) => code === INTERNAL_LINK).map(elementsOf);
}

function toField(object: InfObject): InfField {
  const { text, number } = elementsOf(object);
  const isLinked = text(1) !== '' && text(2) !== '';
  return {
    tag: text(3),
    name: text(19),
    translatedNames: [],
    options: [],
    group: text(46),
    // Stored inverted: zero means repeatable.
    isRepeatable: object.values.get(60) === 0,
    isMultilingual: number(69) !== 0,
    isEnumeration: number(29) !== 0 || number(21) === ENUMERATION_TYPE,
    isInheritable: number(86) !== 0,
    overrides: [],
    link: isLinked
      ? { location: text(1), lookupTag: text(2), referenceTag: text(7), isIndexed: number(107) !== 0, merges: [] }
      : undefined,
  };
}

export interface Location {
  /** The .inf file, with its separators as they were written. */
  path: string;
  dataset?: string;
}

/** Reads Axiell's `folder+database>dataset`. */
export function parseLocation(text: string): Location {
  const [database = '', ...rest] = text.split('>');
  const path = database.trim().replaceAll('+', '\\');
  return { path: /\.inf$/i.test(path) ? path : `${path}.inf`, dataset: rest.join('>').trim() || undefined };
}

/** A link names its own database as `=`, with or without a folder and a dataset: `.+=>intern`. */
export function isOwnDatabase(location: string): boolean {
  return /(^|[\\/])\s*=\.inf$/i.test(parseLocation(location).path);
}

/** Something that an .inf keeps a role from reading. */
export interface Restriction {
  role: string;
  subject: keyof typeof RIGHTS;
  /** Of the dataset or field; absent for a field in a part of the file that could not be read in order. */
  name?: string;
  tag?: string;
  /** The dataset's numbers, also for a field that has rights of its own in one dataset. */
  range?: Range;
}

// Undefined, read, write and full. A level that we do not know counts as none.
const READING_LEVELS = [0, 2, 3, 4];

/** A rights object belongs to the latest dataset or field before it. */
function restrictionsIn(objects: InfObject[]): Restriction[] {
  const restrictions: Restriction[] = [];
  let dataset: Pick<Restriction, 'name' | 'range'> = {};
  let field: Pick<Restriction, 'name' | 'tag' | 'range'> = {};
  for (const object of objects) {
    const { text, number } = elementsOf(object);
    if (object.code === DATASET) dataset = { name: text(1), range: { lower: number(2), upper: number(3) } };
    if (object.code === FIELD) field = { name: text(19), tag: text(3), range: dataset.range };
    const subject = (Object.keys(RIGHTS) as Restriction['subject'][]).find((each) => RIGHTS[each] === object.code);
    if (!subject || READING_LEVELS.includes(number(2))) continue;
    const isOfField = subject !== 'database' && subject !== 'new records' && !object.isFoundByShape;
    restrictions.push({ role: text(1).trim(), subject, ...(subject === 'dataset' ? dataset : isOfField && field) });
  }
  return restrictions;
}

/** `$REST` is everyone who has no other role, which is what the public is. */
export function isClosedToPublic({ role, subject }: Restriction): boolean {
  return role.toUpperCase() === '$REST' && (subject === 'database' || subject === 'dataset' || subject === 'field');
}

/** Adlib XML has a link's number beside it, as `<name>.lref`. */
export function referenceFieldOf({ name, group, link }: InfField): FieldDefinition[] {
  return link?.referenceTag ? [{ tag: link.referenceTag, name: `${name}.lref`, group, translatedNames: [] }] : [];
}
