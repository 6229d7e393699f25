import { setTimeout as sleep } from 'node:timers/promises';

const GIVE_UP_MS = 60_000;

/** Asks until the answer is truthy, and returns it. */
export async function until(ask) {
  const startedAt = Date.now();
  while (Date.now() - startedAt < GIVE_UP_MS) {
    const answer = await ask();
    if (answer) return answer;
    await sleep(10);
  }
  throw new Error(`Gave up waiting for ${ask}`);
}

/** HTTP dates have whole seconds, so a 304 by date needs the second of the last change to be over. */
export function nextSecond() {
  return sleep(1005 - (Date.now() % 1000));
}
