import { imageUrl, isFullUrl } from '../../domain/images.js';
import { MAX_PRIREF } from '../../domain/limits.js';
import { messageOf } from '../../platform/errors.js';
import { counted } from '../../platform/wording.js';
import { ImageFolder } from '../../publish/pages/image-folder.js';
import type { ImageSettings } from '../../settings/settings.js';
import { spreadOf } from '../../sources/samples.js';
import { describeFetched, type Fetcher, isOk } from '../crawl/fetcher.js';
import { about, type Finding } from './finding.js';
import type { Trial } from './trial-load.js';

const { ok, warning, problem } = about('images');
const TRIED_FILES = 200;
const TRIED_URLS = 3;
const NAMED = 5;

export async function checkImages(
  { folder, link }: ImageSettings,
  { catalogue }: Trial,
  fetcher: Fetcher,
): Promise<Finding[]> {
  const illustrated = catalogue.listed.imagesBetween(1, MAX_PRIREF);
  if (illustrated.length === 0)
    return [
      warning(
        'No public record has a picture that may be shown. Check field, url or path, root and the rules in <Images>.',
      ),
    ];
  const images = spreadOf(illustrated, TRIED_FILES).map(([priref, names]) => ({
    priref,
    image: names.split(' ')[0] ?? '',
  }));
  const files = images.filter(({ image }) => folder && !isFullUrl(image));
  const urls = spreadOf(
    images.filter((each) => !files.includes(each)),
    TRIED_URLS,
  ).map(({ priref, image }) => imageUrl(link, priref, image));

  const faults: string[] = [];
  try {
    const pictures = new ImageFolder(folder ?? '');
    for (const { priref, image } of files) {
      const name = decodeURIComponent(image);
      if (!(await pictures.find(name))) faults.push(`${name}, of record ${priref}, is not in ${folder}`);
    }
  } catch (error) {
    return [problem(messageOf(error))];
  }
  for (const url of urls) {
    const fetched = await fetcher.follow(url);
    if (!isOk(fetched)) faults.push(`${url} ${describeFetched(fetched)}`);
    else if (!/^image\//i.test(String(fetched.headers['content-type'])))
      faults.push(`${url} answers with something other than a picture`);
  }
  const tried = counted(files.length + urls.length, 'picture');
  return [
    faults.length === 0
      ? ok(`Tried ${tried}, and found each.`)
      : warning(
          `Tried ${tried}, and missed ${faults.length}. Check path, url and root in <Images>.`,
          faults.slice(0, NAMED),
        ),
  ];
}
