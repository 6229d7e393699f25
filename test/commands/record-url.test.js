import t from 'tap';
import { deriveDeepLink } from '#dist/commands/init/database.js';

t.test('the deep link is derived from the URL of one record', async (t) => {
  for (const [pasted, expected] of [
    ['/ais6/Details/collect/123', '/ais6/Details/collect/{0}'],
    ['/object/123/?size=2&token=SECRET#top', '/object/{0}/?size=2'],
    [
      '/dispatcher.aspx?action=detail&priref=123&page=7&utm_source=x',
      '/dispatcher.aspx?action=detail&priref={0}&page=7',
    ],
    ['/(S(abc123))/item/123.html', '/item/{0}.html'],
    ['/object/7/view/2', '/object/{0}/view/2'],
    ['/o-{0}', '/o-{0}'],
  ])
    t.equal(deriveDeepLink(`https://a.example:8443${pasted}`), `https://a.example:8443${expected}`);
  t.throws(() => deriveDeepLink('https://a.example/object/SK-A-12'), /no record number.*\{0\}/);
  t.throws(() => deriveDeepLink('https://a.example/2019/object/12'), /several numbers/);
  t.throws(() => deriveDeepLink('https://a.example/#/object/12'), /follows the #/);
});
