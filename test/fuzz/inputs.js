import fc from 'fast-check';
import { FormatError, SitemapperError } from '#dist/platform/errors.js';
import { SEED, volume } from '../support/seed.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? volume(50, 300));
const HAZARDS = [
  ...'<>&"\'\\/%#?=;:{}[]$+*.- \t\r\n\0\x1a\x1b\x85\ufeff\uffff\u2028é😀',
  ...[
    '\ud800',
    '<!--',
    '-->',
    '<![CDATA[',
    ']]>',
    '<?',
    '&#0;',
    '&#xD800;',
    '&#99999999999;',
    '&amp;',
    '%00',
    '%ff',
    '..',
    '{0}',
  ],
  ...['-1', '0', '2147483648', '1e309', '9'.repeat(30), '__proto__', 'constructor'],
];

/** A good text with a few pieces cut out, repeated or put in: far more of these get past the first check than of random ones. */
export function mutationsOf(originals, words = []) {
  const edit = fc.record({
    at: fc.nat(10_000),
    cut: fc.oneof(fc.constant(0), fc.nat(40)),
    repeats: fc.constantFrom(0, 0, 0, 2, 30),
    put: fc.oneof(fc.constant(''), fc.constantFrom(...HAZARDS, ...words), fc.string({ unit: 'binary', maxLength: 3 })),
  });
  return fc.tuple(fc.constantFrom(...originals), fc.array(edit, { maxLength: 4 })).map(([original, edits]) =>
    edits.reduce((text, { at, cut, repeats, put }) => {
      const from = (at * 7919) % (text.length + 1);
      return text.slice(0, from) + put + text.slice(from, from + cut).repeat(repeats) + text.slice(from + cut);
    }, original),
  );
}

/**
 * Every input has to give a result or an error of our own; a hang meets the runner's time limit. Some have to give a
 * result, or the inputs would prove nothing.
 */
export function fuzz(t, name, inputs, read, { share = 1 } = {}) {
  t.test(name, async (t) => {
    let results = 0;
    async function tryInput(input) {
      try {
        await read(input);
        results++;
      } catch (error) {
        if (!(error instanceof FormatError || error instanceof SitemapperError)) throw error;
      }
    }
    const numRuns = Math.ceil(RUNS * share);
    await fc.assert(fc.asyncProperty(inputs, tryInput), { seed: SEED, numRuns, includeErrorInReport: true });
    t.ok(results > 0, `${results} of ${numRuns} inputs gave a result`);
  });
}
