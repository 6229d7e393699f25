import { type ImageRights, imageRightsIn } from '../../axiell/image-rights.js';
import type { Licence } from '../../domain/licences.js';
import { describeRule } from '../../domain/rules.js';
import { messageOf } from '../../platform/errors.js';
import { counted } from '../../platform/wording.js';
import type { DatabaseSettings, ImageSettings, Settings } from '../../settings/settings.js';
import { createSource } from '../../sources/descriptors.js';
import { recordsAmong, spreadOf } from '../../sources/samples.js';
import { about, type Finding } from './finding.js';

type Illustrated = [priref: number, images: string][];
type TriedPicture = ImageRights & { priref: number };

const { ok, warning } = about('images');
// Few, because any source but an export is asked for each record separately.
const FETCHED_RECORDS = 20;

/** How many of these records' pictures get a credit, and each licence. The licences' own URLs are not fetched. */
export async function checkImageRights(
  database: DatabaseSettings,
  settings: Settings,
  illustrated: Illustrated,
): Promise<Finding[]> {
  const { images, styleSheet } = database;
  if (!images || (!images.credit && !images.licences)) return [];
  if (!styleSheet)
    return [
      warning(
        'Credits and licences are shown on the built-in page, and this database has none. Put them on your own pages, and remove them from <Images>.',
      ),
    ];
  try {
    const pictures = await picturesOf(illustrated, images, database, settings);
    return [...judgeCredits(images, pictures), ...judgeLicences(images, pictures)];
  } catch (error) {
    return [warning(`Credits and licences could not be tried. ${messageOf(error)}`)];
  }
}

async function picturesOf(
  illustrated: Illustrated,
  images: ImageSettings,
  database: DatabaseSettings,
  { pathMaps }: Settings,
): Promise<TriedPicture[]> {
  const source = await createSource(database, pathMaps);
  const wanted = new Map(source.kind === 'export' ? illustrated : spreadOf(illustrated, FETCHED_RECORDS));
  const pictures: TriedPicture[] = [];
  try {
    for await (const { priref = 0, element } of recordsAmong(source, [...wanted.keys()])) {
      const allowed = wanted.get(priref)?.split(' ');
      if (!allowed) continue;
      const rights = imageRightsIn(element, images, database.versions[0].language);
      pictures.push(...allowed.map((image) => ({ priref, ...rights.get(image) })));
    }
    return pictures;
  } finally {
    await source.close();
  }
}

function judgeCredits({ credit: field }: ImageSettings, pictures: TriedPicture[]): Finding[] {
  if (!field) return [];
  const credits = pictures.flatMap(({ credit }) => credit ?? []);
  return [
    credits.length > 0
      ? ok(`${field} gives a credit to ${shareOf(credits, pictures)}, such as "${credits[0]}".`)
      : warning(
          `${field} gives a credit to ${shareOf(credits, pictures)}. Check its spelling. It has to be in the picture's group or linked record, or to occur as often as the pictures do.`,
        ),
  ];
}

function judgeLicences({ licences = [] }: ImageSettings, pictures: TriedPicture[]): Finding[] {
  const having = (wanted: ImageRights['licence']): TriedPicture[] =>
    pictures.filter(({ licence }) => licence === wanted);
  const judge = (licence: Licence): Finding => {
    const message = `${licence.url} is the licence of ${shareOf(having(licence), pictures)}.`;
    return licence.condition && having(licence).length === 0
      ? warning(
          `${message} If some should have it, check that their ${describeRule(licence.condition)}, and that no earlier <Licence> fits them.`,
        )
      : ok(message);
  };
  const unclear = having('unclear');
  const cure = `Export the licence's field in each picture's group, or add per="record" to <Licence> if it is about the whole record.`;
  return [
    ...licences.map(judge),
    ...unclear
      .slice(0, 1)
      .map(({ priref }) =>
        warning(
          `The licence cannot be told for ${shareOf(unclear, pictures)}, as in record ${priref}, so none is shown. ${cure}`,
        ),
      ),
  ];
}

function shareOf(some: unknown[], pictures: TriedPicture[]): string {
  return `${some.length || 'none'} of ${counted(pictures.length, 'picture')} tried`;
}
