import { type Poll, waitAtMost } from '../../platform/timers.js';
import type { Settings } from '../../settings/settings.js';
import { misplacedFileWarnings, planRobots } from './plan.js';
import { RobotsFile } from './robots-file.js';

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
export async function keepRobots(settings: Settings, poll: Poll): Promise<RobotsKeeper> {
  const plans = planRobots(settings);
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
