import t from 'tap';
import { parseLocation } from '#dist/axiell/inf.js';

t.test('a location is cut at its first >, with + as a separator', async (t) => {
  t.strictSame(parseLocation('..\\data+document>book'), { path: '..\\data\\document.inf', dataset: 'book' });
  t.strictSame(parseLocation('collect.INF > a>b'), { path: 'collect.INF', dataset: 'a>b' });
  t.strictSame(parseLocation('collect'), { path: 'collect.inf', dataset: undefined });
});
