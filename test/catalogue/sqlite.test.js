import t from 'tap';
import { loadDriver } from '#dist/catalogue/sqlite.js';

const [NEW, OLD] = ['better-sqlite3-13', 'better-sqlite3'];
const working = () =>
  class {
    close() {}
  };
class WithoutBinary {
  constructor() {
    throw new Error('Could not locate the bindings file.\n and a long list of paths');
  }
}
const from = (installed) => (name) => {
  if (!installed[name]) throw new Error(`Cannot find module '${name}'`);
  return installed[name];
};

t.test('version 13 is taken only on a Node that it does not crash', async (t) => {
  const both = { [NEW]: working(), [OLD]: working() };
  t.equal(loadDriver(from(both), 10), both[NEW]);
  t.equal(loadDriver(from(both), 9), both[OLD]);
  t.throws(() => loadDriver(from({ [NEW]: working() }), 9), /No SQLite driver works/);
});

t.test('version 12 stands in when 13 is missing, or its binary does not load', async (t) => {
  const old = working();
  t.equal(loadDriver(from({ [OLD]: old }), 10), old);
  t.equal(loadDriver(from({ [NEW]: WithoutBinary, [OLD]: old }), 10), old);
});

t.test('with no driver, the error says why each failed, and what to do', async (t) => {
  t.throws(() => loadDriver(from({ [OLD]: WithoutBinary }), 10), {
    code: 'catalogue',
    problem: /-13: Cannot find module.*; better-sqlite3: Could not locate the bindings file\.\)\.$/,
    cure: /Node 22\.14 or later/,
  });
});
