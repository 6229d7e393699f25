import t from 'tap';
import { restAfter } from '#dist/refresh/loop.js';

const secondsAfter = (interval, took, failures) =>
  restAfter({ intervalMs: interval * 1000, tookMs: took * 1000, failures }) / 1000;

t.test('refreshes begin an interval apart, with some rest after a slow one', async (t) => {
  t.strictSame([secondsAfter(60, 10, 0), secondsAfter(60, 300, 0)], [50, 15]);
});

t.test('failures back off up to the interval, and costly ones beyond it', async (t) => {
  t.strictSame(
    [1, 2, 3, 2000].map((failures) => secondsAfter(100, 0, failures)),
    [30, 60, 100, 100],
  );
  t.strictSame(
    [1, 2, 9].map((failures) => secondsAfter(60, 600, failures)),
    [600, 1200, 3600],
  );
});
