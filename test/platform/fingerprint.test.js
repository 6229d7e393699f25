import t from 'tap';
import { digestOf } from '#dist/platform/fingerprint.js';

t.test('a digest is the first 48 bits of SHA-1 with their sign, as catalogues have stored it', async (t) => {
  t.equal(digestOf('The quick brown fox jumps over the lazy dog'), 0x2fd4e1c67a2d);
  t.equal(digestOf('abc'), 0xa9993e364706 - 2 ** 48);
});
