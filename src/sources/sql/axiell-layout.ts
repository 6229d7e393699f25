import { COMMON_DEFINITIONS, type FieldDefinition } from '../../axiell/common-fields.js';
import { isSameName } from '../../axiell/fields.js';
import { type InfField, referenceFieldOf, tagsFilledBy } from '../../axiell/inf.js';
import { fieldsForParents } from '../../axiell/parents.js';
import { type AdlibRecord, unreadableRecord } from '../../axiell/record.js';
import { buildRecord, fieldsFor, groupFields, isTag, xmlName } from '../../axiell/record-builder.js';
import { imageFieldsOf } from '../../domain/images.js';
import { SitemapperError } from '../../platform/errors.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { suggest } from '../../platform/wording.js';
import type { Wanted } from '../source.js';
import { type LinkContext, Links } from './links.js';
import { dateOf, type NeededFields, numberOf, type Row, type Table, type TableLayout } from './queries.js';
import { Rights } from './rights.js';
import { parseStoredRecord, type StoredRecord, type StoredValue } from './stored-record.js';

export function axiellTable(name: string): Table {
  return { name, number: 'priref', date: 'modification', isNumberUnique: true };
}

/** Axiell's own tables. Without an .inf there are only the common names, and no links or rights. */
export function axiellLayout(
  tableName: string,
  { parentIn, summary, ...needed }: NeededFields,
  context: LinkContext | undefined,
): TableLayout {
  const fields = context?.inf.fields ?? [];
  const rights = context && !context.ignoresRights ? new Rights(context.inf) : undefined;
  if (rights?.closesUnknownField) {
    throw new SitemapperError(
      'bad-input',
      `${context?.infPath} closes a field to $REST, and seems to be from a newer Designer, so which field cannot be told.`,
      'Use the WebAPI or an export, or add rights="ignore" to <Source> and say in <Fields> what is shown.',
    );
  }
  const definitions: FieldDefinition[] = [
    ...(context ? fields : COMMON_DEFINITIONS),
    ...fields.flatMap(referenceFieldOf),
  ];
  const byTag = new Map(definitions.map((definition) => [definition.tag, definition]));
  const links = context && new Links(context);
  const imageFields = imageFieldsOf(summary.images);
  const tagsOf = (names: string[]): string[] => names.map((name) => tagOf(name, definitions));
  const fieldsBehind = (tags: string[]): InfField[] =>
    fields.filter((field) => tagsFilledBy(field).some((tag) => tags.includes(tag)));
  const isKnown = (field: string): boolean =>
    isTag(field) || definitions.some(({ name }) => isSameName(field, xmlName(name)));
  const ruleFields = [...needed.ruleFields, ...fieldsForParents(parentIn, isKnown)];
  const ruleTags = tagsOf(ruleFields);
  const lookupTags = tagsOf(summary.lookup?.filter(isKnown) ?? []);
  const { links: linkFields = [] } = summary;
  const needsData = (wanted: Wanted): boolean =>
    wanted !== 'rules' || ruleTags.length + linkFields.length > 0 || rights?.lieInRecords === true;

  /** Looked up only when needed, so that an unknown field in `Images` fails the summaries and not the sitemaps. */
  function tagsWanted(wanted: Wanted): { judged: string[]; shown: string[] } {
    if (wanted === 'rules') return { judged: ruleTags, shown: tagsOf(linkFields) };
    if (wanted === 'all') return { judged: ruleTags, shown: fields.flatMap(tagsFilledBy) };
    const naming = summary.naming.filter((name) => definitions.some((field) => isSameName(field.name, name)));
    return { judged: tagsOf(imageFields.slice(1)), shown: tagsOf([...naming, ...imageFields.slice(0, 1)]) };
  }

  async function toRecords(rows: Row[], wanted: Wanted): Promise<AdlibRecord[]> {
    const { judged, shown } = tagsWanted(wanted);
    const stored = rows.map((row): StoredRecord | undefined =>
      needsData(wanted) ? parseStoredRecord(row) : { priref: numberOf(row), values: [], unknownTags: new Set() },
    );
    const readable = stored.filter((record) => record !== undefined);
    await links?.resolve(readable, judged, { areJudged: true });
    await links?.resolve(
      readable,
      shown.filter((tag) => !judged.includes(tag)),
      { areJudged: false },
    );
    // Reference tags are kept too, since a broken link has nothing but its number.
    const kept = [...judged, ...shown, ...fieldsBehind([...judged, ...shown]).map(({ link }) => link?.referenceTag)];

    function build(row: Row, values: StoredValue[]): AdlibRecord {
      const named = values.flatMap(({ tag, ...value }) =>
        fieldsFor(tag, byTag.get(tag), [...ruleFields, ...imageFields, ...linkFields]).map((field) => ({
          field,
          ...value,
        })),
      );
      return buildRecord(numberOf(row), dateOf(row), groupFields(named));
    }

    return rows.map((row, at) => {
      const record = stored[at];
      if (!record) return unreadableRecord(numberOf(row));
      rights?.hideFieldsOf(record);
      const values = record.values.filter(
        ({ tag, isHidden }) => wanted === 'all' || kept.includes(tag) || (lookupTags.includes(tag) && !isHidden),
      );
      const hidden = values.filter(({ isHidden }) => isHidden);
      const visible = build(
        row,
        values.filter(({ isHidden }) => !isHidden),
      );
      // The XML, for pages, never has hidden values. The element keeps them for the rules, unless a summary or an
      // address would show them.
      const isLeftOut = ({ tag, isHidden }: StoredValue): boolean =>
        wanted !== 'all' && isHidden === true && shown.includes(tag);
      const { element } =
        hidden.length > 0
          ? build(
              row,
              values.filter((value) => !isLeftOut(value)),
            )
          : visible;
      const unknownTags = [...record.unknownTags, ...hidden.filter(isLeftOut).map(({ tag }) => tag)];
      const isRestricted = rights?.restricts(record) || unknownTags.some((tag) => judged.includes(tag));
      return { ...visible, element, isRestricted };
    });
  }

  return {
    table: axiellTable(tableName),
    version: fingerprint(tableName, ruleTags, fieldsBehind(ruleTags), context?.inf.parentTags, rights?.version),
    notes: [
      ...(rights?.describe() ?? []),
      ...(context?.inf.stoppedBy ? ruleTags.filter((tag) => !byTag.has(tag)).map(unknownTagNote) : []),
    ],
    columns: (wanted) => (needsData(wanted) ? ['data'] : []),
    toRecords,
  };
}

function unknownTagNote(tag: string): string {
  return `The .inf could not be read as far as the field ${tag}. Its rule sees only what is in the record itself, and no inherited or linked value.`;
}

function tagOf(field: string, definitions: FieldDefinition[]): string {
  const tag = definitions.find(({ name }) => isSameName(field, xmlName(name)))?.tag;
  if (tag !== undefined || isTag(field)) return tag ?? field.slice(-2);
  const names = definitions.map(({ name }) => name);
  throw new SitemapperError(
    'bad-input',
    `The tag of ${field} is not known, so the rule or link that names it cannot work.`,
    suggest(field, names, 'Use the name that it has in the .inf in <Location>, or its tag.'),
  );
}
