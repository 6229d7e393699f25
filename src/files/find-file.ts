import { hasCode, messageOf, SitemapperError } from '../model/errors.js';
import { isUnmapped, PATH_MAP_CURE } from './paths.js';
import { Share } from './share.js';

/** The file as the disk spells it. */
export async function findFile(file: string, share = Share.at(file)): Promise<string> {
  if (isUnmapped(file)) throw new SitemapperError('unreachable', `${file} is a Windows path. ${PATH_MAP_CURE}`);
  return share.call('find', file).catch((error: unknown) => {
    throw unreachable(file, error);
  });
}

/** A small file, whole, and its name as the disk spells it. */
export async function readFound(file: string, share = Share.at(file)): Promise<{ file: string; bytes: Buffer }> {
  const found = await findFile(file, share);
  const bytes = await share.call('read', found).catch((error: unknown) => {
    throw unreachable(found, error);
  });
  return { file: found, bytes };
}

export function unreachable(file: string, error: unknown): SitemapperError {
  const reason = hasCode(error, 'ENOENT')
    ? 'does not exist. Check the path, and that its share is connected.'
    : hasCode(error, 'ETIMEDOUT')
      ? 'does not answer. Check that its share is connected.'
      : `cannot be read (${messageOf(error)}). Check the path, and the rights of the account that runs the service.`;
  return new SitemapperError('unreachable', `${file} ${reason}`);
}
