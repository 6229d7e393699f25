import { unescape as percentDecode } from 'node:querystring';
import { normaliseUrl } from '../../domain/links.js';
import { FORMS } from '../../domain/record-links.js';
import { SitemapperError } from '../../platform/errors.js';

/** The URL of a record's page, cut into the pieces that could come from the record. */
export interface Address {
  origin: string;
  hash: string;
  pieces: Piece[];
}

/** A segment of the path, or a value in the query. */
export interface Piece {
  /** What leads up to it, such as `/` or `?id=`. */
  before: string;
  written: string;
  /** Encoded as we would, since browsers and sites differ in that. */
  text: string;
  /** It says how the record is shown, as a page number does. */
  isOption: boolean;
}

/** A placeholder, and what one record puts there. */
export interface Filling {
  placeholder: string;
  text: string;
  /** It tells records apart. */
  isKey: boolean;
}

/** One way in which a record could have made an address. */
export interface Reading {
  /** Without the origin. */
  template: string;
  /** The pieces that it explains, by their index. */
  explained: number[];
  hasKey: boolean;
}

// What belongs to one visit or one visitor, and not to the record.
const VISIT_PARAMETER = /^(utm_\w+|fbclid|gclid|\w*sess(ion)?_?id|sid|sig|\w*token|api_?key|password)=/i;
const SESSION_IN_PATH = /;jsessionid=[^/?]*|\/\([A-Z]\(\w+\)\)/gi;
const OPTION = /^[?&]?(page|view|image|tab|size|limit|position|index|lang(uage)?)=?$/i;
const ENDING = /^(\.(html?|aspx?|php|jsp))?$/i;
const SEPARATOR = /^[-_.~]+/;
// Values that repeat each other could be combined without end.
const MOST_FILLINGS = 3;
const MOST_PIECES = 30;

export function parseAddress(pasted: string): Address {
  const normal = normaliseUrl(pasted);
  if (!normal)
    throw new SitemapperError(
      'settings',
      "Give the whole address of a record's page, beginning with https:// and without a password.",
    );
  const { origin, pathname, search, hash } = new URL(normal);
  const segments = pathname.replace(SESSION_IN_PATH, '').split('/').slice(1);
  const parameters = search
    .slice(1)
    .split('&')
    .filter((parameter) => parameter && !VISIT_PARAMETER.test(parameter));
  const inPath = segments.map((written, at) => ({
    before: '/',
    written,
    text: FORMS.segment(percentDecode(written)),
    // In /object/view/7 the number is the record's, and in /object/7/view/2 the last is not.
    isOption: OPTION.test(segments[at - 1] ?? '') && /\d/.test(segments[at - 2] ?? ''),
  }));
  const inQuery = parameters.map((parameter, at) => {
    const name = parameter.slice(0, parameter.indexOf('=') + 1);
    const written = parameter.slice(name.length);
    const text = FORMS.segment(percentDecode(written.replaceAll('+', ' ')));
    return { before: (at === 0 ? '?' : '&') + name, written, text, isOption: OPTION.test(name) };
  });
  return { origin, hash, pieces: [...inPath, ...inQuery] };
}

export function spell(pieces: Piece[]): string {
  return pieces.map(({ before, written }) => before + written).join('');
}

/** Every way to put these fillings in the pieces from `at` on. A piece is explained whole or not at all. */
export function readingsOf(pieces: Piece[], fillings: Filling[], at = 0, room = MOST_FILLINGS): Reading[] {
  const first = pieces[at];
  if (!first || room === 0 || pieces.length > MOST_PIECES)
    return [{ template: spell(pieces.slice(at)), explained: [], hasKey: false }];
  const starts: Reading[] = [{ template: first.written, explained: [], hasKey: false }];
  // A value that keeps its slashes runs over several segments.
  for (let end = at + 1; !first.isOption && (end === at + 1 || pieces[end - 1]?.before === '/'); end++) {
    const run = pieces.slice(at, end);
    const explained = run.map((_, offset) => at + offset);
    const found = templatesFor(run.map(({ text }) => text).join('/'), fillings);
    starts.push(...found.map((each) => ({ ...each, explained })));
  }
  return starts.flatMap((start) =>
    readingsOf(
      pieces,
      fillings,
      at + Math.max(1, start.explained.length),
      room - Math.sign(start.explained.length),
    ).map((rest) => ({
      template: first.before + start.template + rest.template,
      explained: [...start.explained, ...rest.explained],
      hasKey: start.hasKey || rest.hasKey,
    })),
  );
}

function templatesFor(text: string, fillings: Filling[], room = MOST_FILLINGS): Omit<Reading, 'explained'>[] {
  return fillings.flatMap(({ placeholder, text: value, isKey }) => {
    if (room === 0 || !text.startsWith(value)) return [];
    const rest = text.slice(value.length);
    if (ENDING.test(rest)) return { template: placeholder + rest, hasKey: isKey };
    const separator = SEPARATOR.exec(rest)?.[0];
    return (separator ? templatesFor(rest.slice(separator.length), fillings, room - 1) : []).map(
      ({ template, hasKey }) => ({
        template: placeholder + separator + template,
        hasKey: isKey || hasKey,
      }),
    );
  });
}
