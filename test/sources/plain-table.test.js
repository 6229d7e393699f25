import t from 'tap';
import { ownContent } from '#dist/axiell/fields.js';
import { imagesIn } from '#dist/axiell/image-fields.js';
import { withholdingRule } from '#dist/domain/rules.js';
import { plainLayout } from '#dist/sources/sql/plain-layout.js';

async function recordOf(row, wanted, { ruleFields = [], images } = {}) {
  const layout = plainLayout({}, { ruleFields, summary: { naming: [], images } }, true);
  return (await layout.toRecords([{ sitemapper_number: 1, ...row }], wanted))[0];
}

t.test('arrays are matched with the pictures by position, and only if they are as long', async (t) => {
  const rules = { require: [{ field: 'web', equals: 'x' }], exclude: [{ field: 'closed' }] };
  for (const [columns, expected] of [
    [{ web: ['x', 'no'] }, ['a']],
    [{ web: [null, 'x'] }, ['b']],
    [{ web: ['x', 'x'], closed: [true, false] }, ['b']],
    [{ web: 'x', closed: [] }, ['a', 'b']],
    [{ web: ['x'] }, []],
    [{ web: ['x', 'x', 'no'] }, []],
    [{ web: 'x', closed: ['x'] }, []],
    [{ image: ['a'], web: ['no', 'x'] }, []],
    [{ image: ['a'], web: [null, 'x'] }, []],
    [{ image: [null, 'b'], web: ['x'] }, []],
    [{ image: 'a', web: ['print', 'x'] }, ['a']],
  ]) {
    const { element } = await recordOf({ image: ['a', 'b'], ...columns }, 'summary', {
      images: { field: 'image', rules },
    });
    const passed = imagesIn(element, 'image').filter(({ contentOf }) => !withholdingRule(rules, contentOf, 0));
    t.strictSame(
      passed.map(({ value }) => value),
      expected,
      JSON.stringify(columns),
    );
  }
});

t.test('a binary column counts for the rules, and its bytes go nowhere', async (t) => {
  async function passes(rules, bytes) {
    const { element } = await recordOf({ flag: Buffer.from(bytes) }, 'rules', { ruleFields: ['Flag'] });
    return !withholdingRule({ require: [], exclude: [], ...rules }, (field) => ownContent(element, field), 0);
  }
  const values = [[], [0], [1], [0, 0], 'N'];
  for (const [rules, expected] of [
    [{ exclude: [{ field: 'flag' }] }, [true, true, false, true, false]],
    [{ exclude: [{ field: 'flag', equals: '1' }] }, [true, true, false, true, false]],
    [{ require: [{ field: 'flag' }] }, [false, false, true, false, true]],
    [{ require: [{ field: 'flag', equals: '1' }] }, [false, false, true, false, false]],
  ])
    t.strictSame(await Promise.all(values.map((bytes) => passes(rules, bytes))), expected, JSON.stringify(rules));
  const row = { flag: Buffer.from('secret'), scan: Buffer.from('secret') };
  t.notMatch((await recordOf(row, 'all', { ruleFields: ['flag'] })).xml, /secret|scan/);
});
