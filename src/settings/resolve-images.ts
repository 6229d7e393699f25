import path from 'node:path';
import { isPrivateName } from '../axiell/private-fields.js';
import type { Licence } from '../domain/licences.js';
import type { Paths } from './paths.js';
import { type Spot, withSpots } from './problems.js';
import { resolveRules } from './resolve-rules.js';
import type { WrittenDatabase } from './schema.js';
import type { ImageSettings } from './settings.js';

type WrittenImages = NonNullable<WrittenDatabase['Images']>;

/** `prefix` is the address under which we would serve the pictures. */
export function resolveImages(
  { Images }: WrittenDatabase,
  spot: Spot,
  prefix: string,
  paths: Paths,
): ImageSettings | undefined {
  if (!Images) return undefined;
  const { field, url: parts, root, credit, thumbnail, convert } = Images;
  const folder = Images.path && paths.keepPrivate(paths.toRead(Images.path), spot);
  if (folder && parts) spot.error('has both url and path. Keep one of them.');
  if (thumbnail && !parts && !spot.find('url')?.isWrong)
    spot
      .at('thumbnail')
      .error(
        folder
          ? 'is for an image server. Remove it: small pictures are made from the folder by themselves.'
          : 'is for an image server. Give that server\'s url="…{0}…" too, or remove it.',
      );
  if (convert && !folder)
    spot.at('convert').error('is for TIFF masters in a folder. Give that folder as path="…", or remove it.');
  if (credit && isPrivateName(credit))
    spot
      .at('credit')
      .error(
        `names ${credit}, and pages never show valuations, locations, donors, staff or file paths. Name the field with the photographer, such as reproduction.creator.`,
      );
  return {
    choice: {
      field,
      rules: resolveRules(Images, spot),
      recordFields: withSpots(Images, spot, 'Require', 'Exclude').flatMap(([rule]) =>
        rule.per === 'record' ? rule.field : [],
      ),
      namesIn: folder ? 'folder' : parts ? 'server' : undefined,
      root: root ?? (folder && path.win32.basename(folder)),
      needsRoot: root !== undefined,
      takesMasters: convert || undefined,
    },
    link: parts ? { parts } : { prefix },
    folder,
    place: spot.place,
    thumbnail,
    credit,
    licences: resolveLicences(Images, spot),
  };
}

function resolveLicences(Images: WrittenImages, images: Spot): Licence[] | undefined {
  const licences: Licence[] = [];
  let isAfterCatchAll = false;
  for (const [{ url, acquire, field, equals, per }, spot] of withSpots(Images, images, 'Licence')) {
    const fitsAll = !spot.find('field');
    // Either mistake would put pictures under a licence that was not meant for them.
    if (fitsAll && (equals !== undefined || per === 'record')) spot.lacks('field', 'rights');
    else if (isAfterCatchAll)
      spot.error('is never used, because an earlier one has no field and fits every picture. Put that one last.');
    isAfterCatchAll ||= fitsAll && !spot.isWrong;
    licences.push({ url, acquire, condition: field === undefined ? undefined : { field, equals, per } });
  }
  return licences.length > 0 ? licences : undefined;
}
