import { isIP } from 'node:net';
import { colord, extend } from 'colord';
import namesPlugin from 'colord/plugins/names';
import iconv from 'iconv-lite';
import { z } from 'zod';
import { isTimeZone } from '../domain/dates.js';
import { isHttpUrl } from '../domain/links.js';
import { FIELD_NAME } from '../domain/record-links.js';
import { suggest } from '../platform/wording.js';

// The kinds of value in mapper.xml. Each gets its text trimmed, with variables filled in; an empty one is absent.
//
// A message that begins with a capital is a cure, and follows `<Refresh> cannot be "often".` Any other follows the
// setting's name alone: that is for a value which must not be quoted, such as a URL that may hold a password.

extend([namesPlugin]);

export const text = z.string();

/** A value that `read` makes of the text, or refuses with undefined. */
export function parsed<T>(
  message: string | ((text: string) => string),
  read: (text: string) => T | undefined,
): z.ZodType<T, string> {
  return text.transform((written, context) => {
    const value = read(written);
    if (value !== undefined) return value;
    context.addIssue(typeof message === 'string' ? message : message(written));
    return z.NEVER;
  });
}

/** The example goes into the message for a missing value, and stands in for it while the rest is checked. */
export function required<T extends z.ZodType>(value: T, example: string): T {
  return value.meta({ example });
}

/** For a setting of which empty is not the same as absent. */
export const textOrEmpty = text.meta({ keepsEmpty: true });

/** A setting that limits what is published. Taking an empty one for an absent one would publish more. */
export function limiting<T>(
  value: z.ZodType<T, string>,
  message = 'is empty, so it would limit nothing. Give it a value, or remove it.',
): z.ZodType<T, string> {
  return text.min(1, { error: message, abort: true }).pipe(value).meta({ keepsEmpty: true });
}

export function integer(least: number, most: number): z.ZodType<number, string> {
  return parsed(`Write a whole number from ${least} to ${most}.`, (digits) =>
    /^\d+$/.test(digits) && Number(digits) >= least && Number(digits) <= most ? Number(digits) : undefined,
  );
}

export function choice<const T extends string>(...choices: T[]): z.ZodType<T, string> {
  return parsed(
    (written) => suggest(written, choices),
    (written) => choices.find((each) => each === written.toLowerCase()),
  );
}

export const boolean = z.stringbool({
  truthy: ['true', 'yes', '1'],
  falsy: ['false', 'no', '0'],
  error: 'Write true or false.',
});

export const timeZone = text.refine(isTimeZone, 'Write an IANA zone, such as Europe/Amsterdam.');

export const encoding = text.refine(iconv.encodingExists, 'Write one such as windows-1250 or cp850.');

export const fieldName = text.regex(
  new RegExp(`^${FIELD_NAME}$`, 'u'),
  'Write one field name as the records have it, without its group, and with _ for a space or sign in a heading.',
);

/** As `#rrggbb`. */
export const colour = parsed('Write a colour such as #1f4e5f or navy.', (written) =>
  colord(written).isValid() ? colord(written).alpha(1).toHex() : undefined,
);

export const kilobytes = parsed('Write a size, such as 500K or 10M.', (written) => {
  const [, amount, unit = ''] = /^([1-9]\d{0,5}) ?([KMG])B?$/i.exec(written) ?? [];
  return amount === undefined ? undefined : Number(amount) * 1024 ** 'KMG'.indexOf(unit.toUpperCase());
});

/** In the letter case that BCP 47 recommends. `other` is a word that is taken as well. */
export function language(other?: string): z.ZodType<string, string> {
  return parsed('Write a language code, such as nl or en-GB.', (written) => {
    if (written.toLowerCase() === other) return other;
    const [, code, script, region] = /^([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}))?$/i.exec(written) ?? [];
    return code && new Intl.Locale(code, { script, region }).baseName;
  });
}

/** A long URL may be wrapped over lines. */
export function unwrapped(url: string): string {
  return url
    .split('\n')
    .map((line) => line.trim())
    .join('');
}

export function url<T>(message: string, read: (url: string) => T | undefined): z.ZodType<T, string> {
  return parsed(message, (written) => read(unwrapped(written)));
}

/** It may hold a login. */
export const serverUrl = url('must be a full URL, such as https://api.example.org/wwwopac.ashx.', (address) =>
  isHttpUrl(address) ? new URL(address) : undefined,
);

export interface Subnet {
  address: string;
  prefix: number;
}

export const subnets = parsed(
  'Write loopback for a proxy on this machine, or addresses and ranges such as 10.0.0.5, 172.16.0.0/12.',
  (written) => {
    const each = (written.match(/[^\s,;]+/g) ?? []).map(parseSubnets);
    return each.every((found) => found !== undefined) ? each.flat() : undefined;
  },
);

function parseSubnets(word: string): Subnet[] | undefined {
  // `true` is not taken for every address, which would let any visitor choose what the log says.
  if (/^(loopback|localhost|true)$/i.test(word))
    return [
      { address: '127.0.0.0', prefix: 8 },
      { address: '::1', prefix: 128 },
    ];
  if (/^false$/i.test(word)) return [];
  const [, address = '', prefix] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(word) ?? [];
  const bits = isIP(address) === 4 ? 32 : 128;
  return isIP(address) && Number(prefix ?? bits) <= bits ? [{ address, prefix: Number(prefix ?? bits) }] : undefined;
}
