import { SitemapperError } from '../platform/errors.js';

/** Where a message points. */
export interface Position {
  line: number;
  /** The setting as the message shows it: `<Name>` or `<Source path>`. */
  label: string;
}

// A file with more errors is probably no mapper.xml at all.
const MAX_ERRORS = 200;

/** Collects what is wrong with a settings file, so that the administrator sees all of it at once. */
export class Problems {
  readonly warnings: string[] = [];
  private readonly errors: { line: number; message: string }[] = [];

  constructor(private readonly file: string) {}

  placeOf({ line, label }: Position): string {
    return `${this.file}:${line}: ${label}`;
  }

  warn(position: Position, message: string): void {
    this.warnings.push(`${this.placeOf(position)} ${message}`);
  }

  error(position: Position, message: string): void {
    this.errors.push({ line: position.line, message: `${this.placeOf(position)} ${message}` });
    if (this.errors.length >= MAX_ERRORS) throw this.toError();
  }

  /** For an error after which the rest of the file cannot be understood. */
  stop(position: Position, message: string): never {
    this.error(position, message);
    throw this.toError();
  }

  get hasErrors(): boolean {
    return this.errors.length > 0;
  }

  toError(): SitemapperError {
    const messages = this.errors.toSorted((a, b) => a.line - b.line).map(({ message }) => message);
    return new SitemapperError('settings', messages.join('\n'));
  }
}

/** An element or attribute as it stands in mapper.xml, by which a problem is reported on its line. */
export class Spot implements Position {
  /** Its known attributes and child elements, in the file's order. */
  inner: Spot[] = [];
  /** Whether it has been reported. Its value is then absent or a stand-in, and not worth a second message. */
  isWrong = false;

  constructor(
    private readonly problems: Problems,
    /** As the schema spells it. */
    readonly name: string,
    readonly label: string,
    readonly line: number,
    /** Before variables are filled in, so that a message which quotes it gives no secret away. */
    readonly text: string,
  ) {}

  get place(): string {
    return this.problems.placeOf(this);
  }

  find(name: string): Spot | undefined {
    return this.inner.find((spot) => spot.name === name);
  }

  all(...names: string[]): Spot[] {
    return this.inner.filter(({ name }) => names.includes(name));
  }

  /** The attribute or child to report on, or this element if it has none of that name. */
  at(name: string): Spot {
    return this.find(name) ?? this;
  }

  /** For a flag, which has no line of its own. */
  labelled(label: string): Spot {
    return new Spot(this.problems, label, label, this.line, '');
  }

  drop(name: string): void {
    this.inner = this.inner.filter((spot) => spot.name !== name);
  }

  warn(message: string): void {
    this.problems.warn(this, message);
  }

  /** Returns undefined, which stands for the value that could not be read. */
  error(message: string): undefined {
    this.isWrong = true;
    this.problems.error(this, message);
    return undefined;
  }

  /** Reports a missing attribute or child, unless it is missing for having been wrong. */
  lacks(name: string, example: string): undefined {
    if (this.find(name)?.isWrong) return undefined;
    const [shown, written] = /^[A-Z]/.test(name)
      ? [`<${name}>`, `<${name}>${example}</${name}>`]
      : [name, `${name}="${example}"`];
    return this.error(`has no ${shown}. Add one, such as ${written}.`);
  }
}

/** The values of elements that repeat, each with its spot. They come in the file's order, also if the names differ. */
export function withSpots<Name extends string, Written extends Record<Name, unknown[]>>(
  written: Written,
  spot: Spot,
  ...names: Name[]
): [Written[Name][number], Spot][] {
  const values = new Map(names.flatMap((name) => spot.all(name).map((each, index) => [each, written[name][index]])));
  return spot.all(...names).map((each) => [values.get(each), each]);
}
