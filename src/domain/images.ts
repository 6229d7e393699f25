import { unescape as percentDecode } from 'node:querystring';
import { folded } from '../platform/wording.js';
import { MAX_URL_LENGTH } from './limits.js';
import { normaliseUrl } from './links.js';
import type { PublishRules } from './rules.js';

// An image is kept as a full URL or as a percent-encoded name, so it never holds a space.

/** Which images a record has. */
export interface ImageChoice {
  field: string;
  rules: PublishRules;
  /** The rules' fields that belong to the record as a whole, and not to each image. */
  recordFields: string[];
  /** Where names lead. Without it, only full URLs are of use. */
  namesIn?: 'server' | 'folder';
  /** The folders in the records' paths after which an image's name begins. */
  root?: string;
  /** Whether to drop an absolute path that lacks the root, since its bare file name could lead to another picture. */
  needsRoot: boolean;
  /** Whether a folder's TIFF masters count as pictures. Never false, which would change the stored fingerprints. */
  takesMasters?: true;
}

/** An image server's URL, cut wherever the name goes; or the address under which we serve a database's images. */
export type ImageLink = { parts: string[] } | { prefix: string };

/** Where a database's pictures are asked for. */
export interface ImageLinks {
  link: ImageLink;
  /** The image server's URL for a small size, cut where the name goes. */
  thumbnail?: string[];
}

const SMALLEST_WIDTH = 160;
export const LARGEST_WIDTH = 1600;
/** The widths in pixels that a picture from a folder comes in. */
export const PICTURE_WIDTHS = [SMALLEST_WIDTH, 480, 800, 1200, LARGEST_WIDTH];
export const MAX_IMAGES = 1000;
/** The image link and the image's name may each take half of the longest URL. */
export const MAX_IMAGE_PART = Math.floor(MAX_URL_LENGTH / 2) - 16;
export const PICTURE_ENDINGS = ['jpg', 'jpeg', 'png', 'gif', 'webp', 'avif', 'bmp'];

const NO_PICTURE = /\.(pdf|docx?|xlsx?|pptx?|txt|rtf|html?|xml|zip|mp[34]|m4[av]|wav|avi|mov|wmv|mpe?g)$/i;
// An image server can convert these. A browser cannot show them.
const MASTER_FILE = /\.(tiff?|jp2|psd|dng|raw)$/i;
const FULL_URL = /^https?:\/\//i;
const OTHER_SCHEME = /^(?!file:)[a-z][a-z0-9+.-]+:/i;
const OUTSIDE_PATH = /^(file:|[a-z]:|[\\/])|(^|[\\/])\.\.[\\/]/i;
// A single slash: a network path begins with two.
const LEADING_SLASH = /^[\\/](?![\\/])/;

/** The image that a field's value stands for, if it can be shown. */
export function toImage(value: string, choice: ImageChoice): string | undefined {
  const { namesIn } = choice;
  if (FULL_URL.test(value)) {
    const url = normaliseUrl(value);
    return url && url.length <= MAX_URL_LENGTH && isPicture(new URL(url).pathname) ? url : undefined;
  }
  if (!namesIn || OTHER_SCHEME.test(value) || NO_PICTURE.test(value)) return undefined;
  const ending = /\.([a-z]{3,4}|jp2)$/i.exec(value)?.[1]?.toLowerCase();
  if (namesIn === 'folder' && ending && !endingsInFolder(choice).includes(ending)) return undefined;
  const name = nameIn(/^file:/i.test(value) ? percentDecode(value) : value, choice)
    .map(encodeURIComponent)
    .join('/');
  return name !== '' && name !== '-' && name.length <= MAX_IMAGE_PART ? name : undefined;
}

/** In the order in which they are tried for a name that has none. */
export function endingsInFolder({ takesMasters }: ImageChoice): string[] {
  return takesMasters ? [...PICTURE_ENDINGS, 'tif', 'tiff'] : PICTURE_ENDINGS;
}

export function isFullUrl(image: string): boolean {
  return FULL_URL.test(image);
}

export function imageUrl(link: ImageLink, priref: number, image: string): string {
  if (isFullUrl(image)) return image;
  if ('prefix' in link) return `${link.prefix}${priref}/${image}`;
  // The same as `join`, which is slow enough to take a tenth of a URL set's time.
  return link.parts.reduce((url, part) => url + image + part);
}

/** For an entry in a list. It is the picture's own URL where no smaller one is known. */
export function smallImageUrl({ link, thumbnail }: ImageLinks, priref: number, image: string): string {
  if (isFullUrl(image)) return image;
  if ('prefix' in link) return `${imageUrl(link, priref, image)}?w=${SMALLEST_WIDTH}`;
  return (thumbnail ?? link.parts).join(image);
}

/**
 * The images whose names cannot lead to a withheld file. A name may differ in case or lack its ending, and one
 * without a folder may be what is left of any path.
 */
export function apartFrom(withheld: string[], images: string[]): string[] {
  const fileOf = (image: string): string => (isFullUrl(image) ? image : image.slice(image.lastIndexOf('/') + 1));
  const [isWithheld, endsWithheldPath] = [createNameTest(withheld), createNameTest(withheld.map(fileOf))];
  return images.filter((image) => !isWithheld(image) && !isWithheld(fileOf(image)) && !endsWithheldPath(image));
}

function createNameTest(images: string[]): (image: string) => boolean {
  const nameOf = (image: string): string => folded(percentDecode(image));
  const stemOf = (image: string): string => nameOf(image).replace(/\.\w{1,4}$/, '');
  const [names, stems] = [new Set(images.map(nameOf)), new Set(images.map(stemOf))];
  return (image) => names.has(nameOf(image)) || names.has(stemOf(image)) || stems.has(nameOf(image));
}

export function imageFieldsOf(choice: ImageChoice | undefined): string[] {
  if (!choice) return [];
  const { require, exclude } = choice.rules;
  return [...new Set([choice, ...require, ...exclude].map(({ field }) => field))];
}

function isPicture(name: string): boolean {
  return !NO_PICTURE.test(name) && !MASTER_FILE.test(name);
}

/** The part of the path after `root`. Without the root, an absolute or network path is cut down to its file name. */
function nameIn(path: string, { root, needsRoot, namesIn }: ImageChoice): string[] {
  const segments = segmentsOf(path);
  const roots = segmentsOf(root?.toLowerCase() ?? '');
  const rootAt = segments.findIndex((_, at) =>
    roots.every((folder, offset) => segments[at + offset]?.toLowerCase() === folder),
  );
  if (roots.length > 0 && rootAt >= 0) return segments.slice(rootAt + roots.length);
  // To an image server, `\core\1.jpg` begins at its own folder, and `1.jpg` would be another picture.
  const isFromServersFolder = namesIn === 'server' && !needsRoot;
  if (!OUTSIDE_PATH.test(isFromServersFolder ? path.replace(LEADING_SLASH, '') : path)) return segments;
  return needsRoot ? [] : segments.slice(-1);
}

function segmentsOf(path: string): string[] {
  return path
    .replace(/^(file:\/*)?([a-z]:)?/i, '')
    .split(/[\\/]/)
    .filter((segment) => !/^[. ]*$/.test(segment));
}
