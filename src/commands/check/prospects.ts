import { captionOf, headingOf } from '../../axiell/captions.js';
import { typeOf } from '../../axiell/record-type.js';
import { ShownValues } from '../../axiell/shown-values.js';
import { labelOf } from '../../domain/cards.js';
import { counted, folded, grouped, shortened } from '../../platform/wording.js';
import { rowsOf } from '../../publish/pages/view/rows.js';
import type { DatabaseSettings } from '../../settings/settings.js';
import { about, type Finding } from './finding.js';
import type { PublicRecord } from './trial-load.js';
import { UnshownFields } from './unshown-fields.js';

const { ok, note, warning } = about('page');
const FEWEST_WORDS = 15;
const EXAMPLES = 3;
/** These are the same on many pages, or only a number. */
const NOT_ITS_OWN = ['Object number', 'Shelf mark', 'Permanent link', 'Institution', 'Collection', 'Rights', 'Level'];

/** How the built-in pages of these records will fare with a search engine. `total` is the number of all public ones. */
export async function checkProspects(
  database: DatabaseSettings,
  records: AsyncIterable<PublicRecord>,
  total: number,
): Promise<Finding[]> {
  const { fields, versions } = database;
  const allowed = fields.map(({ name }) => name);
  const unshown = new UnshownFields(database);
  const [bare, thin, headings, labels]: [number[], number[], string[], string[]] = [[], [], [], []];
  let tried = 0;
  for await (const { priref, element, hasPicture } of records) {
    tried++;
    unshown.add(element);
    const record = new ShownValues(element, allowed, versions[0].language);
    const words = wordCountOf(record, database);
    if (words === 0) bare.push(priref);
    else if (words < FEWEST_WORDS && !hasPicture) thin.push(priref);
    const heading = headingOf(record)?.text;
    if (heading === undefined) continue;
    headings.push(heading);
    labels.push(labelOf(captionOf(record)));
  }
  if (tried === 0) return [];

  const share = createShareWording(tried, total);
  const findings = [...judgeBare(bare, share), ...judgeThin(thin, share), ...judgeHeadings(headings, labels, share)];
  const allWell = ok(`No page is thin or shares its title, of the ${grouped(tried)} that were tried.`);
  return [...(findings.length > 0 ? findings : [allWell]), ...unshown.findings(tried, tried === total)];
}

/** For a stylesheet of the museum's own, whose titles can only be read from rendered pages. */
export function checkTitles(titles: string[], total: number): Finding[] {
  const shared = sharedAmong(titles);
  if (!shared) return [];
  const share = createShareWording(titles.length, total);
  return [
    warning(`Pages that share their <title> with another: ${share(shared.count)}. ${shared.commonest}`, [
      'A search engine may keep only one of them. Add the maker, the date and the object number to it.',
    ]),
  ];
}

type ShareWording = (count: number) => string;

function createShareWording(tried: number, total: number): ShareWording {
  return (count) => `${grouped(count)} of ${tried < total ? `the ${grouped(tried)} that were tried` : grouped(total)}`;
}

function wordCountOf(record: ShownValues, { fields }: DatabaseSettings): number {
  const rows = rowsOf(record, fields, { type: typeOf(record), topicUrl: () => undefined });
  const texts = rows.flatMap(({ heading, values }) => (NOT_ITS_OWN.includes(heading) ? [] : values));
  // Chinese and Japanese have no spaces, and about two characters to a word.
  const word = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu;
  return texts.reduce((sum, { text }) => sum + (text.match(word)?.length ?? 0), 0);
}

function judgeBare(numbers: number[], share: ShareWording): Finding[] {
  if (numbers.length === 0) return [];
  return [
    warning(`Pages that show nothing but their number: ${share(numbers.length)}, ${examplesOf(numbers)}.`, [
      'Search engines drop such pages. If the records have more, export it under the English field names, such as title and description, or name the fields in <Fields><Show field="…"/></Fields>.',
      'If they have not, keep them back with a rule such as <Require field="title"/>.',
    ]),
  ];
}

function judgeThin(numbers: number[], share: ShareWording): Finding[] {
  if (numbers.length === 0) return [];
  return [
    note(
      `Thin pages, with under ${FEWEST_WORDS} words of their own and no picture: ${share(numbers.length)}, ${examplesOf(numbers)}.`,
      [
        'Search engines often pass these over. Show pictures with <Images>, show more fields, or describe them further.',
      ],
    ),
  ];
}

function judgeHeadings(headings: string[], labels: string[], share: ShareWording): Finding[] {
  const shared = sharedAmong(headings);
  if (!shared) return [];
  const twins = sharedAmong(labels)?.count;
  return [
    (twins ? warning : note)(`Pages that share their title with another: ${share(shared.count)}. ${shared.commonest}`, [
      twins
        ? `For ${counted(twins, 'page')} only the record number makes the <title> differ. Export and show object_number, or give them titles of their own.`
        : 'Maker, date and object number make each <title> differ. Titles of their own would still be found more often.',
    ]),
  ];
}

/** Undefined if all differ. */
function sharedAmong(titles: string[]): { count: number; commonest: string } | undefined {
  const counts = new Map<string, number>();
  for (const title of titles.map(folded)) counts.set(title, (counts.get(title) ?? 0) + 1);
  const shared = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]);
  const [commonest, most] = shared[0] ?? [];
  if (commonest === undefined || most === undefined) return undefined;
  const spelling = shortened(titles.find((title) => folded(title) === commonest) ?? '', 60);
  return {
    count: shared.reduce((sum, [, count]) => sum + count, 0),
    commonest: `${grouped(most)} are ${JSON.stringify(spelling)}.`,
  };
}

function examplesOf(numbers: number[]): string {
  return `${numbers.length > EXAMPLES ? 'such as' : 'namely'} record ${numbers.slice(0, EXAMPLES).join(', ')}`;
}
