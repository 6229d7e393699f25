import { setTimeout as sleep } from 'node:timers/promises';
import { COMMON_DEFINITIONS } from '../../adlib/common-fields.js';
import { SitemapperError } from '../../model/errors.js';
import { fingerprint } from '../../model/fingerprint.js';
import { type ImageChoice, imageFieldsOf } from '../../model/images.js';
import { fieldsOf, type PublishRules } from '../../model/publish.js';
import type { FileSourceSettings } from '../../settings/source-settings.js';
import { readInf } from '../inf-file.js';
import { Ending, type ExportSource, type Listing } from '../source.js';
import { type ExportFile, listExportFiles } from './export-files.js';
import { isNamedXml, readExport } from './export-reader.js';

// Tagged and CSV files have no end mark, so one that was written to just now may not be finished.
const QUIET_MS = 2000;

/** Exports and saved WebAPI responses: one file, or the files in a folder. */
export function createFileSource(
  settings: FileSourceSettings,
  { infPath, publish, images }: { infPath?: string; publish: PublishRules; images?: ImageChoice },
): ExportSource {
  return {
    kind: 'export',
    async look() {
      const files = await chosenFiles(settings);
      const flat = files.filter(({ path }) => !isNamedXml(path));
      const infFields = infPath && flat.length > 0 ? (await readInf(infPath)).fields : [];
      const definitions = infFields.length > 0 ? infFields : COMMON_DEFINITIONS;
      const naming = {
        definitions,
        ruleFields: [...fieldsOf(publish), ...imageFieldsOf(images)],
        excludeFields: [...publish.exclude, ...(images?.rules.exclude ?? [])].map(({ field }) => field),
      };
      const listing: Listing = {
        version: fingerprint(files, infFields),
        writtenAt: files.at(-1)?.modified ?? 0,
        ending: Ending.Record,
        async *records() {
          for (const { path } of files) {
            listing.ending = Math.min(listing.ending, yield* readExport(path, settings, naming));
          }
          const quietFor = Date.now() - (flat.at(-1)?.modified ?? 0);
          if (quietFor < QUIET_MS) await sleep(QUIET_MS - Math.max(0, quietFor));
          // A file that is overwritten in place can also read as half old, half new and still be well-formed.
          if (fingerprint(await chosenFiles(settings)) !== fingerprint(files)) {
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

async function chosenFiles({ path, pick }: FileSourceSettings): Promise<ExportFile[]> {
  const files = await listExportFiles(path);
  return pick === 'newest' ? files.slice(-1) : files;
}
