import { randomUUID } from 'node:crypto';
import type { Editions, Validators } from '../../catalogue/editions.js';
import { messageOf } from '../../platform/errors.js';
import type { PathMap } from '../../platform/files/paths.js';
import type { Log } from '../../platform/log.js';
import { waitAtMost } from '../../platform/timers.js';
import { type CompiledStylesheet, compileStylesheet } from './compile.js';
import type { Stylesheet } from './stylesheet.js';
import { WatchedFiles } from './watched-files.js';

const LOOK_EVERY_MS = 500;
// A request waits this long for an edit to compile, or for a share to answer, and then gets the old form.
const PATIENCE_MS = 5000;
const MAX_DOCUMENTS = 100;

/** An administrator's stylesheet, compiled again when any of its files is edited. */
export class FileStylesheet implements Stylesheet {
  failure?: string;
  private good?: { compiled: CompiledStylesheet; modules: WatchedFiles; edition: Validators };
  /** The files of the latest attempt to compile, which may have failed. */
  private attempted = new WatchedFiles();
  private documents = new WatchedFiles();
  private looking?: Promise<unknown>;
  private lookedAt = 0;

  constructor(
    private readonly file: string,
    private readonly context: { pathMaps: PathMap[]; editions: Editions; log: Log },
  ) {}

  /** Throws if the stylesheet is missing or broken, and keeps the last good form. */
  async compile(): Promise<void> {
    const modules = new WatchedFiles();
    this.attempted = modules;
    const compiled = await compileStylesheet(this.file, this.context.pathMaps, (file) => modules.add(file));
    // The documents that an earlier run read may have been edited since.
    const remembered = Object.keys((await this.context.editions.last(this.file))?.inputs ?? {});
    await this.watchDocuments(remembered.filter((file) => !modules.has(file)));
    this.good = { compiled, modules, edition: await this.settle(modules) };
  }

  async current(): ReturnType<Stylesheet['current']> {
    if (!this.looking && performance.now() - this.lookedAt >= LOOK_EVERY_MS) {
      this.looking = this.lookInTime();
    }
    await this.looking;
    if (!this.good) return undefined;
    const { compiled, edition } = this.good;
    // With too many documents to watch, any page may have changed.
    const { etag, changedAt } =
      this.documents.size > MAX_DOCUMENTS ? { etag: randomUUID(), changedAt: Infinity } : edition;
    return { compiled, etag, changedAt };
  }

  async dependOn(documents: string[]): Promise<void> {
    const added = documents.filter((file) => !this.documents.has(file));
    if (!this.good || added.length === 0 || this.documents.size > MAX_DOCUMENTS) return;
    for (const file of added) await this.documents.add(file);
    this.good.edition = await this.settle(this.good.modules);
  }

  /** Settles once the look is done or has taken too long; only a finished look makes way for the next. */
  private lookInTime(): Promise<unknown> {
    const look = this.look().finally(() => {
      this.lookedAt = performance.now();
      this.looking = undefined;
    });
    return waitAtMost(PATIENCE_MS, look);
  }

  private async look(): Promise<void> {
    if (await this.attempted.haveChanged()) {
      this.failure = await this.compile().then(
        () => void this.context.log.info(`${this.file} was edited, and is in use.`),
        (error: unknown) =>
          `${messageOf(error)}${this.good ? ' The stylesheet from before the edit stays in use.' : ''}`,
      );
    } else if (this.good && (await this.documents.haveChanged())) {
      await this.watchDocuments(Object.keys(this.documents.digests));
      this.good.edition = await this.settle(this.good.modules);
    }
  }

  private async watchDocuments(files: string[]): Promise<void> {
    const documents = new WatchedFiles();
    for (const file of files) await documents.add(file);
    this.documents = documents;
  }

  private settle(modules: WatchedFiles): Promise<Validators> {
    return this.context.editions.settle(this.file, { ...this.documents.digests, ...modules.digests });
  }
}
