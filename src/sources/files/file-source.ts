import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { COMMON_DEFINITIONS, type FieldDefinition } from '../../axiell/common-fields.js';
import { isAmong } from '../../axiell/fields.js';
import { type InfField, referenceFieldOf } from '../../axiell/inf.js';
import { imageFieldsOf } from '../../domain/images.js';
import { namedFieldsOf, type PublishRules, parentRuleOf } from '../../domain/rules.js';
import { MS_A_DAY } from '../../platform/clock.js';
import { SitemapperError } from '../../platform/errors.js';
import { fingerprint } from '../../platform/fingerprint.js';
import type { FileSourceSettings } from '../../settings/source-settings.js';
import { readInf } from '../inf-file.js';
import { Ending, type ExportSource, type Listing, type SummaryFields } from '../source.js';
import { type ExportFile, listExportFiles } from './export-files.js';
import { readListed } from './export-folder.js';
import { isNamedXml } from './export-reader.js';

// Tagged and CSV files have no end mark, so one that was written to just now may not be finished.
const QUIET_MS = 2000;

/** Exports and saved WebAPI responses: one file, or the files in a folder. */
export function createFileSource(
  settings: FileSourceSettings,
  { infPath, publish, images, links = [] }: { infPath?: string; publish: PublishRules } & Omit<SummaryFields, 'naming'>,
): ExportSource {
  return {
    kind: 'export',
    maxAgeDays: settings.access.maxAgeDays,
    async look() {
      const { files, outdated, postdated } = await choose(settings);
      const flat = files.filter(({ path }) => !isNamedXml(path));
      const infFields = infPath && flat.length > 0 ? (await readInf(infPath)).fields : [];
      const ruleFields = [...namedFieldsOf(publish), ...imageFieldsOf(images), ...links];
      const parentIn = parentRuleOf(publish)?.parentIn;
      const judged = [...ruleFields, ...(parentIn?.links ?? [])];
      const naming = {
        definitions: infFields.length > 0 ? withLinkNumbers(infFields, judged) : COMMON_DEFINITIONS,
        ruleFields,
        parentIn,
        excludeFields: [...publish.exclude, ...(images?.rules.exclude ?? [])].map(({ field }) => field),
      };
      const listing: Listing = {
        version: fingerprint(versionOf(files), infFields),
        writtenAt: files.at(-1)?.modified ?? 0,
        file: settings.pick === 'newest' ? files.map(identify)[0] : undefined,
        outdated: outdated.map(identify),
        problems: postdated.map(
          ({ path, modified }) =>
            `${path} is dated ${new Date(modified).toISOString().slice(0, 16).replace('T', ' ')} UTC, which is in the future, so it is passed over: it would hide every later export. Remove it, or correct its date and the clock of the machine that wrote it.`,
        ),
        ending: Ending.Record,
        async *records() {
          for (const { path } of files) {
            listing.ending = Math.min(listing.ending, yield* readListed(path, settings, naming));
          }
          const quietFor = Date.now() - (flat.at(-1)?.modified ?? 0);
          if (quietFor < QUIET_MS) await sleep(QUIET_MS - Math.max(0, quietFor));
          // A file that is overwritten in place can also read as half old, half new and still be well-formed.
          if (versionOf((await choose(settings)).files) !== versionOf(files)) {
            throw new SitemapperError(
              'unreachable',
              `${settings.path} changed while it was read. It will be read again.`,
            );
          }
        },
      };
      return listing;
    },
    close: async () => {},
  };
}

async function choose({
  path,
  pick,
}: FileSourceSettings): Promise<Record<'files' | 'outdated' | 'postdated', ExportFile[]>> {
  const all = await listExportFiles(path);
  if (pick === 'all') return { files: all, outdated: [], postdated: [] };
  // A share may give its times in another zone, so some hours ahead is wrong only if it would hide a later file.
  const isPast = ({ modified }: ExportFile): boolean => modified <= Date.now();
  const isPostdated = (file: ExportFile): boolean =>
    file.modified > Date.now() + MS_A_DAY ||
    (!isPast(file) && all.some((other) => isPast(other) && other.arrivedAt > file.arrivedAt));
  // Where every file is ahead, it is our own clock that is wrong.
  const postdated = all.every(isPostdated) ? [] : all.filter(isPostdated);
  const candidates = all.filter((file) => !postdated.includes(file));
  return { files: candidates.slice(-1), outdated: candidates.slice(0, -1), postdated };
}

function versionOf(files: ExportFile[]): string {
  return fingerprint(files.map(({ path, signature }) => [path, signature]));
}

/** Identifies a file by name and size, since restoring or touching it gives it a new date. */
function identify({ path, size }: ExportFile): string {
  return `${basename(path)} (${size} bytes)`;
}

/** A record may have a link's number without its term, so the rules need a name for that tag too. */
function withLinkNumbers(fields: InfField[], judged: string[]): FieldDefinition[] {
  const numbers = fields.filter(({ name }) => isAmong(name, judged)).flatMap(referenceFieldOf);
  return [...fields, ...numbers.filter(({ tag }) => !fields.some((field) => field.tag === tag))];
}
