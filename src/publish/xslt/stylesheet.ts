import type { Validators } from '../../catalogue/editions.js';
import type { CompiledStylesheet } from './compile.js';

/** A stylesheet that pages can be rendered with. */
export interface Stylesheet {
  /** Why the file as it is now is not in use. */
  readonly failure?: string;
  /** Its latest form that compiled, with the validators of its files. Undefined while there is none. */
  current(): Promise<(Validators & { compiled: CompiledStylesheet }) | undefined>;
  /** Tells it which files a run has read with `document()`, so that an edit to one of them counts as a change. */
  dependOn(documents: string[]): Promise<void>;
}
