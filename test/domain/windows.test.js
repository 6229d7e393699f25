import t from 'tap';
import { covers, disjointRanges } from '#dist/domain/ranges.js';
import { occupiedWindows } from '#dist/domain/windows.js';
import { span } from '../support/files.js';

const range = (lower, upper) => ({ lower, upper });

function windowsOf(numbers, { capacity = 50_000, ...plan }) {
  const listed = { firstFrom: (from) => numbers.find((number) => number >= from) };
  const fits = (first, last) => numbers.filter((number) => number >= first && number <= last).length <= capacity;
  return occupiedWindows({ fits, ...plan }, listed).map(({ start, first, last }) => `${start}: ${first}-${last}`);
}

t.test('overlapping datasets are cut at every limit, and gaps stay gaps', async (t) => {
  t.strictSame(disjointRanges([range(1, 100), range(10, 20), range(10, 20), range(20, 30), range(200, 300)]), [
    range(1, 9),
    range(10, 19),
    range(20, 20),
    range(21, 30),
    range(31, 100),
    range(200, 300),
  ]);
});

t.test('ranges cover others only if they lack none of their numbers', async (t) => {
  t.ok(covers([range(1, 10), range(11, 20)], [range(5, 15)]));
  t.notOk(covers([range(1, 10), range(12, 20)], [range(5, 15)]));
});

t.test("windows count from their range's lower limit, which also names the first occupied one", async (t) => {
  const plan = { ranges: [range(5, 40), range(100, 200)], pageSize: 10 };
  t.strictSame(windowsOf([2, 16, 24, 39, 41, 100], plan), ['5: 15-24', '35: 35-40', '100: 100-109']);
});

t.test('a window that is too full is halved until each part fits', async (t) => {
  const plan = { ranges: [range(1, 100)], pageSize: 16, capacity: 4 };
  t.strictSame(windowsOf([...span(1, 7), 16, 20, 30], plan), ['1: 1-4', '5: 5-8', '9: 9-16', '17: 17-32']);
});
