import { isTimeZone } from '../domain/dates.js';
import { isUnmapped, PATH_MAP_CURE, type PathMap, resolvePath } from '../platform/files/paths.js';
import { suggest } from '../platform/wording.js';
import type { Element, Value } from './document.js';
import type { Problems } from './problems.js';

export type Environment = Record<string, string | undefined>;

const MAX_VALUE_CHARACTERS = 10_000;

/**
 * Reads the values in mapper.xml. One that is absent, empty or wrong gives undefined, and a wrong one is reported.
 * Messages quote a value as it was written, so that the secret in a `${VARIABLE}` stays out of them.
 */
export class Values {
  readonly pathMaps: PathMap[] = [];

  constructor(
    readonly problems: Problems,
    readonly folder: string,
    private readonly environment: Environment,
  ) {}

  text(value: Value | undefined): string | undefined {
    if (!value) return undefined;
    if (value.text.length > MAX_VALUE_CHARACTERS)
      return this.problems.error(value, 'is over 10,000 characters long. Shorten it.');
    let isComplete = true;
    const text = value.text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
      const content = this.environment[name];
      if (typeof content === 'string' && content.trim()) return content;
      isComplete = false;
      this.problems.error(
        value,
        `uses the environment variable ${name}, which is not set. Set it, or write the value here.`,
      );
      return '';
    });
    return (isComplete && text.trim()) || undefined;
  }

  /** An attribute that must be there. */
  required(element: Element, attribute: string, example: string): Value | undefined {
    const value = element.attributes[attribute];
    if (value?.text.trim()) return value;
    return this.problems.error(element, `has no ${attribute}. Add one, such as ${attribute}="${example}".`);
  }

  /** A setting that limits what is published. Taking an empty one for an absent one would publish more. */
  limiting<T extends Value>(value: T | undefined): T | undefined {
    if (value?.text.trim() !== '') return value;
    return this.problems.error(value, 'is empty, so it would limit nothing. Give it a value, or remove it.');
  }

  /** A long URL may be wrapped over lines. */
  url(value: Value | undefined): string | undefined {
    return unwrapped(this.text(value));
  }

  integer(value: Value | undefined, least: number, most: number): number | undefined {
    return this.parse(value, `Write a whole number from ${least} to ${most}.`, (text) =>
      /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined,
    );
  }

  boolean(value: Value | undefined): boolean | undefined {
    return this.parse(value, 'Write true or false.', (text) =>
      /^(true|yes|1)$/i.test(text) ? true : /^(false|no|0)$/i.test(text) ? false : undefined,
    );
  }

  choice<T extends string>(value: Value | undefined, choices: readonly T[]): T | undefined {
    return this.parse(value, suggest(value?.text.trim() ?? '', choices), (text) =>
      choices.find((choice) => choice === text.toLowerCase()),
    );
  }

  timeZone(value: Value | undefined): string | undefined {
    return this.parse(value, 'Write an IANA zone, such as Europe/Amsterdam.', (text) =>
      isTimeZone(text) ? text : undefined,
    );
  }

  /** In the letter case that BCP 47 recommends. */
  language(value: Value | undefined): string | undefined {
    return this.parse(value, 'Write a language code, such as nl or en-GB.', (text) => {
      const [, language, script, region] = /^([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}))?$/i.exec(text) ?? [];
      return language && new Intl.Locale(language, { script, region }).baseName;
    });
  }

  kilobytes(value: Value | undefined): number | undefined {
    return this.parse(value, 'Write a size, such as 500K or 10M.', (text) => {
      const [, amount, unit = ''] = /^([1-9]\d{0,5}) ?([KMG])B?$/i.exec(text) ?? [];
      return amount === undefined ? undefined : Number(amount) * 1024 ** 'KMG'.indexOf(unit.toUpperCase());
    });
  }

  /** A path to read from. It may lie on a share that this machine cannot reach yet. */
  path(value: Value | undefined): string | undefined {
    const text = this.text(value);
    return text && this.resolve(text);
  }

  /** A path to write to, which has to be one that this machine understands. */
  localPath(value: Value | undefined): string | undefined {
    const file = this.path(value);
    return value && file && isUnmapped(file) ? this.problems.error(value, `is a Windows path. ${PATH_MAP_CURE}`) : file;
  }

  /** Windows Explorer's "Copy as path" puts quotes around it. */
  resolve(text: string): string {
    return resolvePath(text.replace(/^"(.*)"$/, '$1'), this.folder, this.pathMaps);
  }

  parse<T>(value: Value | undefined, cure: string, read: (text: string) => T | undefined): T | undefined {
    const text = this.text(value);
    if (!value || text === undefined) return undefined;
    return read(text) ?? this.problems.error(value, `cannot be ${JSON.stringify(value.text.trim())}. ${cure}`);
  }
}

export function unwrapped(url: string | undefined): string | undefined {
  return url
    ?.split('\n')
    .map((line) => line.trim())
    .join('');
}
