import path from 'node:path';
import { type Inf, type InfField, isOwnDatabase, parseLocation, tagsFilledBy } from '../../axiell/inf.js';
import { parsePriref } from '../../axiell/record.js';
import { MAX_PRIREF } from '../../domain/limits.js';
import { inRanges } from '../../domain/ranges.js';
import { SitemapperError } from '../../platform/errors.js';
import { type PathMap, resolvePath } from '../../platform/files/paths.js';
import { groupBy } from '../../platform/group-by.js';
import { readInf } from '../inf-file.js';
import { numberOf, type Row } from './queries.js';
import { Rights } from './rights.js';
import { parseStoredRecord, type StoredRecord } from './stored-record.js';

export interface LinkContext {
  inf: Inf;
  infPath: string;
  /** By file, those that have been read. Those of linked databases are added as they are needed. */
  infs: Map<string, Inf>;
  pathMaps: PathMap[];
  ignoresRights: boolean;
  /** The rows of another Axiell table, or of our own. */
  rowsOf(inf: Inf, numbers: number[]): Promise<Row[]>;
}

/** Which values are wanted, of which database's records. */
interface Lookup {
  file: string;
  tags: string[];
  /** A rule rests on them, so one that cannot be had is an error and not an empty field. */
  areJudged: boolean;
  depth: number;
}

/** By number. A record that is restricted or corrupt is there as undefined; one that does not exist is not. */
type Fetched = Map<number, StoredRecord | undefined>;

// SQL Server takes 2,100 parameters.
const BATCH = 1000;
// Deeper than any real hierarchy, so what goes on is a loop.
const MAX_DEPTH = 40;

/** Some values are not in a record: a linked or merged field's lie in the linked record, an inherited one's in an ancestor. */
export class Links {
  constructor(private readonly context: LinkContext) {
    context.infs.set(context.infPath, context.inf);
  }

  /** Adds the values of these tags to each record, with one query for each database at each step of the way. */
  resolve(records: StoredRecord[], tags: string[], { areJudged }: Pick<Lookup, 'areJudged'>): Promise<void> {
    return this.complete(records, { file: this.context.infPath, tags, areJudged, depth: 0 });
  }

  private async complete(records: StoredRecord[], lookup: Lookup): Promise<void> {
    const inf = await this.infAt(lookup.file);
    if (lookup.areJudged) refuseUnreachable(inf, lookup.tags);
    await this.followLinks(records, inf, lookup);
    await this.inherit(records, inf, lookup);
  }

  private async followLinks(records: StoredRecord[], { fields }: Inf, lookup: Lookup): Promise<void> {
    const links = fields.flatMap((field) => {
      const pairs = pairsOf(field).filter(({ destinationTag }) => lookup.tags.includes(destinationTag));
      return field.link && pairs.length > 0 ? { ...field.link, pairs } : [];
    });
    const references = links.flatMap((link) =>
      referencesIn(records, [link.referenceTag]).map((reference) => ({ ...reference, link })),
    );
    for (const [file, toFile] of groupBy(references, ({ link }) => this.fileOf(link.location, lookup.file))) {
      const tags = [...new Set(toFile.flatMap(({ link }) => link.pairs.map(({ sourceTag }) => sourceTag)))];
      const linked = await this.fetch(toFile, { ...lookup, file, tags });
      for (const { record, link, occurrence, priref } of toFile) {
        if (!linked.has(priref)) continue;
        for (const { destinationTag: tag, sourceTag } of link.pairs) {
          if (isUnknownIn(linked, priref, sourceTag)) record.unknownTags.add(tag);
          const found = linked.get(priref)?.values.filter((value) => value.tag === sourceTag && value.occurrence === 1);
          // A copy may have been stored with the link. It goes too where the original is now empty or restricted.
          record.values = record.values
            .filter((value) => value.tag !== tag || value.occurrence !== occurrence)
            .concat(found?.map((value) => ({ ...value, tag, occurrence })) ?? []);
        }
      }
    }
  }

  /** An inheritable field that is empty shows its nearest ancestor's value. */
  private async inherit(records: StoredRecord[], { fields, parentTags }: Inf, lookup: Lookup): Promise<void> {
    const isWanted = (tag: string): boolean => lookup.tags.includes(tag);
    const heirs = fields.filter((field) => mayInherit(field) && tagsFilledBy(field).some(isWanted));
    const tags = heirs.flatMap(tagsFilledBy).filter(isWanted);
    const emptyIn = (record: StoredRecord): string[] =>
      heirs.flatMap((field) => inheritedTags(field, record)).filter(isWanted);
    const references = referencesIn(records, parentTags)
      .map((reference) => ({ ...reference, wanted: emptyIn(reference.record) }))
      .filter(({ wanted }) => wanted.length > 0);
    if (references.length === 0) return;
    const parents = await this.fetch(references, { ...lookup, tags });
    for (const { record, priref, wanted } of references) {
      for (const tag of wanted) if (isUnknownIn(parents, priref, tag)) record.unknownTags.add(tag);
      const inherited = parents.get(priref)?.values.filter(({ tag }) => wanted.includes(tag)) ?? [];
      const isReplaced = (tag: string, text: string): boolean => wanted.includes(tag) && text.trim() === '';
      record.values = [
        ...record.values.filter(({ tag, text }) => !isReplaced(tag, text)),
        ...inherited.map((value) => ({ ...value })),
      ];
    }
  }

  private async fetch(references: { priref: number }[], lookup: Lookup): Promise<Fetched> {
    const numbers = [...new Set(references.map(({ priref }) => priref))];
    if (lookup.depth >= MAX_DEPTH) return new Map(numbers.map((priref) => [priref, undefined]));
    const inf = await this.infAt(lookup.file);
    const rights = this.context.ignoresRights ? undefined : new Rights(inf);
    const fetched: Fetched = new Map();
    for (let at = 0; at < numbers.length; at += BATCH) {
      for (const row of await this.context.rowsOf(inf, numbers.slice(at, at + BATCH))) {
        const record = parseStoredRecord(row);
        fetched.set(numberOf(row), record && rights?.restricts(record) ? undefined : record);
      }
    }
    const readable = [...fetched.values()].filter((record) => record !== undefined);
    await this.complete(readable, { ...lookup, depth: lookup.depth + 1 });
    for (const record of readable) rights?.hideFieldsOf(record);
    return fetched;
  }

  private fileOf(location: string, from: string): string {
    return isOwnDatabase(location)
      ? from
      : resolvePath(parseLocation(location).path, path.dirname(from), this.context.pathMaps);
  }

  private async infAt(file: string): Promise<Inf> {
    const inf = this.context.infs.get(file) ?? (await readInf(file));
    this.context.infs.set(file, inf);
    return inf;
  }
}

/** The tags that a linked field fills, itself among them, each with the tag in the linked record that it comes from. */
function pairsOf({ tag, link }: InfField): { destinationTag: string; sourceTag: string }[] {
  return link ? [{ destinationTag: tag, sourceTag: link.lookupTag }, ...link.merges] : [];
}

/** A rule on a value that is never found would be judged on nothing, and an Exclude would let every record through. */
function refuseUnreachable({ name, fields, parentTags }: Inf, tags: string[]): void {
  for (const field of fields) {
    const filled = [field.link?.referenceTag, ...tagsFilledBy(field)];
    const reason =
      field.link?.isIndexed && tags.some((tag) => filled.includes(tag))
        ? 'is an indexed link, which Axiell keeps in a table of its own'
        : mayInherit(field) && parentTags.length === 0 && tags.some((tag) => filled.includes(tag))
          ? "is inherited, and the .inf names no field in which a record's parent can be found"
          : undefined;
    if (reason) {
      throw new SitemapperError(
        'bad-input',
        `A rule rests on ${field.name} in ${name}, which ${reason}, so it cannot be judged through SQL.`,
        'Write the rule on another field, or read this database with <Source type="webapi"> or from an export.',
      );
    }
  }
}

function mayInherit({ isInheritable, overrides }: InfField): boolean {
  return isInheritable || overrides.some((override) => override.isInheritable);
}

/** The tags that a record takes from its parent for this field: none if it has a value, or a link, of its own. */
function inheritedTags(field: InfField, { priref, values }: StoredRecord): string[] {
  const { isInheritable } = field.overrides.findLast(({ range }) => inRanges([range], priref)) ?? field;
  const isFilled = values.some(
    ({ tag, text }) => [field.tag, field.link?.referenceTag].includes(tag) && text.trim() !== '',
  );
  return isInheritable && !isFilled ? tagsFilledBy(field) : [];
}

function referencesIn(
  records: StoredRecord[],
  tags: string[],
): { record: StoredRecord; occurrence: number; priref: number }[] {
  return records.flatMap((record) =>
    record.values.flatMap(({ tag, occurrence, text }) => {
      const priref = tags.includes(tag) ? parsePriref(text) : undefined;
      return priref && priref <= MAX_PRIREF ? { record, occurrence, priref } : [];
    }),
  );
}

function isUnknownIn(fetched: Fetched, priref: number, tag: string): boolean {
  return fetched.has(priref) && (fetched.get(priref)?.unknownTags.has(tag) ?? true);
}
