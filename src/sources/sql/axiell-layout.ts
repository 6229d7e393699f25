import { COMMON_DEFINITIONS, type FieldDefinition } from '../../adlib/common-fields.js';
import { isSameName } from '../../adlib/fields.js';
import type { InfField } from '../../adlib/inf.js';
import { type AdlibRecord, unreadableRecord } from '../../adlib/record.js';
import { SitemapperError } from '../../model/errors.js';
import { fingerprint } from '../../model/fingerprint.js';
import { imageFieldsOf } from '../../model/images.js';
import { suggest } from '../../model/wording.js';
import { fieldsFor, isTag } from '../naming.js';
import { buildRecord, type FieldValue, groupFields, xmlName } from '../record-builder.js';
import type { Wanted } from '../source.js';
import { dateOf, type Layout, type NeededFields, numberOf, type Row } from './layout.js';
import { type LinkContext, Links } from './links.js';
import type { Table } from './queries.js';
import { isRestricted, parseStoredRecord, type StoredValue } from './stored-record.js';

export function axiellTable(name: string): Table {
  return { name, number: 'priref', date: 'modification', isNumberUnique: true };
}

/** Axiell's own tables. Without an .inf there are only the common names, and no links or rights. */
export function axiellLayout(
  tableName: string,
  { ruleFields, summary }: NeededFields,
  context: LinkContext | undefined,
): Layout {
  const fields = context?.inf.fields ?? [];
  const rights = context?.inf.rights.isOn && !context.ignoresRights ? context.inf.rights : undefined;
  const definitions: FieldDefinition[] = [
    ...(context ? fields : COMMON_DEFINITIONS),
    ...fields.flatMap(referenceFieldOf),
  ];
  const byTag = new Map(definitions.map((definition) => [definition.tag, definition]));
  const links = context && new Links(context);
  const linksFor = (tags: string[]): InfField[] =>
    fields.filter(
      ({ tag, link }) =>
        link && [tag, ...link.merges.map(({ destinationTag }) => destinationTag)].some((each) => tags.includes(each)),
    );
  const needsData = rights !== undefined || ruleFields.length > 0;
  const imageFields = imageFieldsOf(summary.images);

  function tagsAndLinksOf(names: string[]): { tags: string[]; links: InfField[] } {
    const tags = names.map((name) => tagOf(name, definitions));
    const links = linksFor(tags);
    // A link that leads nowhere is only known by its number.
    return { tags: [...tags, ...links.map(({ link }) => link?.referenceTag ?? '')], links };
  }
  const rules = tagsAndLinksOf(ruleFields);

  /** `judged` are the fields that decide something. An unknown image field must fail summaries only, so it is met late. */
  function fieldsWanted(wanted: Wanted): { judged: typeof rules; shown?: typeof rules } {
    if (wanted === 'rules') return { judged: rules, shown: { tags: [], links: [] } };
    if (wanted === 'all') return { judged: rules };
    const naming = summary.naming.filter((name) => definitions.some((field) => isSameName(field.name, name)));
    return { judged: tagsAndLinksOf(imageFields), shown: tagsAndLinksOf(naming) };
  }

  async function toRecords(rows: Row[], wanted: Wanted): Promise<AdlibRecord[]> {
    const { judged, shown } = fieldsWanted(wanted);
    const toFieldValues = (values: StoredValue[]): FieldValue[] =>
      values
        .filter(({ tag }) => !shown || judged.tags.includes(tag) || shown.tags.includes(tag))
        .flatMap(({ tag, ...value }) =>
          fieldsFor(tag, byTag.get(tag), [...ruleFields, ...imageFields]).map((field) => ({ field, ...value })),
        );
    const stored = rows.map((row) => (wanted !== 'rules' || needsData ? parseStoredRecord(row.data) : []));
    const readable = stored.filter((values) => values !== undefined);
    // A rule that rests on a linked record which may not or cannot be read cannot be judged.
    const unjudged = await links?.resolve(readable, judged.links);
    await links?.resolve(
      readable,
      (shown?.links ?? fields).filter((field) => field.link && !judged.links.includes(field)),
    );
    return rows.map((row, at) => {
      const values = stored[at];
      if (!values) return unreadableRecord(numberOf(row));
      const record = buildRecord(numberOf(row), dateOf(row), groupFields(toFieldValues(values)));
      return {
        ...record,
        isRestricted: unjudged?.has(values) || (rights !== undefined && isRestricted(values, rights)),
      };
    });
  }

  return {
    table: axiellTable(tableName),
    version: fingerprint(tableName, rules.tags, rules.links, rights),
    columns: (wanted) => (wanted !== 'rules' || needsData ? ['data'] : []),
    toRecords,
  };
}

/** Adlib XML has a link's number beside it, as `<name>.lref`. */
function referenceFieldOf({ name, group, link }: InfField): FieldDefinition[] {
  return link?.referenceTag ? [{ tag: link.referenceTag, name: `${name}.lref`, group, translatedNames: [] }] : [];
}

function tagOf(field: string, definitions: FieldDefinition[]): string {
  const tag = definitions.find(({ name }) => isSameName(field, xmlName(name)))?.tag;
  if (tag !== undefined || isTag(field)) return tag ?? field.slice(-2);
  const names = definitions.map(({ name }) => name);
  const hint = suggest(field, names);
  throw new SitemapperError(
    'bad-input',
    `The tag of ${field} is not known, so its rule cannot be judged. ${hint.startsWith('Did') ? hint : 'Use the name that it has in the .inf in <Location>, or its tag.'}`,
  );
}
