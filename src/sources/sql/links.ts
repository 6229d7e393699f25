import path from 'node:path';
import type { Inf, InfField } from '../../adlib/inf.js';
import { parseLocation } from '../../adlib/location.js';
import { parsePriref } from '../../adlib/record.js';
import { type PathMap, resolvePath } from '../../files/paths.js';
import { MAX_PRIREF } from '../../model/limits.js';
import { readInf } from '../inf-file.js';
import { numberOf, type Row } from './layout.js';
import { isRestricted, parseStoredRecord, type StoredValue } from './stored-record.js';

export interface LinkContext {
  inf: Inf;
  infPath: string;
  pathMaps: PathMap[];
  ignoresRights: boolean;
  /** The rows of another Axiell table, or of our own. */
  rowsOf(inf: Inf, numbers: number[]): Promise<Row[]>;
}

// SQL Server takes 2,100 parameters.
const BATCH = 1000;

/** A linked field stores only the other record's number. This fetches its value, and those merged in with it. */
export class Links {
  private readonly infs = new Map<string, Inf>();

  constructor(private readonly context: LinkContext) {}

  /** Adds the values to each record, with one query for each linked database. Returns the records that it failed for. */
  async resolve(records: StoredValue[][], fields: InfField[]): Promise<Set<StoredValue[]>> {
    const references = records.flatMap((record) =>
      fields.flatMap((field) =>
        record.flatMap(({ tag, occurrence, text }) => {
          const priref = tag === field.link?.referenceTag ? parsePriref(text) : undefined;
          return field.link && priref && priref <= MAX_PRIREF
            ? { record, tag: field.tag, link: field.link, occurrence, priref, file: this.fileOf(field.link.location) }
            : [];
        }),
      ),
    );

    const failed = new Set<StoredValue[]>();
    for (const file of new Set(references.map((reference) => reference.file))) {
      const toFile = references.filter((reference) => reference.file === file);
      const linked = await this.fetch(file, [...new Set(toFile.map(({ priref }) => priref))]);
      for (const { record, tag, link, occurrence, priref } of toFile) {
        if (linked.has(priref) && !linked.get(priref)) failed.add(record);
        for (const { destinationTag, sourceTag } of [
          { destinationTag: tag, sourceTag: link.lookupTag },
          ...link.merges,
        ]) {
          const values = linked.get(priref)?.filter((value) => value.tag === sourceTag && value.occurrence === 1) ?? [];
          // A copy of the value may have been stored with the link.
          const kept = record.filter(
            (value) => value.tag !== destinationTag || value.occurrence !== occurrence || values.length === 0,
          );
          record.splice(
            0,
            record.length,
            ...kept,
            ...values.map((value) => ({ ...value, tag: destinationTag, occurrence })),
          );
        }
      }
    }
    return failed;
  }

  private fileOf(location: string): string {
    const { infPath, pathMaps } = this.context;
    return /^=(>|$)/.test(location.trim())
      ? infPath
      : resolvePath(parseLocation(location).path, path.dirname(infPath), pathMaps);
  }

  /** A linked record that is restricted or corrupt is there as undefined. */
  private async fetch(file: string, numbers: number[]): Promise<Map<number, StoredValue[] | undefined>> {
    const { context } = this;
    const inf = file === context.infPath ? context.inf : (this.infs.get(file) ?? (await readInf(file)));
    this.infs.set(file, inf);
    const linked = new Map<number, StoredValue[] | undefined>();
    for (let at = 0; at < numbers.length; at += BATCH) {
      for (const row of await context.rowsOf(inf, numbers.slice(at, at + BATCH))) {
        const values = parseStoredRecord(row.data);
        linked.set(
          numberOf(row),
          values && !context.ignoresRights && isRestricted(values, inf.rights) ? undefined : values,
        );
      }
    }
    return linked;
  }
}
