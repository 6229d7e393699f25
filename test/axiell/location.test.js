import t from 'tap';
import { isOwnDatabase, parseLocation } from '#dist/axiell/inf.js';

t.test('a location is cut at its first >, with + as a separator', async (t) => {
  t.strictSame(parseLocation('..\\data+document>book'), { path: '..\\data\\document.inf', dataset: 'book' });
  t.strictSame(parseLocation('collect.INF > a>b'), { path: 'collect.INF', dataset: 'a>b' });
  t.strictSame(parseLocation('collect'), { path: 'collect.inf', dataset: undefined });
});

t.test('a link names its own database as =, in any folder and with any dataset', async (t) => {
  for (const location of ['=', ' = ', '=>intern', '.+=', '.+=>intern', '.\\=', '../data/=', '..\\data+='])
    t.ok(isOwnDatabase(location), location);
  for (const location of ['.+people', 'a=', '=+people', 'people>=']) t.notOk(isOwnDatabase(location), location);
});
