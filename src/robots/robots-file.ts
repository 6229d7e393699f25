import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { decodeText } from '../adlib/encoding.js';
import { hasCode, messageOf } from '../model/errors.js';
import type { RobotsPlan } from './plan.js';
import { closedPathWarnings } from './rules.js';
import { updateRobots } from './update.js';

/** One robots.txt: what it should hold, and keeping the disk equal to that. */
export class RobotsFile {
  /** Always there to be served, whatever the disk does. */
  content: Buffer;
  private lastLook?: { found: Buffer | undefined };

  constructor(
    private readonly plan: RobotsPlan,
    private readonly mayWrite: boolean,
  ) {
    this.content = updateRobots(undefined, plan);
  }

  /** Reads the file, writes it if it is out of date, and returns what the administrator should know. */
  async update(): Promise<string[]> {
    const { file } = this.plan;
    try {
      const found = await readFile(file).catch((error: unknown) =>
        hasCode(error, 'ENOENT') ? undefined : Promise.reject(error),
      );
      // A file that has just changed may be half saved or half replaced: served, it could open what its owner
      // closed, and written back it would lose the rest.
      const previous = (this.lastLook ?? { found }).found;
      const isSteady = found && previous ? found.equals(previous) : found === previous;
      this.lastLook = { found };
      if (!isSteady) return closedPathWarnings(this.plan, this.content);

      const isUtf16 = found?.subarray(0, 4).includes(0);
      const content = updateRobots(found && isUtf16 ? Buffer.from(decodeText(found)) : found, this.plan);
      this.content = content;
      if (isUtf16) return [`${file} is in UTF-16, which crawlers cannot read, and was left alone. Save it as UTF-8.`];
      if (this.mayWrite && !found?.equals(content)) {
        await mkdir(path.dirname(file), { recursive: true });
        await writeFileAtomic(file, content);
      }
      return closedPathWarnings(this.plan, content);
    } catch (error) {
      // The system's message names a temporary file that differs every time.
      const reason = messageOf(error).split(',')[0];
      const cure = 'Let the service write to it and its folder, or set <RobotsFile>.';
      return [`${file} cannot be kept up to date (${reason}). ${cure}`, ...closedPathWarnings(this.plan, this.content)];
    }
  }
}
