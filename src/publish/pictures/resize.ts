import type Sharp from 'sharp';
import { messageOf, SitemapperError } from '../../platform/errors.js';
import { type Share, unreachable } from '../../platform/files/share.js';
import { isMaster, type Picture } from './folder.js';

const MAX_MEGABYTES = 320;
const MAX_MEGAPIXELS = 120;
const READ_SECONDS = 60;
const RESIZE_SECONDS = 30;
// With a limit on the width alone, a tall, narrow picture could come out at any height.
const MAX_HEIGHT_IN_WIDTHS = 2;
// So that a master which is smaller than the width that is asked for is not given away whole either.
const MAX_SCALE_OF_MASTER = 0.75;
// Sharp goes by a file's content, and would also draw an SVG that is named like a JPEG.
const LOADERS = ['Jpeg', 'Png', 'Nsgif', 'Webp', 'Heif', 'Tiff'].map((format) => `VipsForeignLoad${format}Buffer`);

let loading: Promise<typeof Sharp> | undefined;

/** On first use, since it takes memory, and its binary may be missing where all else works. */
function loadSharp(): Promise<typeof Sharp> {
  loading ??= import('sharp').then(
    ({ default: sharp }) => {
      sharp.block({ operation: ['VipsForeignLoad'] });
      sharp.unblock({ operation: LOADERS });
      // Its own cache would keep withdrawn pictures.
      sharp.cache(false);
      sharp.concurrency(1);
      return sharp;
    },
    (error: unknown) => {
      throw new SitemapperError(
        'settings',
        `Pictures cannot be resized, because sharp does not load (${firstLineOf(error)}).`,
        'Install Sitemapper again on this machine, with its optional dependencies, and restart it.',
      );
    },
  );
  return loading;
}

/**
 * A JPEG of at most this width: upright, in sRGB, and without the file's metadata.
 * It throws `bad-input` if the fault is the file's.
 */
export async function resize(picture: Picture, width: number, share: Share): Promise<Buffer> {
  const sharp = await loadSharp();
  if (picture.size > MAX_MEGABYTES * 1e6) throw unfit(picture, `it has over ${MAX_MEGABYTES} MB`);
  // Sharp is given bytes and no path, because it would read a share that hangs in one of Node's own threads.
  const bytes = await readWhole(picture, share).catch((error: unknown) => {
    throw unreachable(picture.file, error);
  });
  try {
    // Scanners write tags that draw warnings, and the pixels are counted below, for a message that has the limit.
    const image = sharp(bytes, { autoOrient: true, failOn: 'error', limitInputPixels: false });
    const own = (await image.metadata()).autoOrient;
    if (own.width * own.height > MAX_MEGAPIXELS * 1e6) throw new Error(`it has over ${MAX_MEGAPIXELS} megapixels`);
    const widest = isMaster(picture) ? Math.floor(own.width * MAX_SCALE_OF_MASTER) : own.width;
    return await image
      .resize(Math.min(width, widest), width * MAX_HEIGHT_IN_WIDTHS, { fit: 'inside' })
      .flatten({ background: 'white' })
      .jpeg()
      .timeout({ seconds: RESIZE_SECONDS })
      .toBuffer();
  } catch (error) {
    throw unfit(picture, firstLineOf(error));
  }
}

async function readWhole({ file, size }: Picture, share: Share): Promise<Buffer> {
  const deadline = performance.now() + READ_SECONDS * 1000;
  const bytes = Buffer.allocUnsafeSlow(size);
  let length = 0;
  for await (const part of share.parts(file, 0, size)) {
    if (performance.now() > deadline) throw new Error(`it takes over ${READ_SECONDS} seconds to read`);
    length += part.copy(bytes, length);
  }
  return bytes.subarray(0, length);
}

function unfit({ file }: Picture, reason: string): SitemapperError {
  return new SitemapperError(
    'bad-input',
    `${file} cannot be resized (${reason}).`,
    `Save it again as a JPEG or TIFF of at most ${MAX_MEGAPIXELS} megapixels and ${MAX_MEGABYTES} MB.`,
  );
}

function firstLineOf(error: unknown): string {
  return messageOf(error).trim().replace(/\n.*/s, '');
}
