import { mkdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasCode, messageOf } from '../../platform/errors.js';
import { Share } from '../../platform/files/share.js';
import { fingerprint } from '../../platform/fingerprint.js';
import { type Poll, waitAtMost } from '../../platform/timers.js';
import type { Settings } from '../../settings/settings.js';
import { isUtf16 } from './lines.js';
import { misplacedFileWarnings, planRobots, type RobotsPlan } from './plan.js';
import { updateRobots } from './update.js';
import { IN_UTF16, obstacleWarnings } from './warnings.js';

export interface RobotsKeeper {
  /** What /robots.txt answers, from memory. */
  content(): Buffer;
  /** What stands in the way of crawlers now. */
  warnings(): string[];
  stop(): Promise<void>;
}

const LOOK_EVERY_MS = 1000;
// A share that does not answer holds up neither the start nor the stop.
const PATIENCE_MS = 2000;

/** Brings every robots.txt up to date, and again whenever its owner changes or removes it. */
export async function keepRobots(settings: Settings, poll: Poll, unwantedAgents: string[]): Promise<RobotsKeeper> {
  const plans = planRobots(settings, unwantedAgents);
  const own = new RobotsFile(plans.own, settings);
  const files = [own, ...plans.others.map((plan) => new RobotsFile(plan, settings))];

  const warnings = new Map<RobotsFile, string[]>();
  const kept = files.map((file) => {
    const update = async (): Promise<unknown> => warnings.set(file, await file.update());
    const first = update();
    return { first, polling: poll(LOOK_EVERY_MS, () => first.then(update)) };
  });
  await waitAtMost(PATIENCE_MS, Promise.all(kept.map(({ first }) => first)));

  return {
    content: () => own.content,
    warnings: () => [...misplacedFileWarnings(settings), ...[...warnings.values()].flat()],
    async stop() {
      await waitAtMost(PATIENCE_MS, Promise.all(kept.flatMap(({ first, polling }) => [first, polling.stop()])));
    },
  };
}

/** One robots.txt: what it should hold, and keeping the disk equal to that. */
export class RobotsFile {
  /** Always there to be served, whatever the disk does. */
  content: Buffer;
  private readonly share: Share;
  /** Keeps the owner's lines over a restart at which the file's share is away. */
  private readonly copy: string;
  private lastLook?: { found: Buffer | undefined };
  private hasExisted = false;

  constructor(
    private readonly plan: RobotsPlan,
    private readonly settings: Pick<Settings, 'stateDir' | 'hasPublicUrl'>,
  ) {
    this.content = updateRobots(undefined, plan);
    this.share = Share.at(plan.file);
    this.copy = path.join(settings.stateDir, 'robots', `${fingerprint(plan.file)}.txt`);
  }

  /** Reads the file, writes it if it is out of date, and returns what the administrator should know. */
  async update(): Promise<string[]> {
    const trouble = await this.keep().catch((error: unknown) => {
      if (hasCode(error, 'ETIMEDOUT'))
        return 'does not answer, so what it last held is served. Check that its share is connected.';
      // The system's message names a temporary file that differs every time.
      const reason = messageOf(error).split(',')[0];
      return `cannot be kept up to date (${reason}). Let the service write to it and its folder, or set <RobotsFile>.`;
    });
    return [...(trouble ? [`${this.plan.file} ${trouble}`] : []), ...obstacleWarnings(this.plan, this.content)];
  }

  private get hasOwnersLines(): boolean {
    return !this.content.equals(updateRobots(undefined, this.plan));
  }

  /** Updates `content` and the file. Returns why the file was left alone, if the administrator should know. */
  private async keep(): Promise<string | undefined> {
    const { file } = this.plan;
    if (!this.lastLook) this.content = updateRobots(await readFile(this.copy).catch(() => undefined), this.plan);
    const found = await unlessMissing(this.share.call('read', file));
    // A file that has just changed may be half saved or half replaced: served, it could open what its owner
    // closed, and written back it would lose the rest.
    const previous = (this.lastLook ?? { found }).found;
    const isSteady = found && previous ? found.equals(previous) : found === previous;
    this.lastLook = { found };
    if (!isSteady) return undefined;
    if (!found && (await this.isFolderAway()))
      return 'has gone, and its folder is missing or empty, so what it last held is served. Connect its share, or put a robots.txt there.';

    await this.serve(updateRobots(found, this.plan));
    if (found && isUtf16(found)) return IN_UTF16;
    // Without PublicUrl the lines would name localhost.
    if (this.settings.hasPublicUrl && !found?.equals(this.content)) {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFileAtomic(file, this.content);
    }
    this.hasExisted ||= found !== undefined || this.settings.hasPublicUrl;
    return undefined;
  }

  /** A share that is not mounted leaves no folder, or an empty one. A new file there would allow everything. */
  private async isFolderAway(): Promise<boolean> {
    const names = await unlessMissing(this.share.call('list', path.dirname(this.plan.file)));
    return this.hasOwnersLines ? !names?.length : this.hasExisted && !names;
  }

  private async serve(content: Buffer): Promise<void> {
    if (content.equals(this.content)) return;
    this.content = content;
    try {
      if (!this.hasOwnersLines) return await rm(this.copy, { force: true });
      await mkdir(path.dirname(this.copy), { recursive: true });
      await writeFileAtomic(this.copy, content);
    } catch {
      // Refresh reports a StateDir that cannot be written.
    }
  }
}

function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => (hasCode(error, 'ENOENT') ? undefined : Promise.reject(error)));
}
