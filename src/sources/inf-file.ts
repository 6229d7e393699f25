import { type Inf, parseInf } from '../axiell/inf.js';
import { MAX_INF_BYTES } from '../axiell/record.js';
import { FormatError, SitemapperError } from '../platform/errors.js';
import { findFile, Share, unreachable } from '../platform/files/share.js';

/** `cure` ends the message for a file that is damaged. */
export async function readInf(path: string, cure = 'Restore the file.'): Promise<Inf> {
  const share = Share.at(path);
  const file = await findFile(path, share);
  try {
    if ((await share.call('describe', file)).size > MAX_INF_BYTES)
      throw new FormatError('it is over 32 MB long, so it is no .inf');
    return parseInf(await share.call('read', file));
  } catch (error) {
    if (!(error instanceof FormatError)) throw unreachable(file, error);
    throw new SitemapperError('bad-input', `${file} cannot be used: ${error.message}.`, cure);
  }
}
