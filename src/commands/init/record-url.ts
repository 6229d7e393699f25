import { type AdlibRecord, parsePriref } from '../../axiell/record.js';
import { firstValueIn } from '../../axiell/shown-values.js';
import { normaliseUrl } from '../../domain/links.js';
import { FORMS, fillLink, loneFieldIn, parseRecordLink, wholeUrlLink } from '../../domain/record-links.js';
import { SitemapperError } from '../../platform/errors.js';
import { groupBy } from '../../platform/group-by.js';
import { type Address, type Filling, type Piece, parseAddress, type Reading, readingsOf, spell } from './address.js';
import { fieldNamesIn } from './suggestions.js';
import { plainWords } from './vocabulary.js';

/** A record, and the language in which a link would take its values. */
export type Compared = AdlibRecord & { language: string };

/** The records that a pasted URL is compared with. */
export interface Evidence {
  sample: Compared[];
  /** Whether `search` gives every record, and not just those with these numbers. */
  isSearchedWhole: boolean;
  search(numbers: number[]): AsyncIterable<Compared>;
}

export interface DerivedLink {
  template: string;
  /** For a template that is one field with the whole URL. */
  origin?: string;
  /** The record whose page was pasted. */
  record?: Compared;
}

interface Field {
  name: string;
  isKey: boolean;
}

/** `record` is absent if no record matched, and the URL only looks like the sample's values. */
type Candidate = Reading & { record?: Compared };

const IDENTIFIER = /number|nummer|numero|signatur|shelf|\b(nr|no|p?id|[gu]uid|identifier|code|cote|isbn)\b/;
const AXIELL_DETAILS = /\/details\/[^/]+\/\d+\/?$/i;
const MAX_VALUE_CHARACTERS = 300;

/** Works out the deep link from one record's URL. It throws unless exactly one template fits the records. */
export async function deriveDeepLink(pasted: string, evidence: Evidence): Promise<DerivedLink> {
  const written = pasted.trim().replace(/%7B([\w.]+)(?:(?:%7C|\|)(\w+))?%7D/gi, decodeURIComponent);
  if (/\{.+\}/.test(written)) return asWritten(written, evidence.sample);
  const address = parseAddress(written);
  const { origin, pieces } = address;
  const withNumberAt = (place?: Piece): DerivedLink => ({
    template: origin + spell(pieces.map((piece) => (piece === place ? { ...piece, written: '{0}' } : piece))),
  });
  const named = pieces.find(({ before, text }) => /^[?&]priref=$/i.test(before) && parsePriref(text));
  if (named) return withNumberAt(named);

  const fields = varyingFields(evidence.sample);
  const { candidates, holders } = await compare(address, fields, evidence);
  const records = [...evidence.sample, ...candidates.flatMap(({ record }) => record ?? [])];
  const best = withoutEquivalents(fullest(candidates, pieces), origin, records);
  const [holder] = holders;
  if (holder) {
    // Prefer a template that gives the same URLs as the field, since it also works where the field is empty.
    const stored = (record: Compared): string | undefined => urlOf(holder, record);
    const agrees = ({ template }: Candidate): boolean =>
      records.every((record) => !stored(record) || stored(record) === urlOf({ template: origin + template }, record));
    const same = best.find(agrees);
    return same ? { template: origin + same.template, record: holder.record } : holder;
  }
  const [only, rival] = best;
  if (only?.record && !rival) return { template: origin + only.template, record: only.record };
  // Axiell's own front end always has the record number there.
  if (!only && AXIELL_DETAILS.test(spell(pieces))) return withNumberAt(pieces.findLast(({ text }) => text !== ''));
  throw only ? undecided(best, origin, evidence.sample) : unexplained(address, evidence);
}

function asWritten(template: string, sample: Compared[]): DerivedLink {
  const field = loneFieldIn(template);
  if (!field) {
    parseAddress(template.replace(/\{.*?\}/g, '0'));
    return { template };
  }
  const urls = sample.flatMap((record) => normaliseUrl(valueIn(record, field) ?? '') ?? []);
  const [commonest] = [...groupBy(urls, (url) => new URL(url).origin)].sort(([, a], [, b]) => b.length - a.length);
  if (commonest) return { template, origin: commonest[0] };
  throw new SitemapperError('settings', `No record that was read has a URL in ${field}.`, 'Check its spelling.');
}

function valueIn({ element, language }: Compared, field: string): string | undefined {
  return firstValueIn(element, field, language);
}

function urlOf({ template, origin }: DerivedLink, record: Compared): string | undefined {
  const link = origin ? wholeUrlLink(origin, loneFieldIn(template) ?? '') : parseRecordLink(template);
  return link && fillLink(link, record.priref ?? 0, (field) => valueIn(record, field));
}

/**
 * The fields that could be part of a record's URL. One that is the same in every record cannot be told from the
 * site's own text, and a measurement or a year may equal a number in the URL by chance.
 */
function varyingFields(sample: Compared[]): Field[] {
  // A group often has its field's name in another letter case and comes first, so the last spelling is the field's.
  const spellings = groupBy(fieldNamesIn(sample.map(({ element }) => element)), (name) => name.toLowerCase());
  return [...spellings.values()].flatMap((names) => {
    const name = names.at(-1) ?? '';
    if (/^priref$|\.lref$/i.test(name)) return [];
    const values = sample.flatMap((record) => valueIn(record, name) ?? []);
    const different = new Set(values).size;
    if (IDENTIFIER.test(plainWords(name)) && different > values.length / 2) return { name, isKey: true };
    if (values.filter((value) => /\p{L}/u.test(value)).length <= values.length / 2) return [];
    const isKey = different >= 0.9 * values.length && (values.length > sample.length / 2 || values.every(normaliseUrl));
    return isKey || different > 1 ? { name, isKey } : [];
  });
}

function fillingsOf(record: Compared, fields: Field[]): Filling[] {
  const ofFields = fields.flatMap(({ name, isKey }) => {
    const value = valueIn(record, name) ?? '';
    if (value.length > MAX_VALUE_CHARACTERS) return [];
    return Object.entries(FORMS).map(([form, write]) => ({
      placeholder: form === 'segment' ? `{${name}}` : `{${name}|${form}}`,
      text: write(value),
      isKey,
    }));
  });
  return [{ placeholder: '{0}', text: String(record.priref), isKey: true }, ...ofFields].filter(({ text }) => text);
}

/** `holders` are the fields that hold the whole URL. */
async function compare(
  { origin, pieces }: Address,
  fields: Field[],
  { sample, isSearchedWhole, search }: Evidence,
): Promise<{ candidates: Candidate[]; holders: DerivedLink[] }> {
  const keys = fields.filter(({ isKey }) => isKey);
  const whole = pieces.map(({ text }) => text).join('/');
  const url = origin + spell(pieces);
  const candidates: Candidate[] = [];
  const holders: DerivedLink[] = [];
  function see(record: Compared): void {
    if (!record.priref || record.isDeleted) return;
    for (const { name } of keys)
      if (normaliseUrl(valueIn(record, name) ?? '') === url) holders.push({ template: `{${name}}`, origin, record });
    const isThere = ({ text }: Filling): boolean => whole.includes(text);
    if (!fillingsOf(record, keys).some(isThere)) return;
    const readings = readingsOf(pieces, fillingsOf(record, fields).filter(isThere));
    candidates.push(...readings.filter(({ hasKey }) => hasKey).map((reading) => ({ ...reading, record })));
  }
  const numbers = pieces.flatMap(({ text, isOption }) => (isOption ? [] : (text.match(/(?<![\d%]|%\d)\d+/g) ?? [])));
  for await (const record of search([...new Set(numbers.flatMap((text) => parsePriref(text) ?? []))])) see(record);
  if (isSearchedWhole) return { candidates, holders };

  sample.forEach(see);
  // A record that was not read may have the same text in a field whose values look like it.
  const shaped = <T extends { text: string }>(item: T): T => ({ ...item, text: item.text.replace(/\d+/g, '0') });
  const alike = sample.flatMap((record) =>
    readingsOf(pieces.map(shaped), fillingsOf(record, keys).slice(1).map(shaped)),
  );
  return { candidates: [...candidates, ...alike.filter(({ hasKey }) => hasKey)], holders };
}

/**
 * The candidates that explain the most pieces of the URL. None if each leaves a later path segment unexplained that
 * looks like a record's own, with a digit or a hyphen.
 */
function fullest(candidates: Candidate[], pieces: Piece[]): Candidate[] {
  const numbered = pieces.flatMap(({ text, isOption }, at) => (!isOption && /\d/.test(text) ? at : []));
  // A record may be called "Collection", and a number in the address is likelier to be the record's than that word.
  const likely = candidates.filter(
    ({ explained }) => numbered.length === 0 || explained.some((at) => numbered.includes(at)),
  );
  // The word in /object/7 may be the site's own, even if that record is an "Object".
  const isFolderOf = ({ explained }: Reading, at: number): boolean =>
    at < Math.min(...explained) && /^[a-z]+$/i.test(pieces[at]?.text ?? '');
  const exceeds = (a: Reading, b: Reading): boolean =>
    b.explained.every((at) => a.explained.includes(at)) &&
    a.explained.some((at) => !b.explained.includes(at) && !isFolderOf(b, at));
  const different = [...groupBy(likely, ({ template }) => template).values()].map(([first]) => first);
  const leavesSome = ({ explained }: Reading): boolean =>
    pieces.some(
      ({ before, text, isOption }, at) =>
        at > Math.min(...explained) && !explained.includes(at) && before === '/' && !isOption && /[\d-]/.test(text),
    );
  const best = different.filter((each) => !different.some((other) => exceeds(other, each)));
  return best.every(leavesSome) ? [] : best;
}

/** Of templates that give every record the same URL, only the first is kept, which is the plainest. */
function withoutEquivalents(candidates: Candidate[], origin: string, records: Compared[]): Candidate[] {
  const urlsOf = ({ template }: Candidate): string =>
    records
      .map((record) => urlOf({ template: origin + template }, record))
      // In a query, a slash means the same encoded or not.
      .map((url) => url?.replace(/\?.*/, (query) => query.replaceAll('/', '%2F')))
      .join(' ');
  return [...groupBy(candidates, urlsOf).values()].map(([first]) => first);
}

function undecided(candidates: Candidate[], origin: string, sample: Compared[]): SitemapperError {
  const links = candidates.slice(0, 6).map(({ template }) => ({ template: origin + template }));
  const differences = (record: Compared): number => new Set(links.map((link) => urlOf(link, record))).size;
  const telling = sample.reduce<Compared | undefined>(
    (a, b) => (a && differences(a) >= differences(b) ? a : b),
    undefined,
  );
  const isSeen = candidates.some(({ record }) => record);
  const withSlash = links.map(({ template }) => /\{([^{}|]+)\|path\}/.exec(template)?.[1]).find(Boolean);
  const example = telling && withSlash && valueIn(telling, withSlash);
  const which = example?.includes('/') ? `, to show how the site writes the slash in ${example}` : '';
  return new SitemapperError(
    'settings',
    isSeen ? 'That address can be read in more than one way.' : 'That address fits no record that was read.',
    `${telling ? `Paste that of record ${telling.priref}${which}, or give` : 'Give'} what is right in its place: ${links.map(({ template }) => template).join(' or ')}`,
  );
}

function unexplained({ hash }: Address, { sample }: Evidence): SitemapperError {
  const cure = /\d/.test(hash)
    ? 'What follows the # is never seen by a search engine.'
    : 'Write {0} where it has the record number (priref), or a field such as {object_number} or {title|slug} where it has that.';
  return new SitemapperError(
    'settings',
    sample.length > 0
      ? "That address is not made of a record's number or fields, as far as can be told."
      : 'No record could be read to compare that address with.',
    `${cure} Without a record URL, Sitemapper makes the pages itself.`,
  );
}
