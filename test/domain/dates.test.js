import t from 'tap';
import { createTimeReader, formatLastmod } from '#dist/domain/dates.js';

const NOW = Date.parse('2025-06-01T12:00:00Z');

function lastmodOf(text, zone) {
  const time = createTimeReader(zone, NOW)(text);
  return time?.lastmod === undefined ? undefined : formatLastmod(time.lastmod);
}

t.test('a time whose zone is unknown gives the date alone', async (t) => {
  t.equal(lastmodOf('2016-11-30T23:58:07'), '2016-11-30');
  t.equal(lastmodOf('1970-01-01T00:00:00'), '1970-01-01');
  t.equal(lastmodOf('2016-11-30', 'Europe/Amsterdam'), '2016-11-30');
});

t.test('a time whose zone is known gives UTC, also on the days when clocks change', async (t) => {
  t.equal(lastmodOf('2016-11-30T12:58:07', 'Europe/Amsterdam'), '2016-11-30T11:58:07Z');
  t.equal(lastmodOf('2016-07-01 00:30:00.250', 'Europe/Amsterdam'), '2016-06-30T22:30:00Z');
  t.equal(lastmodOf('2024-03-31T01:59:00', 'Europe/Amsterdam'), '2024-03-31T00:59:00Z');
  t.equal(lastmodOf('2024-03-31T03:01:00', 'Europe/Amsterdam'), '2024-03-31T01:01:00Z');
  t.equal(lastmodOf('2016-11-30T12:00:00-03:30', 'Europe/Amsterdam'), '2016-11-30T15:30:00Z');
  t.equal(lastmodOf('2016-11-30T12:00:00Z'), '2016-11-30T12:00:00Z');
});

t.test('an impossible date is left out', async (t) => {
  for (const text of [
    '1642-01-01',
    '0000-00-00',
    '2929-01-01',
    '2023-02-30',
    '2023-13-01',
    '2023-01-01T25:00:00',
    '2025-06-03',
    '30/11/2016',
    '',
  ]) {
    t.equal(lastmodOf(text), undefined, text);
  }
  t.equal(lastmodOf('2025-06-01T14:00:01', 'Europe/Amsterdam'), undefined);
  t.equal(lastmodOf('2025-06-02T01:00:00'), '2025-06-02', 'it is that late in New Zealand');
});
