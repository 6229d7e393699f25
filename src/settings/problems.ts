import { SitemapperError } from '../platform/errors.js';

/** Where something stands in mapper.xml. */
export interface Spot {
  line: number;
  /** The setting as the message shows it: `<Name>` or `<Source path>`. */
  label: string;
}

// A file with more is some other file.
const MAX_ERRORS = 200;

/** Collects what is wrong with a settings file, so that the administrator sees all of it at once. */
export class Problems {
  readonly warnings: string[] = [];
  private readonly errors: { line: number; message: string }[] = [];

  constructor(private readonly file: string) {}

  placeOf({ line, label }: Spot): string {
    return `${this.file}:${line}: ${label}`;
  }

  warn(spot: Spot, message: string): void {
    this.warnings.push(`${this.placeOf(spot)} ${message}`);
  }

  /** Returns undefined, which stands for the value that could not be read. */
  error(spot: Spot, message: string): undefined {
    if (this.errors.push({ line: spot.line, message: `${this.placeOf(spot)} ${message}` }) >= MAX_ERRORS)
      throw this.toError();
    return undefined;
  }

  get hasErrors(): boolean {
    return this.errors.length > 0;
  }

  toError(): SitemapperError {
    const messages = this.errors.toSorted((a, b) => a.line - b.line).map(({ message }) => message);
    return new SitemapperError('settings', messages.join('\n'));
  }
}
