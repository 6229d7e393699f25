import { isAmong, isSameName } from '../../axiell/fields.js';
import type { XmlElement } from '../../axiell/record.js';
import { element } from '../../axiell/record-builder.js';
import type { Row } from './queries.js';

// In a plain table an image belongs with the fields of its rules or rights by their row, so they become a group.

/** A row's columns as fields, with no groups. */
type FieldsOf = (row: Row) => XmlElement[];

/** For a summary. */
export function groupedForRules(row: Row, [imageField, ...others]: string[], fieldsOf: FieldsOf): XmlElement[] {
  if (imageField === undefined || others.length === 0) return fieldsOf(row);
  const { rows, placed } = splitByImage(row, imageField, others);
  const fields = rows.flatMap((each) => withRulesGrouped(fieldsOf(each), imageField, placed));
  // A copy in a group of its own is a doubt for every image, also where NULLs have left as many values as images.
  const unplaced = fields.filter(({ name }) => isAmong(name, others));
  return unplaced.length > 0 ? [...fields, element('Unplaced', unplaced)] : fields;
}

/** For a page. */
export function groupedForRights(row: Row, [imageField, ...others]: string[], fieldsOf: FieldsOf): XmlElement[] {
  if (imageField === undefined || others.length === 0) return fieldsOf(row);
  const { rows, placed } = splitByImage(row, imageField, others);
  return rows.flatMap((each) => withRightsGrouped(fieldsOf(each), imageField, placed));
}

/**
 * A row that has an array of images, as the rows that a join would give. An array of another length is not among the
 * `placed` fields, since nobody can tell whose its values are.
 */
function splitByImage(row: Row, imageField: string, others: string[]): { rows: Row[]; placed: string[] } {
  const columns = Object.entries(row);
  const arrayIn = (field: string): unknown[] => {
    const [, value] = columns.find(([name]) => isSameName(name, field)) ?? [];
    return Array.isArray(value) ? value : [];
  };
  const images = arrayIn(imageField);
  if (images.length === 0) return { rows: [row], placed: others };
  const placed = others.filter((field) => [0, images.length].includes(arrayIn(field).length));
  const isSplit = (name: string): boolean => isAmong(name, [imageField, ...placed]);
  const split = columns.filter(([name]) => isSplit(name));
  // The other columns are needed only once.
  const rows = images.map((_, at) =>
    Object.fromEntries(
      (at === 0 ? columns : split).map(([name, value]) => [
        name,
        Array.isArray(value) && isSplit(name) ? value[at] : value,
      ]),
    ),
  );
  return { rows, placed };
}

function withRulesGrouped(fields: XmlElement[], imageField: string, ruleFields: string[]): XmlElement[] {
  const ofImage = fields.filter(({ name }) => isAmong(name, [imageField, ...ruleFields]));
  if (ofImage.length === 0) return fields;
  return [...fields.filter((field) => !ofImage.includes(field)), element('Media', ofImage)];
}

/** The credit and licence are copied, since the page may show them for the record too. */
function withRightsGrouped(fields: XmlElement[], imageField: string, rightsFields: string[]): XmlElement[] {
  const named = (wanted: string): XmlElement[] => fields.filter(({ name }) => isSameName(name, wanted));
  const images = named(imageField);
  if (images.length === 0) return fields;
  const rights = rightsFields.flatMap((name) => (named(name).length > 0 ? named(name) : element(name, '')));
  return [...fields.filter((field) => !images.includes(field)), element('Media', [...images, ...rights])];
}
