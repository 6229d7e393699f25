import t from 'tap';
import { createEditions } from '#dist/catalogue/editions.js';
import { makeFolder } from '../support/files.js';

t.test('an edition lasts while its inputs do, and going back to old ones is a change', async (t) => {
  const { folder } = makeFolder(t);
  let now = 0;
  const settle = (inputs) => createEditions(folder, () => ++now).settle('subject', inputs);
  const first = await settle({ a: '1' });
  t.hasStrict(await settle({ a: '1', b: '1' }), { etag: first.etag, changedAt: 1 });
  t.hasStrict(await settle({ a: '1', b: '2' }), { changedAt: 2 });
  t.hasStrict(await settle({ a: '1' }), { changedAt: 3 });
});
