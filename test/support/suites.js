import { readdirSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';

// Loading the libraries and warming up take longer than the tests of most files, so `npm test` runs the files in a few
// processes, one for each file in test/suites. A test must therefore undo what it does to its process.

const TESTS = new URL('../', import.meta.url);
/** The folders of each suite. `core` has all the others. */
const FOLDERS = {
  commands: ['cli', 'commands', 'release'],
  pages: ['publish'],
  service: ['server', 'runtime', 'engines'],
  refresh: ['refresh', 'gate'],
};

function suiteOf(file) {
  return Object.keys(FOLDERS).find((name) => FOLDERS[name].includes(file.split('/')[0])) ?? 'core';
}

export function runSuite(name) {
  const files = readdirSync(TESTS, { recursive: true }).map((file) => file.replaceAll('\\', '/'));
  runFiles(files.filter((file) => file.endsWith('.test.js') && suiteOf(file) === name).sort());
}

/** Each file becomes a subtest, which takes the tests and teardowns that the file gives to tap's root. */
export function runFiles(files) {
  const allQueued = nextTurn();
  for (const file of files) {
    t.test(`test/${file}`, async (ofFile) => {
      await allQueued;
      t.test = (...args) => ofFile.test(...args);
      t.teardown = (undo) => ofFile.teardown(undo);
      await import(new URL(file, TESTS));
    });
  }
}
