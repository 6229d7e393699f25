import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { backOff, poll } from '#dist/platform/timers.js';
import { until } from '../support/waiting.js';

t.test('a wait doubles with each failure, up to its limit', async (t) => {
  t.strictSame(
    [1, 2, 3, 5000].map((failures) => backOff(failures, 10, 30)),
    [10, 20, 30, 30],
  );
  t.equal(backOff(5000, 0, 30), 0);
});

t.test('slow looks do not overlap, and stopping waits for the one under way', async (t) => {
  const steps = [];
  const polling = poll(1, async () => {
    steps.push('begin');
    await sleep(10);
    steps.push('end');
  });
  await until(() => steps.length > 4);
  await polling.stop();
  const atStop = steps.join(' ');
  t.match(atStop, /^(begin end ?)+$/);
  await sleep(20);
  t.equal(steps.join(' '), atStop);
});
