import t from 'tap';
import { span } from '../../support/files.js';
import { startSite } from '../../support/site.js';

t.test('20 requests for a cold record page render it once', async (t) => {
  const site = await startSite(t);
  const { renderer } = site.service().databases[0].context.pages;
  const renders = t.capture(renderer, 'render', renderer.render);
  const bodies = await Promise.all(span(1, 20).map(() => site.body('/details/collect/1')));
  t.strictSame([new Set(bodies).size, renders().length], [1, 1]);
  await site.replaceRecords([2, 3]);
  t.equal(await site.status('/details/collect/1'), 404, 'and the cache does not outlive a withdrawal');
});
