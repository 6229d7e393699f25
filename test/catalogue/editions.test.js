import t from 'tap';
import { createEditions } from '#dist/catalogue/editions.js';
import { makeFolder } from '../support/files.js';

t.test('an edition lasts while its inputs do, and going back to old ones is a change', async (t) => {
  const { folder } = makeFolder(t);
  let now = 0;
  const settle = (inputs) => createEditions(folder, () => now).settle('subject', inputs);
  const settleLater = (inputs) => {
    now++;
    return settle(inputs);
  };
  const first = await settleLater({ a: '1' });
  t.hasStrict(await settleLater({ a: '1', b: '1' }), { etag: first.etag, changedAt: 1 });
  t.hasStrict(await settleLater({ a: '1', b: '2' }), { changedAt: 3 });
  t.hasStrict(await settleLater({ a: '1' }), { changedAt: 4 });
  now -= 365 * 86_400_000;
  t.hasStrict(await settle({ a: '1' }), { changedAt: now }, 'one from a wrong clock is dated anew');
});
