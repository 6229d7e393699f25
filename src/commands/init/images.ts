import { SitemapperError } from '../../platform/errors.js';
import type { Dialogue, Node, Setting } from './plan.js';
import { proposalsOf, type Subject, toSetting } from './publishing.js';

/** Pictures have rights of their own, so they stay a suggestion until the administrator says where they are. */
export async function imageNodes(
  { name, suggestions: { images } }: Subject,
  wish: string | undefined,
  { dialogue, toPath }: { dialogue: Dialogue; toPath(file: string): string },
): Promise<Node[]> {
  if (!images && !wish) return [];
  const { field = 'reproduction.reference', example, flags = [] } = images ?? {};
  const rules = Object.values(proposalsOf(flags)).flat().map(toSetting);
  if (images) dialogue.tell(`${name}: ${field} names pictures, such as ${example}.`);
  const place =
    wish ??
    (await dialogue.ask(
      "To publish them, give their folder, or an image server's URL with {0} for the name [no pictures]:",
      readPlace,
    ));
  const where = /^https?:/i.test(readPlace(place)) ? { url: place } : { path: place ? toPath(place) : 'images' };
  const setting: Setting = {
    name: 'Images',
    attributes: { field, ...where },
    children: rules.length > 0 ? rules : undefined,
  };
  if (place)
    return [
      {
        comment:
          'The pictures in the sitemaps and on the pages. Require and Exclude in here are judged for each picture.',
      },
      setting,
    ];
  return [
    {
      comment: `${field} names pictures, such as ${example}. To publish them from a folder, or with url="…{0}…" from a server:`,
      example: setting,
    },
  ];
}

function readPlace(place: string): string {
  if (/^https?:/i.test(place) && !place.includes('{0}'))
    throw new SitemapperError('settings', "Write {0} where the picture's name goes in the image server's URL.");
  return place;
}
